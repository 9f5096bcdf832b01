#include "daemon/sidecar/recipe.h"

#include "daemon/base/options.h"
#include "daemon/base/text.h"
#include "daemon/image/method.h"
#include "daemon/sidecar/merge.h"

typedef struct {
    Recipe *recipe;
    const char *root;
    const Finder *finder;
    GString *values, *stamps;
} Builder;

char *setting_path(const Sidecar *sidecar, const Setting *setting)
{
    g_autofree char *folder = g_path_get_dirname(sidecar->path);

    return g_canonicalize_filename(setting->value, folder);
}

char *setting_find_file(const Sidecar *sidecar, const Setting *setting, const Finder *finder,
                        Stamp *stamp, GError **error)
{
    g_autofree char *path = setting_path(sidecar, setting);
    char *found = finder->find(finder->data, path, stamp, error);

    if (!found && !sidecar->of_options)
        g_prefix_error(error, "%s, line %d: ", sidecar->path, setting->line);
    return found;
}

static void add_input(Recipe *recipe, const char *path, const Stamp *stamp)
{
    const Input input = {g_strdup(path), *stamp};

    g_array_append_val(recipe->inputs, input);
    recipe->changed = MAX(recipe->changed, stamp->changed);
}

/* The same on every machine that mounts the folder, however the name was spelt. */
static char *portable_path(const Builder *builder, const Choice *choice)
{
    g_autofree char *path = setting_path(choice->sidecar, choice->setting);
    const char *inside = path_below(path, builder->root);

    return text_fold(inside ? inside : path);
}

static void add_file(Builder *builder, const Choice *choice, GVariantDict *options)
{
    Recipe *recipe = builder->recipe;
    const char *name = choice->setting->key->name;
    g_autofree char *portable = portable_path(builder, choice);
    Stamp stamp = {};
    g_autofree char *path = setting_find_file(choice->sidecar, choice->setting, builder->finder,
                                              &stamp, recipe->problem ? NULL : &recipe->problem);
    g_autofree char *stamped = stamp_text(&stamp);

    g_string_append_printf(builder->values, "%s=%s\n", name, portable);
    g_string_append_printf(builder->stamps, "%s\n", stamped);
    if (path) {
        g_variant_dict_insert(options, name, "^ay", path);
        add_input(recipe, path, &stamp);
    }
}

/* The frame may have been culled; only its shoot can tell whether it is still needed. */
static void add_fit_on(Builder *builder, const Choice *choice, GVariantDict *options)
{
    Recipe *recipe = builder->recipe;
    g_autoptr(GError) error = NULL;

    recipe->fit_on = portable_path(builder, choice);
    recipe->fit_frame.path = setting_find_file(choice->sidecar, choice->setting, builder->finder,
                                               &recipe->fit_frame.stamp, &error);
    recipe->changed = MAX(recipe->changed, recipe->fit_frame.stamp.changed);
    if (error && error->code != FAULT_MISSING && !recipe->problem)
        recipe->problem = g_steal_pointer(&error);
    g_string_append_printf(builder->values, "fit-on=%s\n", recipe->fit_on);
    g_variant_dict_insert(options, "fit", "s", "once");
}

static GVariant *to_options(Builder *builder, GTree *choices)
{
    GVariantDict *options = g_variant_dict_new(NULL);

    for (GTreeNode *node = g_tree_node_first(choices); node; node = g_tree_node_next(node)) {
        const Choice *choice = g_tree_node_value(node);
        const Key *key = choice->setting->key;
        const char *name = key->name, *value = choice->setting->value;
        if (key->scope == KEY_OF_PLAN)
            continue;
        if (key->flags & KEY_IS_FIT_FRAME)
            add_fit_on(builder, choice, options);
        else if (key_names_file(key, value))
            add_file(builder, choice, options);
        else {
            g_string_append_printf(builder->values, "%s=%s\n", name, value);
            g_variant_dict_insert(options, name, "s", value);
        }
    }
    return options_from(options);
}

static gboolean is_set_for_one_frame(GTree *job, const char *name)
{
    const Choice *choice = g_tree_lookup(job, name);

    return choice && !sidecar_covers_folder(choice->sidecar->path);
}

static gboolean is_shared(GTree *job)
{
    const Method *method =
        method_find(choice_value(job, "method"), choice_value(job, "look") != NULL,
                    choice_value(job, "example") != NULL);

    if (!method->shared || choice_is(job, "fit", "each"))
        return FALSE;
    return g_tree_lookup(job, "fit-on") || choice_is(job, "fit", "once") ||
           !(is_set_for_one_frame(job, "example") || is_set_for_one_frame(job, "source-mask") ||
             key_intent_is_by_frame(choice_value(job, "intent")));
}

static gboolean chooses_colours(GTree *job)
{
    for (const Key *key = keys_all(); key->name; key++)
        if (key->flags & KEY_SUFFICES && g_tree_lookup(job, key->name))
            return TRUE;
    return FALSE;
}

