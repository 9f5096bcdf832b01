/* bhl transfer to a folder. The pictures are the one shoot of a hot folder that lasts as long as
 * the command, and whose out/ is the user's folder. */
#include "daemon/base/text.h"
#include "daemon/commands/operands.h"
#include "daemon/commands/transfer.h"
#include "daemon/report/summary.h"
#include "daemon/report/timings.h"
#include "daemon/schedule/scheduler.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    GArray *inputs;
    GPtrArray *names;
} Sources;

static void sources_clear(Sources *sources)
{
    for (guint i = 0; i < sources->inputs->len; i++)
        g_free(g_array_index(sources->inputs, Input, i).path);
    g_array_unref(sources->inputs);
    g_ptr_array_unref(sources->names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sources, sources_clear)

/* A file that is named twice is done once. */
static gboolean find_sources(GStrv typed, Sources *sources, GError **error)
{
    for (guint i = 0; typed[i]; i++) {
        g_autofree char *path = realpath(typed[i], NULL);
        Stamp stamp;
        if (!path)
            return fail_errno(error, "open", typed[i]);
        if (stamp_path(path, &stamp) != S_IFREG)
            return fail(error, FAULT_INPUT,
                        "%s is not a file; name the pictures, as in shoot/*.jpg", typed[i]);
        if (!i || !g_str_equal(path_name(typed[i - 1]), path_name(typed[i]))) {
            const Input input = {g_steal_pointer(&path), stamp};
            g_array_append_val(sources->inputs, input);
            g_ptr_array_add(sources->names, (char *)path_name(typed[i]));
        } else if (!g_str_equal(
                       path, g_array_index(sources->inputs, Input, sources->inputs->len - 1).path))
            return fail(error, FAULT_INPUT,
                        "%s and %s have the same name; rename one, or do each folder by itself",
                        typed[i - 1], typed[i]);
    }
    return TRUE;
}

static gboolean spare_inputs(const Survey *survey, const Recipe *recipe, GError **error)
{
    g_autoptr(GHashTable) read = operands_read_by(recipe);
    const Rendition *rendition = &g_array_index(recipe->renditions, Rendition, 0);

    for (guint i = 0; i < survey->jobs->len; i++)
        operands_add(read, ((const Job *)survey->jobs->pdata[i])->source.path);
    for (guint i = 0; i < survey->jobs->len; i++) {
        g_autofree char *name = job_output(survey->jobs->pdata[i], survey->studio, rendition);
        g_autofree char *path = g_build_filename(survey->studio->out, name, NULL);
        if (!operands_spare(read, path, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean conclude(const Survey *survey, gboolean timings)
{
    const Studio *studio = survey->studio;
    g_auto(Summary) summary = summary_of(survey);

    for (guint i = 0; i < survey->jobs->len; i++) {
        Job *job = survey->jobs->pdata[i];
        const JobStatus status = job_status(job, studio, studio_now(studio));
        if (status.state == JOB_DONE)
            summary_log_doubt(job->id, job->record);
        else if (status.cause)
            g_warning("%s failed: %s", job->id, status.cause->message);
        if (status.state == JOB_DONE && timings) {
            g_autoptr(Record) whole = record_load(studio, job->id);
            timings_log(job->id, whole);
        }
    }
    g_message("%u of %u done", summary.done, survey->jobs->len);
    return summary.done == survey->jobs->len;
}

static gboolean work_in(const char *root, const char *out, const Sources *sources,
                        const Transfer *transfer, GError **error)
{
    g_autoptr(Studio) studio = studio_new(root, transfer->policy);

    g_free(studio->out);
    studio->out = g_strdup(out);
    /* Whoever names a file means it as it is now. */
    studio->policy.settle = studio->policy.patience = 0;
    if (!folder_make(studio->state, error))
        return FALSE;
    g_autoptr(Scheduler) scheduler = scheduler_new_for_series(
        studio, transfer->recipe, sources->inputs, (const char *const *)sources->names->pdata,
        transfer->force, error);
    return scheduler && spare_inputs(scheduler_survey(scheduler), transfer->recipe, error) &&
           scheduler_loop(scheduler, error) &&
           conclude(scheduler_survey(scheduler), transfer->timings);
}

gboolean transfer_series(const Transfer *transfer, GError **error)
{
    g_auto(Sources) sources = {g_array_new(FALSE, FALSE, sizeof(Input)), g_ptr_array_new()};

    if (!find_sources(transfer->sources, &sources, error))
        return FALSE;
    g_autofree char *out =
        g_mkdir_with_parents(transfer->out, 0777) ? NULL : realpath(transfer->out, NULL);
    if (!out)
        return fail_errno(error, "make the folder", transfer->out);
    g_autofree char *temporary = g_dir_make_tmp("bhl-XXXXXX", error);
    if (!temporary)
        return FALSE;
    g_autofree char *root = realpath(temporary, NULL);
    if (!root)
        return fail_errno(error, "open", temporary);
    const gboolean done = work_in(root, out, &sources, transfer, error);
    folder_remove_tree(root);
    return done;
}
