#include "daemon/work/request.h"

#include <sys/socket.h>

/* A request travels as a dictionary of these, by name. The format is GVariant's. */
#define FIELD(name, format) {#name, format, offsetof(Request, name)}
#define STRING "^&ay"

static const struct {
    const char *name, *format;
    gsize offset;
} fields[] = {
    FIELD(id, STRING),         FIELD(key, STRING),
    FIELD(basis, STRING),      FIELD(source, STRING),
    FIELD(xmp, STRING),        FIELD(inputs, "@a(ayxxx)"),
    FIELD(options, "@a{sv}"),  FIELD(outputs, "@a(aya{sv})"),
    FIELD(redo, "b"),          FIELD(patient_before, "x"),
    FIELD(changed, "x"),       FIELD(setbacks, "i"),
    FIELD(threads, "i"),       FIELD(shared, "b"),
    FIELD(fit_on, STRING),     FIELD(fit_frame, STRING),
    FIELD(candidates, "@aay"), FIELD(frame_count, "i"),
    FIELD(arriving, "b"),      FIELD(out, STRING),
    FIELD(skew, "x"),          FIELD(keep_days, "i"),
    FIELD(bare, "b"),          FIELD(replace, "b"),
};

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

static GVariant *list_inputs(const Job *job)
{
    GVariantBuilder inputs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayxxx)"));

    add_input(&inputs, &job->source);
    add_input(&inputs, &job->xmp);
    add_input(&inputs, &job->recipe->fit_frame);
    for (guint i = 0; i < job->recipe->inputs->len; i++)
        add_input(&inputs, &g_array_index(job->recipe->inputs, Input, i));
    return g_variant_builder_end(&inputs);
}

static GVariant *list_outputs(const Job *job, const Studio *studio)
{
    GVariantBuilder outputs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(aya{sv})"));

    for (guint i = 0; i < job->recipe->renditions->len; i++) {
        const Rendition *rendition = &g_array_index(job->recipe->renditions, Rendition, i);
        g_autofree char *path = job_output(job, studio, rendition);
        g_variant_builder_add(&outputs, "(^ay@a{sv})", path, rendition->options);
    }
    return g_variant_builder_end(&outputs);
}

/* A frame that has failed by its own fault might crash this job's worker too. */
static GVariant *list_candidates(const Siblings *siblings, const Studio *studio)
{
    GVariantBuilder paths = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aay"));

    for (guint i = 0; i < siblings->candidates->len; i++) {
        Job *job = siblings->candidates->pdata[i];
        const GError *failure = job_failure(job, studio);
        if (!failure || (failure->code != FAULT_INPUT && failure->code != FAULT_INCOMPLETE))
            g_variant_builder_add(&paths, "^ay", job->source.path);
    }
    return g_variant_builder_end(&paths);
}

static GVariant *pack(const Request *request)
{
    GVariantDict packet = G_VARIANT_DICT_INIT(NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        const char *name = fields[i].name, *format = fields[i].format;
        gconstpointer field = (const char *)request + fields[i].offset;
        if (*format == 'x')
            g_variant_dict_insert(&packet, name, format, *(const gint64 *)field);
        else if (*format == 'i' || *format == 'b')
            g_variant_dict_insert(&packet, name, format, *(const int *)field);
        else if (*(const gpointer *)field)
            g_variant_dict_insert(&packet, name, format, *(const gpointer *)field);
    }
    return g_variant_dict_end(&packet);
}

gboolean request_send(Fd socket, Job *job, const Studio *studio, int threads)
{
    const gint64 now = studio_now(studio);
    const gboolean has_waited =
        studio->bare || g_error_matches(job_failure(job, studio), FAULT, FAULT_ZERO_TAIL);
    const gint64 still_for = now - job->siblings->changed;
    const Request request = {
        .id = job->id,
        .key = job->key,
        .basis = job->basis,
        .source = job->source.path,
        .xmp = job->xmp.path,
        .inputs = list_inputs(job),
        .options = job->recipe->options,
        .outputs = list_outputs(job, studio),
        .redo = job->progress.redo,
        .patient_before = has_waited ? G_MAXINT64 : now - from_seconds(studio->policy.patience),
        .changed = job->changed,
        .setbacks = job->progress.setbacks,
        .threads = threads,
        .shared = job_is_shared(job),
        .fit_on = job->recipe->fit_on,
        .fit_frame = job->recipe->fit_frame.path,
        .candidates = list_candidates(job->siblings, studio),
        .frame_count = (int)job->siblings->count,
        .arriving = still_for >= 0 && still_for < from_seconds(studio->policy.settle),
        .out = studio->out,
        .skew = studio->skew,
        .keep_days = studio->policy.keep_days,
        .bare = studio->bare,
        .replace = studio->replace,
    };

    return send_packet(socket, pack(&request));
}

Request *request_receive(Fd socket)
{
    GVariant *packet = receive_packet(socket, "a{sv}");

    if (!packet)
        return NULL;
    Request *request = g_new0(Request, 1);
    request->packet = packet;
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        g_variant_lookup(packet, fields[i].name, fields[i].format,
                         (char *)request + fields[i].offset);
    return request;
}

void request_free(Request *request)
{
    g_variant_unref(request->inputs);
    g_variant_unref(request->options);
    g_variant_unref(request->outputs);
    g_variant_unref(request->candidates);
    g_variant_unref(request->packet);
    g_free(request);
}

gboolean request_has_candidate(const Request *request, const char *path)
{
    g_autofree const char **paths = g_variant_get_bytestring_array(request->candidates, NULL);

    return g_strv_contains(paths, path) || g_str_equal(path, request->source);
}

gboolean request_check_inputs(const Request *request, GError **error)
{
    for (gsize i = 0; i < g_variant_n_children(request->inputs); i++) {
        const char *path = NULL;
        Stamp planned, present;
        g_variant_get_child(request->inputs, i, "(^&ayxxx)", &path, &planned.size,
                            &planned.modified, &planned.changed);
        if (!stamp_path(path, &present) && !errno_means_absent())
            return fail_errno(error, "open", path);
        if (!stamp_equal(&planned, &present))
            return fail(error, FAULT_CHANGED, "%s is still changing", path);
    }
    return TRUE;
}

void reply_send(int code, const char *text)
{
    send_packet(WORKER_SOCKET, g_variant_new("(i^ay)", code, text));
}

Fd request_wait_for_claim(const Studio *studio, const char *name, GError **error)
{
    reply_send(REPLY_QUEUEING, "");
    const Fd claim = studio_claim(studio, name, TRUE, error);
    reply_send(REPLY_READING, "");
    return claim;
}

char *reply_receive(Fd socket, int *code)
{
    g_autoptr(GVariant) packet = receive_packet(socket, "(iay)");
    char *text = NULL;

    if (packet)
        g_variant_get(packet, "(i^ay)", code, &text);
    return text;
}
