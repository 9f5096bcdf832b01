#include "daemon/work/publish.h"

#include "daemon/base/text.h"
#include "daemon/work/archive.h"

static Output *output_at(const Record *record, guint i)
{
    return &g_array_index(record->outputs, Output, i);
}

/* Anyone may have written the record. */
static char *output_path(const Studio *studio, const Output *output)
{
    g_autofree char *path = g_canonicalize_filename(output->path, studio->out);

    return path_below(path, studio->out) ? g_steal_pointer(&path) : NULL;
}

static gboolean is_intact(const Studio *studio, const Output *output)
{
    g_autofree char *path = output_path(studio, output);
    g_autofree char *hash = path ? file_hash(path, NULL) : NULL;

    return !g_strcmp0(hash, output->hash);
}

void publish_recover(const Studio *studio, Record *record)
{
    for (guint i = record->outputs->len; i-- > 0;)
        if (output_at(record, i)->pending && !is_intact(studio, output_at(record, i)))
            g_array_remove_index(record->outputs, i);
        else
            output_at(record, i)->pending = FALSE;
}

void publish_select(Record *record, GArray *targets, gboolean redo)
{
    for (guint i = 0; i < record->outputs->len; i++) {
        Output *output = output_at(record, i);
        guint same = 0;
        while (same < targets->len &&
               g_strcmp0(g_array_index(targets, Target, same).output.made, output->made) != 0)
            same++;
        output->superseded = redo || same == targets->len;
        if (!output->superseded)
            g_array_remove_index(targets, same);
    }
}

static gboolean check_way(const Studio *studio, Record *record, const Target *target,
                          GError **error)
{
    gboolean once_ours = FALSE;
    Stamp stamp;

    if (!stamp_path(target->path, &stamp))
        return TRUE;
    for (guint i = 0; i < record->outputs->len; i++) {
        const Output *output = output_at(record, i);
        if (!g_str_equal(output->path, target->output.path))
            continue;
        if (is_intact(studio, output))
            return TRUE;
        once_ours = TRUE;
    }
    record_clear_failure(record);
    record->failure.blocker = g_strdup(target->output.path);
    record->failure.blocker_stamp = stamp_text(&stamp);
    return fail(error, FAULT_BLOCKED, "%s %s, so it stays; move or rename it to get a new one",
                target->path,
                once_ours ? "has been changed since bhl wrote it"
                          : "was not written by bhl for this picture");
}

gboolean publish_check_way(const Studio *studio, Record *record, const GArray *targets,
                           GError **error)
{
    for (guint i = 0; i < targets->len; i++)
        if (!check_way(studio, record, &g_array_index(targets, Target, i), error))
            return FALSE;
    return TRUE;
}

/* From here on the job is unfinished, even if its sidecar changes back. */
static gboolean announce(const Studio *studio, const char *id, Record *record, GArray *targets,
                         GError **error)
{
    g_clear_pointer(&record->key, g_free);
    g_clear_pointer(&record->basis, g_free);
    for (guint i = 0; i < record->outputs->len; i++)
        if (output_at(record, i)->superseded)
            g_clear_pointer(&output_at(record, i)->made, g_free);
    for (guint i = 0; i < targets->len; i++) {
        Target *target = &g_array_index(targets, Target, i);
        if (!(target->output.hash = file_hash_fd(target->draft->fd, target->path, error)) ||
            !draft_sync(target->draft, target->path, error))
            return FALSE;
        target->output.pending = TRUE;
        g_array_append_val(record->outputs, target->output);
        target->output = (Output){0};
    }
    return record_save(record, studio, id, WRITE_DURABLE, error);
}

/* After a crash, an old entry may describe the very file that took its place. */
static gboolean is_succeeded(const Record *record, const Output *old)
{
    for (guint i = 0; i < record->outputs->len; i++) {
        const Output *output = output_at(record, i);
        if (!output->superseded && !output->pending && g_str_equal(output->path, old->path))
            return TRUE;
    }
    return FALSE;
}

/* One that has been retouched stays where it is, and is no longer ours. */
static gboolean retire_superseded(const Studio *studio, const char *source, Record *record,
                                  GError **error)
{
    for (guint i = record->outputs->len; i-- > 0;) {
        const Output *output = output_at(record, i);
        if (!output->superseded)
            continue;
        g_autofree char *path = output_path(studio, output);
        if (!is_succeeded(record, output) && is_intact(studio, output) &&
            !archive_take(studio, path, g_strcmp0(output->source, source) != 0, error))
            return FALSE;
        g_array_remove_index(record->outputs, i);
    }
    return TRUE;
}

gboolean publish(const Studio *studio, const char *id, const char *source, Record *record,
                 GArray *targets, GError **error)
{
    gboolean anything = targets->len > 0;

    for (guint i = 0; i < record->outputs->len; i++)
        anything |= output_at(record, i)->superseded;
    if (!anything)
        return TRUE;
    if (!announce(studio, id, record, targets, error) ||
        !retire_superseded(studio, source, record, error))
        return FALSE;
    for (guint i = 0; i < targets->len; i++) {
        const Target *target = &g_array_index(targets, Target, i);
        if (!draft_publish(target->draft, target->path, FALSE, error) ||
            !folder_sync_parent(target->path, error))
            return FALSE;
    }
    for (guint i = 0; i < record->outputs->len; i++)
        output_at(record, i)->pending = FALSE;
    return TRUE;
}
