#include "daemon/work/request.h"

#include <sys/socket.h>

#define REQUEST_TYPE "(ayayayaya(ayxxx)a{sv}a(aya{sv})ayayaaybbxxxii)"

static gboolean send_packet(Fd socket, GVariant *floating)
{
    g_autoptr(GVariant) packet = g_variant_ref_sink(floating);

    return TEMP_FAILURE_RETRY(send(socket, g_variant_get_data(packet), g_variant_get_size(packet),
                                   MSG_NOSIGNAL)) >= 0;
}

static GVariant *receive_packet(Fd socket, const char *type)
{
    const gssize size = TEMP_FAILURE_RETRY(recv(socket, NULL, 0, MSG_PEEK | MSG_TRUNC));
    g_autofree char *data = size > 0 ? g_malloc(size) : NULL;

    if (!data || recv(socket, data, size, 0) != size)
        return NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_take(g_steal_pointer(&data), size);
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(type), bytes, FALSE));
}

static void add_input(GVariantBuilder *inputs, const Input *input)
{
    if (input->path)
        g_variant_builder_add(inputs, "(^ayxxx)", input->path, input->stamp.size,
                              input->stamp.modified, input->stamp.changed);
}

gboolean request_send(Fd socket, Job *job, const Studio *studio, int threads)
{
    const Recipe *recipe = job->recipe;
    const gint64 now = studio_now(studio);
    const GError *failure = job_failure(job, studio);
    GVariantBuilder inputs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayxxx)"));
    GVariantBuilder outputs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(aya{sv})"));
    GVariantBuilder pool = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aay"));

    add_input(&inputs, &job->source);
    add_input(&inputs, &recipe->fit_frame);
    for (guint i = 0; i < recipe->inputs->len; i++)
        add_input(&inputs, &g_array_index(recipe->inputs, Input, i));
    for (guint i = 0; i < recipe->renditions->len; i++) {
        const Rendition *rendition = &g_array_index(recipe->renditions, Rendition, i);
        g_autofree char *path = job_output(job, studio, rendition);
        g_variant_builder_add(&outputs, "(^ay@a{sv})", path, rendition->options);
    }
    for (guint i = 0; i < job->pool->len; i++)
        if (!job_failure(job->pool->pdata[i], studio))
            g_variant_builder_add(&pool, "^ay", ((Job *)job->pool->pdata[i])->source.path);

    const gint64 patient_before = g_error_matches(failure, FAULT, FAULT_ZERO_TAIL)
                                      ? G_MAXINT64
                                      : now - from_seconds(studio->policy.patience);
    return send_packet(
        socket, g_variant_new("(^ay^ay^ay^aya(ayxxx)@a{sv}a(aya{sv})^ay^ayaaybbxxxii)", job->id,
                              job->key, job->basis, job->source.path, &inputs, recipe->options,
                              &outputs, recipe->fit_on ? recipe->fit_on : "",
                              recipe->fit_frame.path ? recipe->fit_frame.path : "", &pool,
                              job_is_shared(job), job->progress.redo, patient_before, job->changed,
                              studio->skew, studio->policy.keep_days, threads));
}

Request *request_receive(Fd socket)
{
    GVariant *packet = receive_packet(socket, REQUEST_TYPE);

    if (!packet)
        return NULL;
    Request *request = g_new(Request, 1);
    request->packet = packet;
    g_variant_get(packet, "(^&ay^&ay^&ay^&ay@a(ayxxx)@a{sv}@a(aya{sv})^&ay^&ay^a&aybbxxxii)",
                  &request->id, &request->key, &request->basis, &request->source, &request->inputs,
                  &request->options, &request->outputs, &request->fit_on, &request->fit_frame,
                  &request->pool, &request->shared, &request->redo, &request->patient_before,
                  &request->changed, &request->skew, &request->keep_days, &request->threads);
    return request;
}

void request_free(Request *request)
{
    g_variant_unref(request->inputs);
    g_variant_unref(request->options);
    g_variant_unref(request->outputs);
    g_free(request->pool);
    g_variant_unref(request->packet);
    g_free(request);
}

gboolean request_check_inputs(const Request *request, GError **error)
{
    for (gsize i = 0; i < g_variant_n_children(request->inputs); i++) {
        const char *path = NULL;
        Stamp planned, present;
        g_variant_get_child(request->inputs, i, "(^&ayxxx)", &path, &planned.size,
                            &planned.modified, &planned.changed);
        stamp_path(path, &present);
        if (!stamp_equal(&planned, &present))
            return fail(error, FAULT_CHANGED, "%s is still changing", path);
    }
    return TRUE;
}

void reply_send(int code, const char *text)
{
    send_packet(WORKER_SOCKET, g_variant_new("(i^ay)", code, text));
}

char *reply_receive(Fd socket, int *code)
{
    g_autoptr(GVariant) packet = receive_packet(socket, "(iay)");
    char *text = NULL;

    if (packet)
        g_variant_get(packet, "(i^ay)", code, &text);
    return text;
}
