/* bhl transfer */
#include "daemon/base/options.h"
#include "daemon/base/text.h"
#include "daemon/codec/formats.h"
#include "daemon/codec/sniff.h"
#include "daemon/commands/arguments.h"
#include "daemon/image/hald.h"
#include "daemon/image/operation.h"
#include "daemon/report/timings.h"
#include "daemon/sidecar/keys.h"
#include "daemon/work/encode.h"

#include <sys/stat.h>

typedef struct {
    gboolean force, look, timings;
    GPtrArray *typed; /* for each key, the value as typed or NULL */
    char *source, *out;
    GVariant *options, *output_options;
} Request;

static void request_clear(Request *request)
{
    g_clear_pointer(&request->typed, g_ptr_array_unref);
    g_free(request->source);
    g_free(request->out);
    g_clear_pointer(&request->options, g_variant_unref);
    g_clear_pointer(&request->output_options, g_variant_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static const char *placeholder(const Key *key)
{
    g_autofree char *choices = key->choices ? g_strjoinv("|", (char **)key->choices) : NULL;

    return choices                    ? g_intern_string(choices)
           : key->type == KEY_FILE    ? "FILE"
           : key->type == KEY_PROFILE ? "PROFILE"
                                      : "NUMBER";
}

static GArray *list_options(Request *request)
{
    static const char *const operands_and_shoots[] = {"version", "source", "example", "look",
                                                      "format",  "fit",    "fit-on",  "skip",
                                                      "ignore",  "name",   "refit",   NULL};
    const GOptionEntry own[] = {
        {"force", 'f', 0, G_OPTION_ARG_NONE, &request->force, "Replace OUT if it exists"},
        {"look", 0, 0, G_OPTION_ARG_NONE, &request->look, "Take EXAMPLE as a Hald image"},
        {"timings", 0, 0, G_OPTION_ARG_NONE, &request->timings, "Say where the time went"},
    };
    GArray *entries = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    const Key *keys = keys_all();

    g_array_append_vals(entries, own, G_N_ELEMENTS(own));
    request->typed = g_ptr_array_new_with_free_func(g_free);
    for (const Key *key = keys; key->name; key++)
        g_ptr_array_add(request->typed, NULL);
    for (guint i = 0; i < request->typed->len; i++) {
        const GOptionEntry entry = {keys[i].name,
                                    0,
                                    0,
                                    G_OPTION_ARG_FILENAME,
                                    &request->typed->pdata[i],
                                    keys[i].help,
                                    placeholder(&keys[i])};
        if (!g_strv_contains(operands_and_shoots, keys[i].name))
            g_array_append_val(entries, entry);
    }
    return entries;
}

static char *find_input(const Request *request, const char *path, GError **error)
{
    g_autofree char *real = realpath(path, NULL);
    struct stat input, out;

    if (!real || stat(real, &input))
        fail_errno(error, "open", path);
    else if (!stat(request->out, &out) && input.st_dev == out.st_dev && input.st_ino == out.st_ino)
        fail(error, FAULT_INPUT, "%s is an input; give the result another name", path);
    else if (!format_of_path(real) || sniff_check_tail(real, TRUE, error))
        return g_steal_pointer(&real);
    return NULL;
}

static gboolean set_option(Request *request, GVariant **options, const char *name,
                           const char *value, gboolean is_file, GError **error)
{
    g_autofree char *path = is_file ? find_input(request, value, error) : NULL;
    g_autoptr(GVariant) before = g_steal_pointer(options);

    if (is_file && !path)
        return FALSE;
    *options = is_file ? options_with_file(before, name, path) : options_with(before, name, value);
    return TRUE;
}

static gboolean take_keys(Request *request, GError **error)
{
    const Key *keys = keys_all();

    for (guint i = 0; i < request->typed->len; i++) {
        const Key *key = &keys[i];
        if (!request->typed->pdata[i])
            continue;
        g_autofree char *value = key_parse(key, request->typed->pdata[i], error);
        if (!value ||
            (g_strcmp0(value, key->unset) != 0 &&
             !set_option(request,
                         key->scope == KEY_OF_OUTPUT ? &request->output_options : &request->options,
                         key->name, value, key_names_file(key, value), error)))
            return FALSE;
    }
    const char *operation = recolour_operation(request->options);
    for (guint i = 0; i < request->typed->len; i++)
        if (request->typed->pdata[i] && keys[i].scope != KEY_OF_OUTPUT &&
            (keys[i].scope == KEY_OF_JOB ? request->look
                                         : !key_is_argument_of(keys[i].name, operation)))
            return fail(error, FAULT_INPUT, "--%s has no effect with %s", keys[i].name,
                        request->look                            ? "a saved look"
                        : g_str_equal(operation, "edm_transfer") ? "--method edm"
                                                                 : "an example");
    return TRUE;
}

static gboolean read_request(Request *request, char **operands, GError **error)
{
    Stamp stamp;

    g_autofree char *example = realpath(operands[1], NULL);
    request->look =
        request->look || format_is_cube(operands[1]) || (example && hald_recognise(example));
    request->output_options = options_with(NULL, "format", NULL);
    if (!(request->out = arguments_locate(operands[2], error)) ||
        !(request->source = find_input(request, operands[0], error)) ||
        !set_option(request, &request->options, request->look ? "look" : "example", operands[1],
                    TRUE, error) ||
        !take_keys(request, error))
        return FALSE;
    if (!format_of_path(request->out))
        return fail(error, FAULT_INPUT,
                    "%s does not end in a picture format; use .jpg, .tif or .png", operands[2]);
    return request->force || !stamp_path(request->out, &stamp) ||
           fail(error, FAULT_INPUT, "%s exists; add --force to replace it", operands[2]);
}

static gboolean transfer(const Request *request, GError **error)
{
    const gint64 start = g_get_monotonic_time();
    g_autofree char *folder = g_path_get_dirname(request->out);
    g_autoptr(GArray) targets = targets_new();
    g_autoptr(Record) record = record_new();

    draft_sweep(folder);
    const Target target = {g_strdup(request->out), g_variant_ref(request->output_options),
                           draft_new(folder, error)};
    g_array_append_val(targets, target);
    if (!target.draft || !render(request->source, request->options, targets, record, NULL, error))
        return FALSE;
    const gint64 rendered = g_get_monotonic_time();
    if (!draft_sync(target.draft, target.path, error) ||
        !draft_publish(target.draft, target.path, request->force, error) ||
        !folder_sync_parent(target.path, error))
        return FALSE;
    record->ms.sync = milliseconds_since(rendered);
    record->ms.total = milliseconds_since(start);
    g_array_append_val(record->outputs, g_array_index(targets, Target, 0).output);
    GStrv remarks = g_array_index(targets, Target, 0).remarks;
    for (; remarks && *remarks; remarks++)
        g_message("%s: %s", path_name(request->source), *remarks);
    if (request->timings)
        timings_log(path_name(request->source), record);
    return TRUE;
}

int command_transfer(const Command *command, GStrv *words, GError **error)
{
    g_auto(Request) request = {0};
    g_autoptr(GArray) entries = list_options(&request);

    if (!arguments_parse(command, words, (GOptionEntry *)entries->data, POLICY_NONE, error))
        return EXIT_USAGE;
    return read_request(&request, *words + 1, error) && transfer(&request, error) ? EXIT_SUCCESS
                                                                                  : EXIT_FAILURE;
}
