/* bhl run */
#include "daemon/base/text.h"
#include "daemon/commands/arguments.h"
#include "daemon/report/reporter.h"
#include "daemon/schedule/scheduler.h"

#include <stdlib.h>
#include <sysexits.h>

static gboolean check_all_matched(const Survey *survey, GError **error)
{
    GHashTable *only = survey->only;
    GHashTableIter all;

    /* What is in a folder that cannot be read is unknown, and that is reported as a job. */
    for (guint i = 0; i < survey->jobs->len; i++)
        if (!((Job *)survey->jobs->pdata[i])->source.path)
            return TRUE;
    g_hash_table_iter_init(&all, only);
    for (gpointer path, matched; g_hash_table_iter_next(&all, &path, &matched);)
        if (!matched && !sidecar_covers_folder(path) && !g_file_test(path, G_FILE_TEST_IS_DIR))
            return fail(error, FAULT_INPUT, "%s is neither a picture to recolour nor a sidecar",
                        (char *)path);
    return TRUE;
}

static int conclude(const Survey *survey)
{
    g_auto(Summary) summary = summary_of(survey);
    g_autoptr(GPtrArray) causes = summary_causes(&summary);
    g_autofree char *counts = summary_line(&summary);
    gboolean unfinished = summary.to_do > 0;

    for (guint i = 0; i < causes->len; i++)
        g_warning("%s", (char *)causes->pdata[i]);
    if (!survey->only || survey->jobs->len > 1)
        g_message("%s", counts);
    for (guint i = 0; i < summary.troubles->len; i++) {
        const Job *job = g_array_index(summary.troubles, Trouble, i).job;
        /* To name a picture is to ask for it. */
        unfinished |= !job->optional || (survey->only && job->source.path &&
                                         g_hash_table_contains(survey->only, job->source.path));
    }
    return summary.failed ? EXIT_FAILURE : unfinished ? EX_TEMPFAIL : EXIT_SUCCESS;
}

static int run(Studio *studio, GHashTable *only, gboolean redo, GError **error)
{
    g_autoptr(Scheduler) scheduler = scheduler_new(studio, FALSE, only, error);

    if (!scheduler)
        return fault_passes(*error) ? EX_TEMPFAIL : EXIT_FAILURE;
    const Survey *survey = scheduler_survey(scheduler);
    if (only && !check_all_matched(survey, error))
        return EXIT_FAILURE;
    for (guint i = 0; i < survey->jobs->len; i++)
        ((Job *)survey->jobs->pdata[i])->progress.redo = redo;
    if (!scheduler_loop(scheduler, error))
        return EXIT_FAILURE;
    const int status = conclude(survey);
    if (!scheduler_reports(scheduler))
        reporter_leave_part(survey);
    return scheduler_hand_over(scheduler) ? status : EXIT_FAILURE;
}

static Studio *gather_files(char **files, const Policy *policy, GHashTable *only, GError **error)
{
    g_autoptr(Studio) studio = NULL;

    for (char **file = files; *file; file++) {
        g_autofree char *path = arguments_locate(*file, error);
        if (!path)
            return NULL;
        g_hash_table_insert(only, g_strdup(path), NULL);
        if (file_is_absent(path)) {
            fail(error, FAULT_INPUT, "there is no %s", *file);
            return NULL;
        }
        if (!studio && !(studio = studio_find(path, policy, error)))
            return NULL;
        if (!path_below(path, studio->in)) {
            fail(error, FAULT_INPUT, "%s is not under %s; give one hot folder's files at a time",
                 *file, studio->in);
            return NULL;
        }
    }
    return g_steal_pointer(&studio);
}

int command_run(const Command *command, GStrv *words, GError **error)
{
    gboolean redo = FALSE;
    const GOptionEntry entries[] = {
        {"redo", 0, 0, G_OPTION_ARG_NONE, &redo, "Repeat finished and failed jobs too"},
        {},
    };
    const Policy *policy = arguments_parse(command, words, entries, POLICY_FOR_WORKING, error);

    if (!policy)
        return EXIT_USAGE;
    g_autoptr(Studio) whole = (*words)[2] ? NULL : studio_open((*words)[1], policy, NULL);
    if (whole)
        return run(whole, NULL, redo, error);
    g_autoptr(GHashTable) only = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Studio) studio = gather_files(*words + 1, policy, only, error);
    return studio ? run(studio, only, redo, error) : EXIT_FAILURE;
}
