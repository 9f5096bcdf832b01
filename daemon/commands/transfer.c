/* bhl transfer */
#include "daemon/commands/transfer.h"

#include "daemon/base/options.h"
#include "daemon/base/privacy.h"
#include "daemon/base/text.h"
#include "daemon/codec/formats.h"
#include "daemon/commands/arguments.h"
#include "daemon/commands/key_options.h"
#include "daemon/commands/operands.h"
#include "daemon/image/hald.h"
#include "daemon/report/summary.h"
#include "daemon/report/timings.h"
#include "daemon/work/encode.h"

static gboolean write_result(const Transfer *transfer, const char *source, const char *out,
                             GVariant *output_options, GError **error)
{
    const gint64 start = g_get_monotonic_time();
    g_autofree char *folder = g_path_get_dirname(out);
    g_autoptr(GArray) targets = targets_new();
    g_autoptr(Record) record = record_new();

    draft_sweep(folder);
    const Target blank = {g_strdup(out), g_variant_ref(output_options), draft_new(folder, error)};
    g_array_append_val(targets, blank);
    Target *target = &g_array_index(targets, Target, 0);
    if (!target->draft || !privacy_copy(target->draft->fd, source, source, error) ||
        !render(source, transfer->recipe->options, targets, record, NULL, error))
        return FALSE;
    const gint64 rendered = g_get_monotonic_time();
    if (!draft_sync(target->draft, out, error) ||
        !draft_publish(target->draft, out, transfer->force, error) ||
        !folder_sync_parent(out, error))
        return FALSE;
    record->ms.sync = milliseconds_since(rendered);
    record->ms.total = milliseconds_since(start);
    const Output output = {.render_ms = target->output.render_ms};
    g_array_append_val(record->outputs, output);
    summary_log_doubt(path_name(source), record);
    for (char **remark = target->remarks; remark && *remark; remark++)
        g_message("%s: %s", path_name(source), *remark);
    if (transfer->timings)
        timings_log(path_name(source), record);
    return TRUE;
}

static gboolean transfer_one(const Transfer *transfer, const KeyOptions *options, GError **error)
{
    GVariant *output_options = g_array_index(transfer->recipe->renditions, Rendition, 0).options;
    const Key *of_shoot = key_options_given(options, KEY_OF_SHOOT);
    const Format *format = format_of_path(transfer->out);
    const char *asked = option_text(output_options, "format");

    if (!format)
        return fail(
            error, FAULT_INPUT,
            "%s does not end in a picture format; use .jpg, .tif or .png, or / for a folder",
            transfer->out);
    if (asked && format != format_named(asked))
        return fail(error, FAULT_INPUT, "%s is not the name of a %s file", transfer->out, asked);
    if (of_shoot || option_text(output_options, "name"))
        return fail(error, FAULT_INPUT, "--%s has no effect unless the results go to a folder",
                    of_shoot ? of_shoot->name : "name");
    g_autofree char *out = arguments_locate(transfer->out, error);
    g_autofree char *source = out ? operand_find(transfer->sources[0], error) : NULL;
    g_autoptr(GHashTable) read = operands_read_by(transfer->recipe);
    operands_add(read, source);
    return source && operands_allow_output(read, out, transfer->force, error) &&
           write_result(transfer, source, out, output_options, error);
}

static gboolean is_look(const char *example)
{
    g_autofree char *path = realpath(example, NULL);

    return format_look_loader(example) || (path && hald_recognise(path));
}

static gboolean any_key([[maybe_unused]] const Key *key)
{
    return TRUE;
}

int command_transfer(const Command *command, GStrv *words, GError **error)
{
    Transfer transfer = {};
    gboolean look = FALSE;
    const GOptionEntry own[] = {
        {"force", 'f', 0, G_OPTION_ARG_NONE, &transfer.force, "Replace results that exist"},
        {"look", 0, 0, G_OPTION_ARG_NONE, &look, "Take EXAMPLE as a Hald image"},
        {"timings", 0, 0, G_OPTION_ARG_NONE, &transfer.timings, "Say where the time went"},
        {},
    };
    g_auto(KeyOptions) options = key_options_new(own, any_key);

    transfer.policy = arguments_parse(command, words, (GOptionEntry *)options.entries->data,
                                      POLICY_FOR_WORKERS, error);
    if (!transfer.policy)
        return EXIT_USAGE;
    g_auto(Operands) operands = operands_split(*words);
    const guint sources = g_strv_length(operands.sources);
    const char *example = operands.example;
    transfer.sources = operands.sources;
    transfer.out = operands.out;
    const gboolean to_folder =
        g_str_has_suffix(transfer.out, "/") || g_file_test(transfer.out, G_FILE_TEST_IS_DIR);
    if (sources > 1 && !to_folder) {
        fail(error, FAULT_INPUT,
             "the results of %u pictures need a folder, and %s is none; end its name with /",
             sources, transfer.out);
        return EXIT_USAGE;
    }

    key_options_set(&options, look || is_look(example) ? "look" : "example", example);
    g_autoptr(Recipe) recipe = transfer.recipe = key_options_recipe(&options, error);
    if (!recipe)
        return EXIT_FAILURE;
    /* Where the example has been forgotten, the last picture stands in its place. */
    if (sources > 1 && option_file(recipe->options, "example"))
        g_message("%u pictures, with %s as the example", sources, example);
    return (to_folder ? transfer_series(&transfer, error)
                      : transfer_one(&transfer, &options, error))
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
