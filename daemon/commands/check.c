/* bhl check */
#include "daemon/base/options.h"
#include "daemon/base/text.h"
#include "daemon/commands/arguments.h"
#include "daemon/plan/decision.h"
#include "daemon/plan/survey.h"

#include <stdio.h>
#include <stdlib.h>

static void print_setting(const char *name, const char *value)
{
    g_autofree char *shown = text_printable(value);

    printf("%s = %s\n", name, shown);
}

static void print_options(GVariant *options)
{
    g_autofree const char **names = option_names(options);

    for (const char **name = names; *name; name++) {
        const char *file = option_file(options, *name);
        print_setting(*name, file ? file : option_text(options, *name));
    }
}

/* job is NULL for a sidecar that has no one picture. */
static int print_recipe(const Recipe *recipe, const Job *job, const Studio *studio, GError **error)
{
    const GError *problem = job ? job_problem(job) : recipe->problem;

    if (problem) {
        fail_with(error, problem);
        return EXIT_FAILURE;
    }
    if (job)
        print_setting("source", job->source.path);
    print_options(recipe->options);
    if (recipe->fit_on)
        print_setting("fit-on", recipe->fit_frame.path ? recipe->fit_frame.path : recipe->fit_on);
    if (recipe->fit_on && !recipe->fit_frame.path)
        puts("# that frame is not there, so this works only if its look is stored already");
    for (guint i = 0; i < recipe->renditions->len; i++) {
        const Rendition *rendition = &g_array_index(recipe->renditions, Rendition, i);
        g_autofree char *output = job ? job_output(job, studio, rendition) : NULL;
        g_autofree char *shown = output ? text_printable(output) : NULL;
        if (rendition->name)
            printf("\n[output %s]\n", rendition->name);
        print_options(rendition->options);
        if (shown)
            printf("# writes out/%s\n", shown);
    }
    return EXIT_SUCCESS;
}

static void print_comments(GStrv lines)
{
    g_auto(GStrv) owned = lines;

    for (char **line = owned; *line; line++) {
        g_autofree char *shown = text_printable(*line);
        printf("%s# %s\n", line == owned ? "\n" : "", shown);
    }
}

static const Job *find_skipped(const Survey *survey, const char *path)
{
    for (guint i = 0; i < survey->folders->len; i++) {
        const GPtrArray *planned = ((Folder *)survey->folders->pdata[i])->planned;
        for (guint j = 0; j < planned->len; j++) {
            const Job *job = planned->pdata[j];
            if (job->skipped &&
                (!g_strcmp0(job->sidecar, path) || !g_strcmp0(job->source.path, path)))
                return job;
        }
    }
    return NULL;
}

static int check_in_studio(const char *path, const Studio *studio, GError **error)
{
    g_autoptr(GHashTable) only = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *beside = g_path_get_dirname(path);

    g_hash_table_insert(only, g_strdup(path), NULL);
    g_autoptr(Survey) survey = survey_new(studio, NULL, only);
    survey_update(survey);
    for (guint i = 0; sidecar_covers_folder(path) && i < survey->folders->len; i++) {
        const Folder *folder = survey->folders->pdata[i];
        if (!g_str_equal(folder->path, beside))
            continue;
        const int status = print_recipe(folder->recipe, NULL, studio, error);
        if (status == EXIT_SUCCESS) {
            print_comments(folder_describe_shoot(folder, studio));
            printf("\n# pictures covered: %u\n", survey->jobs->len);
        }
        return status;
    }
    if (!survey->jobs->len && find_skipped(survey, path)) {
        puts("# this picture is left out, by skip or ignore");
        return EXIT_SUCCESS;
    }
    if (!survey->jobs->len) {
        fail(error, FAULT_INPUT, "%s is no part of any job", path);
        return EXIT_FAILURE;
    }
    Job *job = survey->jobs->pdata[0];
    const int status = print_recipe(job->recipe, job, studio, error);
    if (status == EXIT_SUCCESS)
        print_comments(decision_describe(studio, job_record(job, studio)));
    return status;
}

static char *take_as_named(gpointer, const char *path, [[maybe_unused]] Stamp *stamp,
                           [[maybe_unused]] GError **error)
{
    return g_strdup(path);
}

static int check_alone(const char *path, GError **error)
{
    g_autoptr(GString) text = file_read(path, SIDECAR_MOST_BYTES + 1, error);

    if (!text)
        return EXIT_FAILURE;
    g_autoptr(Sidecar) sidecar = sidecar_parse(path, text->str, text->len);
    g_autoptr(GPtrArray) chain = g_ptr_array_new();
    g_ptr_array_add(chain, sidecar);
    g_autoptr(Recipe) recipe = recipe_new(chain, "/", &(Finder){take_as_named});
    const int status = print_recipe(recipe, NULL, NULL, error);
    if (status == EXIT_SUCCESS)
        puts("\n# not under the in/ of a hot folder, so its files were not looked for");
    return status;
}

int command_check(const Command *command, GStrv *words, GError **error)
{
    const Policy *policy = arguments_parse(command, words, NULL, POLICY_FOR_PLANNING, error);
    Stamp stamp;

    if (!policy)
        return EXIT_USAGE;
    g_autofree char *path = arguments_locate((*words)[1], error);
    if (!path || !(stamp_path(path, &stamp) || fail(error, FAULT_INPUT, "there is no %s", path)))
        return EXIT_FAILURE;
    g_autoptr(Studio) studio = studio_find(path, policy, NULL);
    return studio ? check_in_studio(path, studio, error) : check_alone(path, error);
}
