/* bhl fit */
#include "daemon/base/options.h"
#include "daemon/commands/arguments.h"
#include "daemon/commands/key_options.h"
#include "daemon/commands/operands.h"
#include "daemon/image/look_file.h"
#include "daemon/image/series.h"
#include "daemon/report/summary.h"

/* Of a longer series; more would cost their decoding, and change little. */
constexpr int MOST_FRAMES = 24;

typedef struct {
    gboolean force;
    int size;
    char *space, *kind;
} OwnOptions;

static void own_options_clear(OwnOptions *own)
{
    g_free(own->space);
    g_free(own->kind);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwnOptions, own_options_clear)

/* Takes out of frames those that are blank or unlike the rest, unless that leaves none. */
static gboolean drop_strangers(GPtrArray *frames, const GPtrArray *names, GVariant *options,
                               GError **error)
{
    gboolean belongs[MOST_FRAMES], any = FALSE;
    Choice choice = {};

    if (!series_choose(frames, options, belongs, &choice, error))
        return FALSE;
    for (guint i = 0; i < frames->len; i++)
        any |= belongs[i];
    for (guint i = frames->len; any && i-- > 0;)
        if (!belongs[i]) {
            g_message("%s is blank or unlike the other pictures, so the fit leaves it out",
                      (char *)names->pdata[i]);
            g_ptr_array_remove_index(frames, i);
        }
    return TRUE;
}

static VipsImage *fit_sources(const Operands *operands, GVariant *options, Choice *choice,
                              GError **error)
{
    const guint all = g_strv_length(operands->sources), count = MIN(all, MOST_FRAMES);
    g_autoptr(GPtrArray) frames = g_ptr_array_new_with_free_func(g_object_unref);
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (guint i = 0; i < count; i++) {
        char *name = operands->sources[(2 * i + 1) * all / (2 * count)];
        g_autofree char *path = operand_find(name, error);
        VipsImage *frame = path ? series_sample(path, options, error) : NULL;
        if (!frame)
            return NULL;
        g_ptr_array_add(frames, frame);
        g_ptr_array_add(names, name);
    }
    return count == 1 || drop_strangers(frames, names, options, error)
               ? series_fit(frames, options, choice, error)
               : NULL;
}

static gboolean write_whole(const char *path, GBytes *bytes, gboolean replace, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);

    draft_sweep(folder);
    g_autoptr(Draft) draft = draft_new(folder, error);
    return draft &&
           (file_write(draft->fd, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)) ||
            fail_errno(error, "write", path)) &&
           draft_sync(draft, path, error) && draft_publish(draft, path, replace, error) &&
           folder_sync_parent(path, error);
}

static gboolean fit(const Operands *operands, const Recipe *recipe, const OwnOptions *own,
                    GError **error)
{
    g_autofree char *space =
        own->space ? key_options_value(key_find("profile", NULL), own->space, error) : NULL;
    const LookOptions form = {own->size, space, own->kind};
    g_autoptr(GHashTable) read = operands_read_by(recipe);
    Choice choice = {};

    if (own->space && !space)
        return FALSE;
    if (!option_file(recipe->options, "example"))
        return fail(error, FAULT_INPUT, "a look needs an example to be fitted to");
    operands_add(read, space);
    for (char **source = operands->sources; *source; source++)
        if (!operands_add(read, *source))
            return fail_errno(error, "open", *source);
    g_autofree char *out = arguments_locate(operands->out, error);
    if (!out || !look_file_check(out, &form, error) ||
        !operands_allow_output(read, out, own->force, error))
        return FALSE;
    g_autoptr(VipsImage) look = fit_sources(operands, recipe->options, &choice, error);
    g_autoptr(GBytes) bytes = look ? look_file_encode(look, out, &form, error) : NULL;
    if (!bytes || !write_whole(out, bytes, own->force, error))
        return FALSE;
    summary_log_doubt(operands->out,
                      &(Record){.intent = choice.intent, .confidence = choice.confidence});
    return TRUE;
}

static gboolean shapes_look(const Key *key)
{
    return key->scope == KEY_OF_OPERATION && operation_takes("bhl_fit", key->name);
}

int command_fit(const Command *command, GStrv *words, GError **error)
{
    g_auto(OwnOptions) own = {};
    const GOptionEntry entries[] = {
        {"force", 'f', 0, G_OPTION_ARG_NONE, &own.force, "Replace LOOK if it exists"},
        {"size", 0, 0, G_OPTION_ARG_INT, &own.size, "Nodes along each side of the table",
         "17|33|65"},
        {"space", 0, 0, G_OPTION_ARG_FILENAME, &own.space,
         "Colour space of the table: srgb, p3 or an ICC file", "PROFILE"},
        {"kind", 0, 0, G_OPTION_ARG_STRING, &own.kind, "Kind of ICC profile",
         "abstract|link|input"},
        {},
    };
    g_auto(KeyOptions) options = key_options_new(entries, shapes_look);

    if (!arguments_parse(command, words, (GOptionEntry *)options.entries->data, POLICY_NONE, error))
        return EXIT_USAGE;
    g_auto(Operands) operands = operands_split(*words);
    key_options_set(&options, "example", operands.example);
    g_autoptr(Recipe) recipe = key_options_recipe(&options, error);
    return recipe && fit(&operands, recipe, &own, error) ? EXIT_SUCCESS : EXIT_FAILURE;
}
