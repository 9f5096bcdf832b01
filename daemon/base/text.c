#include "daemon/base/text.h"

char *text_fold(const char *text)
{
    if (g_str_is_ascii(text) || !g_utf8_validate(text, -1, NULL))
        return g_ascii_strdown(text, -1);
    g_autofree char *folded = g_utf8_casefold(text, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

char *text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_new(NULL);

    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        const gunichar letter = g_utf8_get_char(at);
        if (g_unichar_iscntrl(letter))
            g_string_append_printf(printable, "\\x%02x", letter);
        else
            g_string_append_unichar(printable, letter);
    }
    return g_string_free(printable, FALSE);
}

/* The fewest insertions, deletions, replacements and swaps of neighbours that make b of a. */
static int edit_distance(const char *a, const char *b)
{
    const int rows = (int)strlen(a) + 1, columns = (int)strlen(b) + 1;
    g_autofree int *distances = g_new0(int, (gsize)rows *columns);
    int *at = distances;

    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++, at++) {
            if (!i || !j) {
                *at = i + j;
                continue;
            }
            const int gap = MIN(at[-1], at[-columns]) + 1;
            *at = MIN(gap, at[-columns - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                *at = MIN(*at, at[-2 * columns - 2] + 1);
        }
    return at[-1];
}

const char *text_nearest(const char *word, const char *const *candidates)
{
    const char *nearest = NULL;
    /* More than one slip in four letters is another word, not a typing error. */
    int most = MAX((int)strlen(word) / 4, 1);

    for (; *candidates; candidates++) {
        const int distance = edit_distance(word, *candidates);
        if (distance <= most) {
            most = distance - 1;
            nearest = *candidates;
        }
    }
    return nearest;
}

char *text_of_hash(XXH128_hash_t hash)
{
    return g_strdup_printf("%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x", hash.high64,
                           hash.low64);
}

char *text_digest(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return text_of_hash(XXH3_128bits(text, strlen(text)));
}

int text_compare(gconstpointer a, gconstpointer b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *path_below(const char *path, const char *folder)
{
    const gsize length = g_str_equal(folder, "/") ? 0 : strlen(folder);

    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + (path[length] == '/');
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');

    return dot ? dot + 1 : "";
}

char *path_stem(const char *path)
{
    const char *name = path_name(path), *dot = strrchr(name, '.');

    return dot ? g_strndup(name, dot - name) : g_strdup(name);
}
