#include "daemon/report/notes.h"

#include "daemon/base/text.h"
#include "daemon/report/report_file.h"
#include "daemon/report/summary.h"

#define SIGNATURE "bhl "
#define FAILED ".error.txt"
#define WAITING ".waiting.txt"

gboolean note_is_due(const Job *job, JobStatus status, gint64 waited_since)
{
    const gint64 since = job->progress.waiting_since;
    const gboolean keeps_changing = status.state == JOB_SETTLING && since < job->changed;

    return status.state == JOB_FAILED ||
           ((status.state == JOB_WAITING || keeps_changing) && since <= waited_since);
}

static char *note_path(const Studio *studio, const Job *job, const char *suffix)
{
    const char *name = path_name(job->id);
    const gsize room = NAME_MAX - strlen(WAITING);

    if (strlen(name) <= room)
        return g_strdup_printf("%s/%s%s", studio->out, job->id, suffix);
    /* The longest names leave no room for the suffix, so a digest stands for their end. */
    g_autofree char *digest = text_digest("%s", name);
    const char *end = g_utf8_find_prev_char(name, name + room - strlen(digest));
    return g_strdup_printf("%s/%.*s~%s%s", studio->out, (int)((end ? end : name) - job->id),
                           job->id, digest, suffix);
}

/* Returns the path of the note, or NULL if none is due. A new note is logged if announced is
 * given and lacks its cause, for one typing error holds up a whole shoot. */
static char *post(const Studio *studio, Job *job, gint64 waited_since, GHashTable *announced)
{
    const JobStatus status = job_status(job, studio, studio_now(studio));
    const gboolean failed = status.state == JOB_FAILED;

    if (!note_is_due(job, status, waited_since))
        return NULL;
    char *path = note_path(studio, job, failed ? FAILED : WAITING);
    g_autofree char *id = text_printable(job->id);
    g_autofree char *cause = status.cause ? summary_wording(studio, status.cause)
                                          : g_strdup("its files are still changing");
    g_autofree char *body =
        g_strdup_printf("%s in/%s:\n\n%s\n\nThis note goes by itself once the picture is done.\n",
                        failed ? "could not do" : "is waiting to do", id, cause);
    if (report_file_write(studio, path, SIGNATURE, body) && announced &&
        g_hash_table_add(announced, g_strdup(cause)))
        g_warning("%s %s: %s", job->id, failed ? "failed" : "waiting", cause);
    return path;
}

static void withdraw(const char *path)
{
    if (report_file_is_ours(path, SIGNATURE))
        file_remove(path);
}

void notes_update(const Studio *studio, const char *folder, const GPtrArray *jobs,
                  gint64 waited_since, gboolean announce)
{
    g_autoptr(GHashTable) posted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) causes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *place = g_build_filename(studio->out, folder, NULL);

    for (guint i = 0; jobs && i < jobs->len; i++) {
        char *path = post(studio, jobs->pdata[i], waited_since, announce ? causes : NULL);
        if (path)
            g_hash_table_add(posted, path);
    }
    g_autoptr(GPtrArray) names = folder_names(place, NULL);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = g_build_filename(place, names->pdata[i], NULL);
        if ((g_str_has_suffix(path, FAILED) || g_str_has_suffix(path, WAITING)) &&
            !g_hash_table_contains(posted, path))
            withdraw(path);
    }
}

void note_update(const Studio *studio, Job *job, gint64 waited_since)
{
    g_autofree char *posted = post(studio, job, waited_since, NULL);
    const char *const suffixes[] = {FAILED, WAITING};

    for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *path = note_path(studio, job, suffixes[i]);
        if (g_strcmp0(path, posted) != 0)
            withdraw(path);
    }
}
