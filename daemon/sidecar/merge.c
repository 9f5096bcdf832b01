#include "daemon/sidecar/merge.h"

#include "daemon/base/text.h"
#include "daemon/image/method.h"

/* A sidecar that sets a key, to that value or with NULL to any, clears these inherited ones. */
static const struct {
    const char *key, *value, *cleared[4];
} clearings[] = {
    {"example", NULL, {"look", "fit-on"}},
    {"look", NULL, {"example", "fit-on"}},
    {"fit-on", NULL, {"fit"}},
    /* Version 1 sidecars rely on this. */
    {"method", "edm", {"keep-lightness", "keep-skin", "keep-white"}},
};

static int compare_names(gconstpointer a, gconstpointer b, gpointer)
{
    return strcmp(a, b);
}

static GTree *choices_new(void)
{
    return g_tree_new_full(compare_names, NULL, NULL, g_free);
}

gboolean choice_is(GTree *choices, const char *name, const char *value)
{
    return !g_strcmp0(choice_value(choices, name), value);
}

static void choose(GTree *choices, const Sidecar *sidecar, const Setting *setting)
{
    if (!g_strcmp0(setting->value, setting->key->unset))
        g_tree_remove(choices, setting->key->name);
    else
        g_tree_insert(choices, (gpointer)setting->key->name,
                      g_memdup2(&(Choice){sidecar, setting}, sizeof(Choice)));
}

static gboolean sets(const Sidecar *sidecar, const char *name, const char *value)
{
    const Setting *setting = sidecar_find(sidecar, NULL, name);

    return setting && (value ? g_str_equal(setting->value, value)
                             : g_strcmp0(setting->value, setting->key->unset) != 0);
}

const char *choice_value(GTree *choices, const char *name)
{
    const Choice *choice = g_tree_lookup(choices, name);

    return choice ? choice->setting->value : NULL;
}

/* The name of the setting that leaves key nothing to do, or NULL. Where there is no example, a
 * nearer sidecar may yet give one. */
static const char *overruled_by(GTree *job, const Key *key)
{
    const gboolean has_look = choice_value(job, "look") != NULL;
    const Method *method = method_find(choice_value(job, "method"), has_look, TRUE);

    switch (key->scope) {
    case KEY_OF_OPERATION:
        if (method_takes(method, key->name))
            return NULL;
        if (has_look)
            return "look";
        return method_takes(method_find(NULL, FALSE, TRUE), key->name) ? "method" : "example";
    case KEY_OF_JOB:
        return has_look ? "look" : NULL;
    case KEY_OF_SHOOT:
        if (has_look)
            return "look";
        if (choice_is(job, key->name, "each"))
            return NULL;
        return !method->shared ? "method" : choice_is(job, "fit", "each") ? "fit" : NULL;
    default:
        return NULL;
    }
}

/* An inherited setting that no longer applies is dropped; one typed here would be a misreading. */
static gboolean drop_overruled(GTree *job, const Sidecar *sidecar, GError **error)
{
    for (const Key *key = keys_all(); key->name; key++) {
        const Choice *choice = g_tree_lookup(job, key->name);
        const char *name = choice ? overruled_by(job, key) : NULL;
        const Choice *cause = name ? g_tree_lookup(job, name) : NULL;
        if (cause && sidecar->of_options)
            return fail(error, FAULT_INPUT, "--%s has no effect with %s%s %s", key->name,
                        cause->setting->key->flags & KEY_OPERAND ? "the " : "--", name,
                        cause->setting->value);
        if (cause && choice->sidecar == sidecar)
            return fail(error, FAULT_INPUT,
                        "%s, line %d: %s has no effect with %s = %s; remove one of the two",
                        sidecar->path, choice->setting->line, key->name, name,
                        cause->setting->value);
        if (cause)
            g_tree_remove(job, key->name);
    }
    return TRUE;
}

