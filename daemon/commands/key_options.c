#include "daemon/commands/key_options.h"

#include "daemon/commands/operands.h"

static const char *placeholder(const Key *key)
{
    g_autofree char *choices = key->choices ? g_strjoinv("|", (char **)key->choices) : NULL;

    if (choices)
        return g_intern_string(choices);
    if (key->flags & KEY_MASK)
        return "FILE|RECTANGLE";
    return key->type == KEY_FILE       ? "FILE"
           : key->type == KEY_PROFILE  ? "PROFILE"
           : key->type == KEY_TEMPLATE ? "NAME"
                                       : "NUMBER";
}

KeyOptions key_options_new(const GOptionEntry *own, gboolean (*wanted)(const Key *key))
{
    const KeyOptions options = {g_array_new(TRUE, TRUE, sizeof(GOptionEntry)),
                                g_ptr_array_new_with_free_func(g_free)};
    const Key *keys = keys_all();

    for (; own->long_name; own++)
        g_array_append_val(options.entries, *own);
    for (const Key *key = keys; key->name; key++)
        g_ptr_array_add(options.typed, NULL);
    for (guint i = 0; i < options.typed->len; i++) {
        const GOptionEntry entry = {
            keys[i].name, .arg = G_OPTION_ARG_FILENAME, .arg_data = &options.typed->pdata[i],
            .description = keys[i].help, .arg_description = placeholder(&keys[i])};
        if (!(keys[i].flags & (KEY_OPERAND | KEY_OF_FOLDERS)) && keys[i].scope != KEY_OF_PLAN &&
            wanted(&keys[i]))
            g_array_append_val(options.entries, entry);
    }
    return options;
}

void key_options_clear(KeyOptions *options)
{
    g_clear_pointer(&options->entries, g_array_unref);
    g_clear_pointer(&options->typed, g_ptr_array_unref);
}

void key_options_set(KeyOptions *options, const char *name, const char *value)
{
    options->typed->pdata[key_find(name, NULL) - keys_all()] = g_strdup(value);
}

const Key *key_options_given(const KeyOptions *options, KeyScope scope)
{
    for (guint i = 0; i < options->typed->len; i++)
        if (options->typed->pdata[i] && keys_all()[i].scope == scope)
            return &keys_all()[i];
    return NULL;
}

char *key_options_value(const Key *key, const char *typed, GError **error)
{
    g_autofree char *value = key_parse(key, typed, error);

    return value && key_names_file(key, value) ? operand_find(value, error)
                                               : g_steal_pointer(&value);
}

static char *stamp_found(gpointer, const char *path, Stamp *stamp, GError **error)
{
    return stamp_path(path, stamp) || fail_errno(error, "open", path) ? g_strdup(path) : NULL;
}

Recipe *key_options_recipe(const KeyOptions *options, GError **error)
{
    g_autoptr(GPtrArray) chain = g_ptr_array_new_with_free_func((GDestroyNotify)sidecar_unref);
    Sidecar *sidecar = sidecar_new_of_options();

    g_ptr_array_add(chain, sidecar);
    for (guint i = 0; i < options->typed->len; i++) {
        const Key *key = &keys_all()[i];
        if (!options->typed->pdata[i])
            continue;
        const Setting setting = {.key = key,
                                 .value = key_options_value(key, options->typed->pdata[i], error)};
        if (!setting.value)
            return NULL;
        g_array_append_val(sidecar->settings, setting);
    }
    g_autoptr(Recipe) recipe = recipe_new(chain, "/", &(Finder){stamp_found});
    if (!recipe->chooses_colours)
        fail(error, FAULT_INPUT,
             "there is nothing to do; name an example, or give --match-to or a trim");
    else if (recipe->problem)
        fail_with(error, recipe->problem);
    else
        return g_steal_pointer(&recipe);
    return NULL;
}
