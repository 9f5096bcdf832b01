#include "daemon/report/reporter.h"

#include "daemon/base/text.h"
#include "daemon/report/notes.h"
#include "daemon/report/proof.h"
#include "daemon/report/report_file.h"
#include "daemon/report/status_file.h"

struct Reporter {
    GHashTable *reported; /* for each folder's name, a hash of how it stood */
};

static GHashTable *table_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

Reporter *reporter_new(void)
{
    Reporter *reporter = g_new(Reporter, 1);

    reporter->reported = table_new();
    return reporter;
}

void reporter_free(Reporter *reporter)
{
    g_hash_table_unref(reporter->reported);
    g_free(reporter);
}

static gsize hash_folder(const Folder *folder, const Studio *studio, gint64 now,
                         gint64 waited_since)
{
    gsize hash = folder->edition;

    for (guint i = 0; i < folder->jobs->len; i++) {
        Job *job = folder->jobs->pdata[i];
        const JobStatus status = job_status(job, studio, now);
        const gint64 facts[] = {status.state, note_is_due(job, status, waited_since),
                                status.cause ? g_str_hash(status.cause->message) : 0,
                                job->record->finished,
                                job->record->edition ? g_str_hash(job->record->edition) : 0};
        hash = XXH3_64bits_withSeed(facts, sizeof facts, hash);
    }
    return hash | 1;
}

void reporter_update_folders(Reporter *reporter, const Survey *survey, double patience,
                             gboolean announce)
{
    const Studio *studio = survey->studio;
    const gint64 now = studio_now(studio), waited_since = now - from_seconds(patience);
    g_autoptr(GHashTable) earlier = g_steal_pointer(&reporter->reported);
    GHashTableIter all;

    reporter->reported = table_new();
    for (guint i = 0; i < survey->folders->len; i++) {
        const Folder *folder = survey->folders->pdata[i];
        gpointer hash = GSIZE_TO_POINTER(hash_folder(folder, studio, now, waited_since));
        if (hash != g_hash_table_lookup(earlier, folder->name)) {
            notes_update(studio, folder->name, folder->jobs, waited_since, announce);
            proof_write(studio, folder);
            status_write_shoot(studio, folder);
        }
        g_hash_table_remove(earlier, folder->name);
        g_hash_table_insert(reporter->reported, g_strdup(folder->name), hash);
    }
    g_hash_table_iter_init(&all, earlier);
    for (gpointer gone; g_hash_table_iter_next(&all, &gone, NULL);)
        notes_update(studio, gone, NULL, waited_since, FALSE);
}

void reporter_write_status(const Summary *summary, const char *activity)
{
    g_autofree char *path = g_build_filename(summary->studio->out, "status.txt", NULL);
    g_autofree char *text = summary_text(summary, activity);

    report_file_write(summary->studio, path, STATUS_SIGNATURE, text);
}

void reporter_leave_part(const Survey *survey)
{
    const Studio *studio = survey->studio;

    for (guint i = 0; i < survey->jobs->len; i++)
        note_update(studio, survey->jobs->pdata[i], studio_now(studio));
    g_auto(Fd) claim = studio_claim(studio, "proof", TRUE, NULL);
    if (claim < 0 || studio_is_in_use(studio, claim))
        return;
    for (guint i = 0; i < survey->folders->len; i++) {
        const Folder *folder = survey->folders->pdata[i];
        gboolean ours = FALSE;
        for (guint j = 0; folder->whole && j < folder->jobs->len; j++) {
            Job *job = folder->jobs->pdata[j];
            if (g_hash_table_contains(survey->jobs_by_id, job->id))
                ours = TRUE;
            else
                job_set_record(job, NULL);
        }
        if (ours) {
            proof_write(studio, folder);
            status_write_shoot(studio, folder);
        }
    }
}
