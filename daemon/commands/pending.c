/* bhl pending */
#include "daemon/base/text.h"
#include "daemon/commands/arguments.h"
#include "daemon/plan/survey.h"

#include <stdio.h>
#include <stdlib.h>

static void print_pending(const Studio *studio, gboolean null)
{
    g_autoptr(Survey) survey = survey_new(studio, NULL, NULL);

    survey_update(survey);
    for (guint i = 0; i < survey->jobs->len; i++) {
        Job *job = survey->jobs->pdata[i];
        const JobState state = job_status(job, studio, studio_now(studio)).state;
        if ((state != JOB_READY && state != JOB_SETTLING) || job_problem(job))
            continue;
        g_autofree char *path = job_path(job, studio);
        g_autofree char *shown = null ? NULL : text_printable(path);
        printf("%s%c", null ? path : shown, null ? '\0' : '\n');
    }
}

int command_pending(const Command *command, GStrv *words, GError **error)
{
    gboolean null = FALSE;
    const GOptionEntry entries[] = {
        {"null", '0', 0, G_OPTION_ARG_NONE, &null, "End each name with a zero byte"},
        {},
    };
    const Policy *policy = arguments_parse(command, words, entries, POLICY_FOR_PLANNING, error);

    if (!policy)
        return EXIT_USAGE;
    g_autoptr(Studio) studio = studio_open((*words)[1], policy, error);
    if (studio)
        print_pending(studio, null);
    return studio ? EXIT_SUCCESS : EXIT_FAILURE;
}
