/* bhl pending and bhl status, which change nothing */
#include "daemon/base/text.h"
#include "daemon/commands/arguments.h"
#include "daemon/report/summary.h"

#include <stdio.h>
#include <stdlib.h>

typedef void Answer(const Survey *survey, gboolean flag);

static int ask(const Command *command, GStrv *words, GOptionEntry option, Answer *answer,
               GError **error)
{
    gboolean flag = FALSE;

    option.arg_data = &flag;
    const Policy *policy =
        arguments_parse(command, words, (GOptionEntry[]){option, {0}}, POLICY_FOR_PLANNING, error);
    if (!policy)
        return EXIT_USAGE;
    g_autoptr(Studio) studio = studio_open((*words)[1], policy, error);
    if (!studio)
        return EXIT_FAILURE;
    g_autoptr(Survey) survey = survey_new(studio, NULL, NULL);
    survey_update(survey);
    answer(survey, flag);
    return EXIT_SUCCESS;
}

static void print_pending(const Survey *survey, gboolean null)
{
    const gint64 now = studio_now(survey->studio);

    for (guint i = 0; i < survey->jobs->len; i++) {
        Job *job = survey->jobs->pdata[i];
        const JobState state = job_status(job, survey->studio, now).state;
        if ((state != JOB_READY && state != JOB_SETTLING) || job_problem(job))
            continue;
        g_autofree char *path = job_path(job, survey->studio);
        g_autofree char *shown = null ? NULL : text_printable(path);
        printf("%s%c", null ? path : shown, null ? '\0' : '\n');
    }
}

int command_pending(const Command *command, GStrv *words, GError **error)
{
    return ask(command, words,
               (GOptionEntry){"null", '0', .description = "End each name with a zero byte"},
               print_pending, error);
}

static void print_status(const Survey *survey, gboolean json)
{
    const char *activity = studio_is_claimed(survey->studio, CLAIM_OF_WATCH) ? "watching"
                           : studio_is_in_use(survey->studio, -1)            ? "running"
                                                                             : "not running";
    g_auto(Summary) summary = summary_of(survey);
    g_autofree char *text = (json ? summary_json : summary_text)(&summary, activity);

    fputs(text, stdout);
}

int command_status(const Command *command, GStrv *words, GError **error)
{
    return ask(command, words, (GOptionEntry){"json", .description = "Print JSON"}, print_status,
               error);
}
