#include "daemon/commands/arguments.h"

#include "daemon/schedule/cpus.h"

#include <stdlib.h>

constexpr int MOST_WORKERS_UNASKED = 16;

static Policy policy = {.settle = 2,
                        .poll = 2,
                        .patience = 60,
                        .time_limit = 600,
                        .memory_limit = 4000,
                        .keep_days = 30};

static const GOptionEntry planning[] = {
    {"allow", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &policy.allowed,
     "Let sidecars read from this folder too", "FOLDER"},
    {"settle", 0, 0, G_OPTION_ARG_DOUBLE, &policy.settle,
     "Take a file once it has not changed for this long (2)", "SECONDS"},
    {"patience", 0, 0, G_OPTION_ARG_DOUBLE, &policy.patience,
     "Leave a note after waiting this long (60)", "SECONDS"},
    {},
};

static const GOptionEntry workers[] = {
    {"workers", 0, 0, G_OPTION_ARG_INT, &policy.workers, "Jobs at a time (cores + 1)", "N"},
    {"time-limit", 0, 0, G_OPTION_ARG_DOUBLE, &policy.time_limit, "Most time for a job (600)",
     "SECONDS"},
    {"memory-limit", 0, 0, G_OPTION_ARG_INT, &policy.memory_limit, "Most memory for a job (4000)",
     "MB"},
    {},
};

static const GOptionEntry upkeep[] = {
    {"poll", 0, 0, G_OPTION_ARG_DOUBLE, &policy.poll, "Least time between scans (2)", "SECONDS"},
    {"keep-days", 0, 0, G_OPTION_ARG_INT, &policy.keep_days, "Keep replaced outputs this long (30)",
     "DAYS"},
    {"on-done", 0, 0, G_OPTION_ARG_FILENAME, &policy.on_done,
     "Run this program, with a shoot's folder in out/, when that is complete", "COMMAND"},
    {},
};

static gboolean check_range(const char *name, double value, double least, double most,
                            GError **error)
{
    return (value >= least && value <= most) ||
           fail(error, FAULT_INPUT, "--%s must be from %g to %.0f", name, least, most);
}

static gboolean check_policy(GError **error)
{
    for (char **folder = policy.allowed; folder && *folder; folder++) {
        g_autofree char *real = realpath(*folder, NULL);
        if (!real)
            return fail_errno(error, "allow", *folder);
        g_free(*folder);
        *folder = g_steal_pointer(&real);
    }
    return check_range("settle", policy.settle, 0, 86400, error) &&
           check_range("patience", policy.patience, 0.1, 86400, error) &&
           check_range("workers", policy.workers, 1, 256, error) &&
           check_range("poll", policy.poll, 0.05, 86400, error) &&
           check_range("time-limit", policy.time_limit, 0.1, 1e6, error) &&
           check_range("memory-limit", policy.memory_limit, 1, 1e7, error) &&
           check_range("keep-days", policy.keep_days, 0, 36500, error);
}

/* GLib leaves it in if an operand after it starts with a dash. */
static void drop_separator(GStrv words)
{
    while (*words && !g_str_equal(*words, "--"))
        words++;
    if (!*words)
        return;
    g_free(*words);
    for (; (words[0] = words[1]); words++)
        continue;
}

const Policy *arguments_parse(const Command *command, GStrv *words, const GOptionEntry *entries,
                              PolicyUse use, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_autofree char *name = g_strconcat("bhl ", command->name, NULL);

    /* One more than the cores, so that none is idle while a worker waits for the disk. */
    policy.workers = (int)MIN(cpus_usable() + 1, MOST_WORKERS_UNASKED);
    g_set_prgname(name);
    g_option_context_set_summary(context, command->help);
    if (entries)
        g_option_context_add_main_entries(context, entries, NULL);
    if (use & POLICY_FOR_PLANNING)
        g_option_context_add_main_entries(context, planning, NULL);
    if (use & POLICY_FOR_WORKERS)
        g_option_context_add_main_entries(context, workers, NULL);
    if (use & POLICY_FOR_UPKEEP)
        g_option_context_add_main_entries(context, upkeep, NULL);
    if (!g_option_context_parse_strv(context, words, error) || !check_policy(error))
        return NULL;
    drop_separator(*words);

    const int operands = (int)g_strv_length(*words) - 1;
    if (operands >= command->least && operands <= command->most)
        return &policy;
    fail(error, FAULT_INPUT, "usage: %s [OPTION...] %s", name, command->operands);
    return NULL;
}

char *arguments_locate(const char *path, GError **error)
{
    const gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
    g_autofree char *name = is_folder ? NULL : g_path_get_basename(path);
    g_autofree char *real = realpath(folder, NULL);

    if (!real)
        fail_errno(error, "open the folder", folder);
    return real ? g_build_filename(real, name, NULL) : NULL;
}
