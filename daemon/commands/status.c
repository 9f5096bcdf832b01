/* bhl status */
#include "daemon/base/text.h"
#include "daemon/commands/arguments.h"
#include "daemon/report/prometheus.h"

#include <stdio.h>
#include <stdlib.h>

/* The hot folder that path is, or lies in. For a folder under in/ or out/, *shoot is set to the
 * one under in/. */
static Studio *find_studio(const char *path, const Policy *policy, char **shoot, GError **error)
{
    g_autofree char *real = realpath(path, NULL);
    g_autofree char *above = g_strdup(real);

    for (char *slash; real && (slash = strrchr(above, '/')); *slash = '\0') {
        g_autoptr(Studio) studio = studio_open(above, policy, NULL);
        if (!studio)
            continue;
        if (g_str_equal(above, real))
            return g_steal_pointer(&studio);
        const char *name =
            path_below(real, path_below(real, studio->in) ? studio->in : studio->out);
        *shoot = name ? g_build_filename(studio->in, name, NULL) : NULL;
        if (*shoot && g_file_test(*shoot, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&studio);
        fail(error, FAULT_INPUT, "%s is not a shoot; name a folder under %s", path, studio->in);
        return NULL;
    }
    return studio_open(path, policy, error);
}

static const char *activity_in(const Studio *studio)
{
    if (studio_is_claimed(studio, CLAIM_OF_WATCH))
        return "watching";
    return studio_is_in_use(studio, -1) ? "running" : "not running";
}

int command_status(const Command *command, GStrv *words, GError **error)
{
    gboolean json = FALSE, prometheus = FALSE;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print JSON"},
        {"prometheus", 0, 0, G_OPTION_ARG_NONE, &prometheus, "Print metrics for node_exporter"},
        {},
    };
    const Policy *policy = arguments_parse(command, words, entries, POLICY_FOR_PLANNING, error);
    g_autofree char *shoot = NULL;

    if (policy && json && prometheus)
        fail(error, FAULT_INPUT, "give either --json or --prometheus");
    if (!policy || (json && prometheus))
        return EXIT_USAGE;
    g_autoptr(Studio) studio = find_studio((*words)[1], policy, &shoot, error);
    if (!studio)
        return EXIT_FAILURE;

    g_autoptr(GHashTable) only = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (shoot)
        g_hash_table_insert(only, g_strdup(shoot), NULL);
    g_autoptr(Survey) survey = survey_new(studio, NULL, shoot ? only : NULL);
    survey_update(survey);
    g_auto(Summary) summary = summary_of(survey);
    g_autofree char *text =
        prometheus ? prometheus_text(&summary, shoot ? path_below(shoot, studio->in) : "")
                   : (json ? summary_json : summary_text)(&summary, activity_in(studio));
    fputs(text, stdout);
    return EXIT_SUCCESS;
}
