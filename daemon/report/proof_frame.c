#include "daemon/report/proof_frame.h"

#include "daemon/base/options.h"
#include "daemon/base/text.h"
#include "daemon/codec/formats.h"
#include "daemon/report/proof_pictures.h"
#include "daemon/report/summary.h"

static void set_printable(JsonObject *object, const char *name, const char *text)
{
    g_autofree char *printable = text ? text_printable(text) : NULL;

    json_set_text(object, name, printable);
}

/* Of the file at path, from the sheet in place; NULL if it is outside the hot folder. The place may
 * be copied elsewhere, so an address leaves it only where it must. */
static char *address_of(const Studio *studio, const char *place, const char *path)
{
    g_autofree char *base = g_strdup(place);
    g_autoptr(GString) address = g_string_new(NULL);

    if (!path_below(path, studio->root))
        return NULL;
    for (char *slash; !path_below(path, base) && (slash = strrchr(base, '/')); *slash = '\0')
        g_string_append(address, "../");
    g_string_append_uri_escaped(address, path_below(path, base), "/", FALSE);
    return g_string_free(g_steal_pointer(&address), FALSE);
}

static gboolean browsers_show(const char *path)
{
    static const char *const names[] = {"jpeg", "png", "webp", "avif", NULL};
    const Format *format = path ? format_of_path(path) : NULL;

    return format && g_strv_contains(names, format->name);
}

typedef struct {
    const Studio *studio;
    const char *place; /* the folder of the sheet */
    const Job *job;
    JsonObject *frame;
} Writer;

/* The query keeps a browser from showing what it has cached of an earlier result. */
static void add_view(const Writer *writer, const char *view, const char *thumbnail,
                     const char *full, gint64 edition)
{
    JsonObject *object = json_add_object(writer->frame, view);
    g_autofree char *name = g_uri_escape_string(thumbnail, NULL, FALSE);
    g_autofree char *small = g_strdup_printf(PROOF_PICTURES "/%s?%" G_GINT64_FORMAT, name, edition);
    g_autofree char *address =
        browsers_show(full) ? address_of(writer->studio, writer->place, full) : NULL;
    g_autofree char *large =
        address ? g_strdup_printf("%s?%" G_GINT64_FORMAT, address, edition) : NULL;

    json_set_text(object, "small", small);
    json_set_text(object, "full", large);
}

static void add_pictures(const Writer *writer)
{
    const Job *job = writer->job;
    const Record *record = job->record;
    g_autofree char *before = proof_frame_name(job->id, "before");
    g_autofree char *after = proof_frame_name(job->id, "after");
    g_autofree char *viewable = NULL;
    JsonArray *outputs = json_add_array(writer->frame, "outputs");

    for (guint i = 0; job->source.path && i < job->recipe->renditions->len; i++) {
        const Rendition *rendition = &g_array_index(job->recipe->renditions, Rendition, i);
        g_autofree char *output = job_output(job, writer->studio, rendition);
        g_autofree char *path = g_build_filename(writer->studio->out, output, NULL);
        g_autofree char *address = address_of(writer->studio, writer->place, path);
        JsonObject *link = json_append_object(outputs);
        json_set_text(link, "name", rendition->name ? rendition->name : "Open the result");
        json_set_text(link, "address", address);
        if (!viewable && browsers_show(path))
            viewable = g_steal_pointer(&path);
    }
    add_view(writer, "before", before, job->source.path, record->finished);
    add_view(writer, "after", after, viewable, record->finished);
    if (record->example)
        add_view(writer, "example", record->example, proof_example(job->recipe->options), 0);
}

static void add_measures(const Record *record, JsonObject *frame)
{
    const Milliseconds *ms = &record->ms;
    const Appearance *appearance = &record->appearance;
    const double *surround = appearance->surround;
    g_autofree char *times =
        g_strdup_printf("analyse %.0f, fit %.0f, render %.0f, sync %.0f, total %.0f ms",
                        ms->analyse, ms->fit, ms->render, ms->sync, ms->total);

    set_printable(frame, "intent", record->intent);
    json_object_set_boolean_member(frame, "evened", record->matched);
    json_object_set_double_member(frame, "confidence", record->confidence);
    json_object_set_boolean_member(frame, "doubtful", record_is_doubtful(record));
    json_object_set_int_member(frame, "width", (gint64)record->width);
    json_object_set_int_member(frame, "height", (gint64)record->height);
    json_set_text(frame, "times", times);
    /* A record of the first release has no appearance. */
    if (!appearance->change && !surround[0] && !surround[1] && !surround[2])
        return;
    json_object_set_double_member(frame, "change", appearance->change);
    json_object_set_double_member(frame, "clipping", appearance->clipping);
    JsonArray *levels = json_add_array(frame, "surround");
    for (int k = 0; k < 3; k++)
        json_array_add_int_element(levels, (gint64)surround[k]);
}

static void add_remarks(const Record *record, JsonObject *frame)
{
    g_autoptr(GPtrArray) remarks = summary_remarks(record);
    JsonArray *lines = json_add_array(frame, "remarks");

    for (guint i = 0; i < remarks->len; i++)
        json_array_add_string_element(lines, remarks->pdata[i]);
}

/* What the page needs to write the frame's sidecar anew. Comments stay out, for a sheet may go to
 * a client. */
static void add_settings(const Folder *folder, const Job *job, JsonObject *frame)
{
    const char *name = job->sidecar ? path_name(job->sidecar) : NULL;
    const Sidecar *own = name ? g_hash_table_lookup(folder->sidecars, name) : NULL;

    if (!job->source.path || (name && (!own || own->problem)))
        return;
    JsonArray *lines = json_add_array(frame, "settings");
    for (guint i = 0; own && i < own->settings->len; i++) {
        g_autofree char *line = setting_line(&g_array_index(own->settings, Setting, i));
        if (!line) {
            json_object_remove_member(frame, "settings");
            return;
        }
        json_array_add_string_element(lines, line);
    }
    set_printable(frame, "sidecar", name);
    JsonObject *trims = json_add_object(frame, "trims");
    for (const Key *key = keys_all(); key->name; key++) {
        const char *value =
            key->flags & KEY_TRIM ? option_text(job->recipe->options, key->name) : NULL;
        if (value)
            json_object_set_double_member(trims, key->name, g_ascii_strtod(value, NULL));
    }
}

void proof_frame_describe(const Studio *studio, const Folder *folder, Job *job, JsonObject *frame)
{
    static const char *const states[JOB_STATES] = {
        [JOB_SETTLING] = "queued", [JOB_READY] = "queued",  [JOB_WAITING] = "waiting",
        [JOB_DONE] = "done",       [JOB_FAILED] = "failed",
    };
    const JobStatus status = job_status(job, studio, studio_now(studio));
    g_autofree char *place = g_build_filename(studio->out, folder->name, NULL);

    set_printable(frame, "name", path_name(job->id));
    json_set_text(frame, "state", states[status.state]);
    add_settings(folder, job, frame);
    if (status.state == JOB_DONE) {
        add_pictures(&(Writer){studio, place, job, frame});
        add_measures(job->record, frame);
        add_remarks(job->record, frame);
    } else if (status.state == JOB_WAITING || status.state == JOB_FAILED) {
        g_autofree char *cause = summary_wording(studio, status.cause);
        json_set_text(frame, "cause", cause);
    }
}
