#include "daemon/work/publish.h"

#include "daemon/base/text.h"
#include "daemon/work/archive.h"

#include <sys/stat.h>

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

/* Leaves *hash NULL if there is no file at path, or something other than a file. */
static gboolean hash_if_present(const char *path, char **hash, GError **error)
{
    Stamp stamp;
    const int type = stamp_path(path, &stamp);

    if (!type && !errno_means_absent())
        return fail_errno(error, "open", path);
    return type != S_IFREG || (*hash = file_hash(path, error));
}

static gboolean check_intact(const Studio *studio, const Output *output, gboolean *intact,
                             GError **error)
{
    g_autofree char *path = output_path(studio, output);
    g_autofree char *hash = NULL;

    if (path && !hash_if_present(path, &hash, error))
        return FALSE;
    *intact = !g_strcmp0(hash, output->hash);
    return TRUE;
}

gboolean publish_recover(const Studio *studio, Record *record, GError **error)
{
    for (guint i = record->outputs->len; i-- > 0;) {
        gboolean intact = TRUE;
        if (output_at(record, i)->pending &&
            !check_intact(studio, output_at(record, i), &intact, error))
            return FALSE;
        output_at(record, i)->pending = FALSE;
        if (!intact)
            g_array_remove_index(record->outputs, i);
    }
    return TRUE;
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

/* A file that is just what we were about to write is ours, whoever put it there: another bhl that
 * did the same job, or this one before its record was lost. */
static gboolean check_way(const Studio *studio, Record *record, const Target *target,
                          GError **error)
{
    g_autofree char *hash = NULL;
    gboolean once_ours = FALSE;
    Stamp stamp;

    if (!hash_if_present(target->path, &hash, error))
        return FALSE;
    if (!stamp_path(target->path, &stamp))
        return errno_means_absent() || fail_errno(error, "open", target->path);
    if (studio->replace || !g_strcmp0(hash, target->output.hash))
        return TRUE;
    for (guint i = 0; i < record->outputs->len; i++) {
        const Output *output = output_at(record, i);
        if (!g_str_equal(output->path, target->output.path))
            continue;
        if (!g_strcmp0(hash, output->hash))
            return TRUE;
        once_ours = TRUE;
    }
    record_clear_failure(record);
    record->failure.blocker = g_strdup(target->output.path);
    record->failure.blocker_stamp = stamp_text(&stamp);
    if (studio->bare)
        return fail(error, FAULT_BLOCKED, "%s exists; add --force to replace it", target->path);
    return fail(error, FAULT_BLOCKED, "%s %s, so it stays; move or rename it to get a new one",
                target->path,
                once_ours ? "has been changed since bhl wrote it"
                          : "was not written by bhl for this picture");
}

static gboolean prepare(const Studio *studio, Record *record, Target *target, GError **error)
{
    return (target->output.hash = file_hash_fd(target->draft->fd, target->path, error)) &&
           draft_sync(target->draft, target->path, error) &&
           check_way(studio, record, target, error);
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
        target->output.pending = TRUE;
        g_array_append_val(record->outputs, target->output);
        target->output = (Output){.hash = g_strdup(target->output.hash)};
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

/* A new star rating makes a new file of the same picture. */
static gboolean is_of_another_picture(const Output *old, const char *source, const Record *record)
{
    for (guint i = 0; old->picture && i < record->outputs->len; i++)
        if (output_at(record, i)->pending &&
            !g_strcmp0(output_at(record, i)->picture, old->picture))
            return FALSE;
    return g_strcmp0(old->source, source) != 0;
}

/* One that has been retouched stays where it is, and is no longer ours. */
static gboolean retire(const Studio *studio, const char *source, const Record *record,
                       const Output *output, GError **error)
{
    g_autofree char *path = output_path(studio, output);
    gboolean intact = FALSE;

    if (!is_succeeded(record, output) && !check_intact(studio, output, &intact, error))
        return FALSE;
    if (intact && studio->bare)
        return file_remove(path) || fail_errno(error, "replace", path);
    return !intact ||
           archive_take(studio, path, is_of_another_picture(output, source, record), error);
}

static gboolean put_in_place(const Studio *studio, const Target *target, GError **error)
{
    g_autoptr(GError) failure = NULL;

    if (!draft_publish(target->draft, target->path, studio->replace, &failure)) {
        g_autofree char *hash = file_hash(target->path, NULL);
        if (g_strcmp0(hash, target->output.hash) != 0)
            return fail_with(error, failure);
    }
    return folder_sync_parent(target->path, error);
}

gboolean publish(const Studio *studio, const char *id, const char *source, Record *record,
                 GArray *targets, GError **error)
{
    gboolean anything = targets->len > 0;

    for (guint i = 0; i < record->outputs->len; i++)
        anything |= output_at(record, i)->superseded;
    if (!anything)
        return TRUE;
    for (guint i = 0; i < targets->len; i++)
        if (!prepare(studio, record, &g_array_index(targets, Target, i), error))
            return FALSE;
    if (!announce(studio, id, record, targets, error))
        return FALSE;
    for (guint i = record->outputs->len; i-- > 0;) {
        if (!output_at(record, i)->superseded)
            continue;
        if (!retire(studio, source, record, output_at(record, i), error))
            return FALSE;
        g_array_remove_index(record->outputs, i);
    }
    for (guint i = 0; i < targets->len; i++)
        if (!put_in_place(studio, &g_array_index(targets, Target, i), error))
            return FALSE;
    for (guint i = 0; i < record->outputs->len; i++)
        output_at(record, i)->pending = FALSE;
    return TRUE;
}
