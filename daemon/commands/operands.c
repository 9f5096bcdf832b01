#include "daemon/commands/operands.h"

#include "daemon/base/text.h"
#include "daemon/codec/formats.h"
#include "daemon/codec/sniff.h"

#include <stdlib.h>
#include <sys/stat.h>

static int compare_names(const void *a, const void *b)
{
    return strcmp(path_name(*(char *const *)a), path_name(*(char *const *)b));
}

Operands operands_split(GStrv words)
{
    const guint count = g_strv_length(words) - 3;
    const Operands operands = {g_new0(char *, count + 1), words[count + 1], words[count + 2]};

    memcpy(operands.sources, words + 1, count * sizeof *words);
    qsort(operands.sources, count, sizeof *words, compare_names);
    return operands;
}

void operands_clear(Operands *operands)
{
    g_clear_pointer(&operands->sources, g_free);
}

char *operand_find(const char *path, GError **error)
{
    g_autofree char *real = realpath(path, NULL);

    if (!real)
        fail_errno(error, "open", path);
    else if (!format_of_path(real) || sniff_check_tail(real, TRUE, error))
        return g_steal_pointer(&real);
    return NULL;
}

/* The same for all names of one file, or NULL if there is none. */
static char *identity_of(const char *path)
{
    struct stat status;

    return !path || stat(path, &status)
               ? NULL
               : g_strdup_printf("%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

gboolean operands_add(GHashTable *read, const char *path)
{
    char *identity = identity_of(path);

    if (identity)
        g_hash_table_add(read, identity);
    return identity != NULL;
}

GHashTable *operands_read_by(const Recipe *recipe)
{
    GHashTable *read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < recipe->inputs->len; i++)
        operands_add(read, g_array_index(recipe->inputs, Input, i).path);
    operands_add(read, recipe->fit_frame.path);
    return read;
}

gboolean operands_spare(GHashTable *read, const char *path, GError **error)
{
    g_autofree char *identity = identity_of(path);

    return !identity || !g_hash_table_contains(read, identity) ||
           fail(error, FAULT_INPUT, "%s is an input; give the result another name or folder", path);
}

gboolean operands_allow_output(GHashTable *read, const char *path, gboolean replace, GError **error)
{
    Stamp stamp;

    return operands_spare(read, path, error) &&
           (replace || !stamp_path(path, &stamp) ||
            fail(error, FAULT_INPUT, "%s exists; add --force to replace it", path));
}