/* Unlike other keys, a nearer list adds to a farther one. */
static void gather_ignored(GPtrArray *patterns, const Sidecar *sidecar)
{
    const Setting *setting = sidecar_find(sidecar, NULL, "ignore");

    if (!setting)
        return;
    if (g_str_equal(setting->value, setting->key->unset)) {
        g_ptr_array_set_size(patterns, 0);
        return;
    }
    g_autofree char *folded = text_fold(setting->value);
    g_auto(GStrv) items = g_strsplit(folded, ", ", -1);
    for (char **item = items; *item; item++)
        g_ptr_array_add(patterns, g_pattern_spec_new(*item));
}

gboolean recipe_ignores(const Recipe *recipe, const char *name)
{
    if (!recipe->ignored->len)
        return FALSE;
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = text_fold(valid);
    for (guint i = 0; i < recipe->ignored->len; i++)
        if (g_pattern_spec_match_string(recipe->ignored->pdata[i], folded))
            return TRUE;
    return FALSE;
}

char *rendition_stem(const Rendition *rendition, const char *source_stem)
{
    const char *template = option_text(rendition->options, "name");
    g_auto(GStrv) parts = g_strsplit(template ? template : KEY_PLACEHOLDER, KEY_PLACEHOLDER, -1);

    return g_strjoinv(source_stem, parts);
}

static void check_colours(Recipe *recipe, const GPtrArray *chain)
{
    if (recipe->problem || recipe->chooses_colours)
        return;
    if (chain->len)
        fail(&recipe->problem, FAULT_MISSING,
             "no sidecar names its example; add a line such as example = hero.jpg to %s",
             ((const Sidecar *)chain->pdata[chain->len - 1])->path);
    else
        fail(
            &recipe->problem, FAULT_MISSING,
            "it has no sidecar; put a folder.bhl beside it with a line such as example = hero.jpg");
}

static void input_clear(gpointer input)
{
    g_free(((Input *)input)->path);
}

static void rendition_clear(gpointer rendition)
{
    g_free(((Rendition *)rendition)->name);
    g_variant_unref(((Rendition *)rendition)->options);
}

Recipe *recipe_new(const GPtrArray *chain, const char *root, const Finder *finder)
{
    Recipe *recipe = g_rc_box_new0(Recipe);
    g_autoptr(GString) values = g_string_new(NULL);
    g_autoptr(GString) stamps = g_string_new(NULL);
    Builder builder = {recipe, root, finder, values, stamps};
    g_auto(Merged) merged = {};

    recipe->inputs = g_array_new(FALSE, FALSE, sizeof(Input));
    g_array_set_clear_func(recipe->inputs, input_clear);
    recipe->renditions = g_array_new(FALSE, FALSE, sizeof(Rendition));
    g_array_set_clear_func(recipe->renditions, rendition_clear);
    recipe->ignored = g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free);
    for (guint i = 0; i < chain->len; i++) {
        const Sidecar *sidecar = chain->pdata[i];
        if (!sidecar->of_options)
            add_input(recipe, sidecar->path, &sidecar->stamp);
        gather_ignored(recipe->ignored, sidecar);
    }

    if (!merge(chain, &merged, &recipe->problem))
        g_string_append(values, "unreadable\n");
    recipe->has_sidecar = chain->len > 0;
    recipe->skip = g_tree_lookup(merged.job, "skip") != NULL;
    recipe->chooses_colours = chooses_colours(merged.job);
    check_colours(recipe, chain);
    recipe->shared = is_shared(merged.job);
    recipe->options = to_options(&builder, merged.job);
    for (guint i = 0; i < merged.outputs->len; i++) {
        const Section *section = &g_array_index(merged.outputs, Section, i);
        g_string_append_printf(values, "[%s]\n", section->name ? section->name : "");
        const Rendition rendition = {g_strdup(section->name),
                                     to_options(&builder, section->choices)};
        g_array_append_val(recipe->renditions, rendition);
    }
    recipe->values = text_digest("%s%s", values->str, recipe->shared ? "shared" : "");
    recipe->stamps = text_digest("%s", stamps->str);
    return recipe;
}

Recipe *recipe_ref(Recipe *recipe)
{
    return g_rc_box_acquire(recipe);
}

static void recipe_clear(gpointer data)
{
    Recipe *recipe = data;

    g_variant_unref(recipe->options);
    g_array_unref(recipe->renditions);
    g_array_unref(recipe->inputs);
    g_ptr_array_unref(recipe->ignored);
    g_free(recipe->fit_on);
    g_free(recipe->fit_frame.path);
    g_free(recipe->values);
    g_free(recipe->stamps);
    g_clear_error(&recipe->problem);
}

void recipe_unref(Recipe *recipe)
{
    g_rc_box_release_full(recipe, recipe_clear);
}
