#include "tests/daemon/sidecar_fuzzer.h"

#include "daemon/base/pipeline.h"
#include "daemon/sidecar/recipe.h"

static char *find(gpointer, const char *path, [[maybe_unused]] Stamp *stamp,
                  [[maybe_unused]] GError **error)
{
    g_assert_true(*path == '/' && !strstr(path, "/../") && !g_str_has_suffix(path, "/.."));
    return g_strdup(path);
}

static void check_setting(const Setting *setting)
{
    g_autofree char *line = setting_line(setting);
    const char *text = setting->key ? setting->value : setting->output;

    g_assert_true(line || strpbrk(text, "#;"));
    if (setting->output)
        g_assert_true(*setting->output && *setting->output != '.' && !strchr(setting->output, '/'));
    if (!setting->key)
        return;
    if (setting->key->type == KEY_TEMPLATE)
        g_assert_true(*setting->value != '.' && !strchr(setting->value, '/'));
    g_autofree char *again = key_parse(setting->key, setting->value, NULL);
    g_assert_cmpstr(again, ==, setting->value);
}

static Sidecar *parse(const char *path, const uint8_t *data, size_t size)
{
    Sidecar *sidecar = sidecar_parse(path, (const char *)data, size);

    if (sidecar->problem) {
        g_assert_true(g_str_has_prefix(sidecar->problem->message, path));
        g_assert_true(g_utf8_validate(sidecar->problem->message, -1, NULL));
    }
    for (guint i = 0; i < sidecar->settings->len; i++)
        check_setting(&g_array_index(sidecar->settings, Setting, i));
    return sidecar;
}

/* A refusal names its file; a value as read can be typed again; a section's name cannot leave its
 * folder. A form feed divides the input into a folder's sidecar and a picture's. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static gboolean started;
    const uint8_t *divide = size ? memchr(data, '\f', size) : NULL;
    g_autoptr(GPtrArray) chain = g_ptr_array_new_with_free_func((GDestroyNotify)sidecar_unref);

    if (!started)
        pipeline_start();
    started = TRUE;
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    g_ptr_array_add(chain,
                    parse("/s/in/folder.bhl", data, divide ? (size_t)(divide - data) : size));
    if (divide)
        g_ptr_array_add(chain, parse("/s/in/1.jpg.bhl", divide + 1, data + size - divide - 1));
    g_autoptr(Recipe) recipe = recipe_new(chain, "/s", &(Finder){find});
    g_assert_true(recipe->problem || recipe->chooses_colours);
    g_assert_true(recipe->problem || recipe->renditions->len <= SIDECAR_MOST_OUTPUTS);
    g_assert_cmpuint(recipe->renditions->len, >, 0);
    return 0;
}
