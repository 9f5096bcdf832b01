#include "daemon/report/timings.h"

#include "daemon/report/report_file.h"

#define SIGNATURE "{\"version\":"

enum {
    VERSION = 1,
    MOST_BYTES = 8 << 20 /* in the log, and as much again in the one before it */
};

static char *json_line(const char *id, const Record *record)
{
    g_autoptr(JsonObject) object = json_object_new();
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(record->finished / G_USEC_PER_SEC);
    g_autofree char *written = g_date_time_format_iso8601(time);

    json_object_set_int_member(object, "version", VERSION);
    json_set_text(object, "time", written);
    json_set_text(object, "job", id);
    record_add_measures(record, object);
    JsonArray *outputs = json_add_array(object, "outputs");
    for (guint i = 0; i < record->outputs->len; i++) {
        const Output *output = &g_array_index(record->outputs, Output, i);
        JsonObject *entry = json_append_object(outputs);
        json_set_text(entry, "path", output->path);
        output_add_measures(output, entry);
    }
    return json_print(object);
}

/* A power cut leaves half a line or zero bytes at the end, which would spoil the next line. */
static gboolean cut_to_last_line(Fd fd)
{
    char block[4096];
    Stamp stamp;

    if (!stamp_at(fd, "", &stamp))
        return FALSE;
    gint64 end = stamp.size;
    for (const char *newline = NULL; end > 0 && !newline;) {
        const gint64 length = MIN(end, (gint64)sizeof block);
        if (pread(fd, block, length, end - length) != length)
            return FALSE;
        newline = memrchr(block, '\n', length);
        end -= newline ? block + length - (newline + 1) : length;
    }
    return end == stamp.size || !ftruncate(fd, end);
}

static gboolean is_ours(const char *path)
{
    static const char zeros[sizeof SIGNATURE];
    g_autoptr(GString) start = file_read(path, sizeof zeros, NULL);

    /* A power cut can leave even the first line as zeros. */
    return (start && !memcmp(start->str, zeros, start->len)) ||
           report_file_is_ours(path, SIGNATURE);
}

void timings_append(const Studio *studio, const char *id, const Record *record)
{
    g_autofree char *path = g_build_filename(studio->out, "timings.jsonl", NULL);
    g_autofree char *older = g_build_filename(studio->out, "timings.old.jsonl", NULL);
    g_autofree char *line = json_line(id, record);
    g_auto(Fd) claim = studio_claim(studio, "timings", TRUE, NULL);
    Stamp stamp;

    if (claim < 0 || !is_ours(path))
        return;
    if (stamp_path(path, &stamp) && stamp.size >= MOST_BYTES &&
        !(is_ours(older) && file_move(path, older, TRUE, NULL)))
        return;
    g_auto(Fd) fd = file_open(path, O_RDWR | O_CREAT | O_APPEND, NULL);
    if (cut_to_last_line(fd) && !file_write(fd, line, strlen(line)))
        cut_to_last_line(fd);
}

void timings_log(const char *id, const Record *record)
{
    const Milliseconds *ms = &record->ms;
    const struct {
        const char *name;
        double value;
    } numbers[] = {
        {"BHL_WIDTH", record->width},    {"BHL_HEIGHT", record->height},
        {"BHL_BYTES", record->bytes},    {"BHL_WAIT_MS", ms->wait},
        {"BHL_ANALYSE_MS", ms->analyse}, {"BHL_FIT_MS", ms->fit},
        {"BHL_RENDER_MS", ms->render},   {"BHL_SYNC_MS", ms->sync},
        {"BHL_TOTAL_MS", ms->total},
    };
    const char *intent = record->intent ? record->intent : "";
    g_autoptr(GString) renders = g_string_new(NULL);
    char values[G_N_ELEMENTS(numbers)][32];

    for (guint i = 0; i < record->outputs->len; i++)
        g_string_append_printf(renders, "%s%.0f", i ? " + " : "",
                               g_array_index(record->outputs, Output, i).render_ms);
    g_autofree char *message = g_strdup_printf(
        "%s: %.0fx%.0f, %s; wait %.0f, analyse %.0f, fit %.0f, render %s, sync %.0f, total %.0f ms",
        id, record->width, record->height, intent, ms->wait, ms->analyse, ms->fit, renders->str,
        ms->sync, ms->total);
    GLogField fields[5 + G_N_ELEMENTS(numbers)] = {
        {"MESSAGE", message, -1},
        {"PRIORITY", "6", -1},
        {"BHL_JOB", id, -1},
        {"BHL_INTENT", intent, -1},
        {"BHL_RENDER_EACH_MS", renders->str, -1},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        g_snprintf(values[i], sizeof values[i], "%.0f", numbers[i].value);
        fields[5 + i] = (GLogField){numbers[i].name, values[i], -1};
    }
    g_log_structured_array(G_LOG_LEVEL_MESSAGE, fields, G_N_ELEMENTS(fields));
}