static gboolean lay_job_settings(GTree *job, const Sidecar *sidecar, GError **error)
{
    if (sidecar->problem)
        return fail_with(error, sidecar->problem);
    for (gsize i = 0; i < G_N_ELEMENTS(clearings); i++)
        if (sets(sidecar, clearings[i].key, clearings[i].value))
            for (const char *const *name = clearings[i].cleared; *name; name++)
                g_tree_remove(job, *name);
    for (guint i = 0; i < sidecar->settings->len; i++) {
        const Setting *setting = &g_array_index(sidecar->settings, Setting, i);
        if (setting->key && setting->key->scope != KEY_OF_OUTPUT)
            choose(job, sidecar, setting);
    }
    return drop_overruled(job, sidecar, error);
}

static gboolean makes_job(const Sidecar *sidecar)
{
    for (const Key *key = keys_all(); key->name; key++)
        if (key->flags & KEY_SUFFICES && sets(sidecar, key->name, NULL))
            return TRUE;
    return FALSE;
}

/* Once it is known that a job only evens and trims: a key for a fit that stands beside those keys
 * was meant for them. */
static gboolean check_without_example(GTree *job, GError **error)
{
    const Method *method = method_find(NULL, FALSE, FALSE);

    if (choice_value(job, "example") || choice_value(job, "look"))
        return TRUE;
    for (const Key *key = keys_all(); key->name; key++) {
        const Choice *choice = g_tree_lookup(job, key->name);
        if (!choice || key->scope == KEY_OF_PLAN || method_takes(method, key->name) ||
            !makes_job(choice->sidecar))
            continue;
        if (choice->sidecar->of_options)
            return fail(error, FAULT_INPUT, "--%s has no effect without an example", key->name);
        return fail(
            error, FAULT_INPUT,
            "%s, line %d: %s has no effect without an example; name one, or remove the line",
            choice->sidecar->path, choice->setting->line, key->name);
    }
    return TRUE;
}

static gboolean same_name(const char *a, const char *b)
{
    g_autofree char *first = a ? text_fold(a) : NULL;
    g_autofree char *second = b ? text_fold(b) : NULL;

    return !g_strcmp0(first, second);
}

/* Output keys above the first section count for every output, unless its section differs. */
static void add_output(GArray *outputs, const GPtrArray *chain, const char *name)
{
    for (guint i = 0; i < outputs->len; i++)
        if (same_name(g_array_index(outputs, Section, i).name, name))
            return;
    const Section section = {name, choices_new()};
    for (guint level = 0; level < chain->len; level++) {
        const Sidecar *sidecar = chain->pdata[level];
        for (guint i = 0; i < sidecar->settings->len; i++) {
            const Setting *setting = &g_array_index(sidecar->settings, Setting, i);
            if (setting->key && setting->key->scope == KEY_OF_OUTPUT &&
                (!setting->output || same_name(setting->output, name)))
                choose(section.choices, sidecar, setting);
        }
    }
    g_array_append_val(outputs, section);
}

static void section_clear(gpointer section)
{
    g_tree_unref(((Section *)section)->choices);
}

gboolean merge(const GPtrArray *chain, Merged *merged, GError **error)
{
    gboolean good = TRUE;

    *merged = (Merged){choices_new(), g_array_new(FALSE, FALSE, sizeof(Section))};
    g_array_set_clear_func(merged->outputs, section_clear);
    for (guint level = 0; good && level < chain->len; level++) {
        const Sidecar *sidecar = chain->pdata[level];
        good = lay_job_settings(merged->job, sidecar, error);
        for (guint i = 0; good && i < sidecar->settings->len; i++)
            if (!g_array_index(sidecar->settings, Setting, i).key)
                add_output(merged->outputs, chain,
                           g_array_index(sidecar->settings, Setting, i).output);
        if (good && merged->outputs->len > SIDECAR_MOST_OUTPUTS)
            good = fail(error, FAULT_INPUT, "%s: a job can have at most %d outputs", sidecar->path,
                        SIDECAR_MOST_OUTPUTS);
    }
    if (!merged->outputs->len)
        add_output(merged->outputs, chain, NULL);
    return good && check_without_example(merged->job, error);
}

void merged_clear(Merged *merged)
{
    g_clear_pointer(&merged->job, g_tree_unref);
    g_clear_pointer(&merged->outputs, g_array_unref);
}
