/* Reads Adobe's and Resolve's dialects of .cube. */
#include "vips-op/common/failure.h"
#include "vips-op/cube/cube.h"

#include <math.h>

enum {
    MAX_LINE = 4096,
    MAX_PROFILE_TEXT = 16 << 20,
    MAX_LINES_WITHOUT_DATA = 1 << 20,
};

/* Far above any real table, and far below what overflows a float on its way to a picture. */
constexpr double MAX_VALUE = 1e6;

typedef struct {
    BhlCube *cube;
    GArray *values;
    GString *profile_text;
    BhlCubePart domain; /* DOMAIN lines, which belong to the first part */
    gboolean video_in, video_out;
} Parser;

static void parser_clear(Parser *parser)
{
    g_clear_pointer(&parser->cube, bhl_cube_free);
    g_array_unref(parser->values);
    g_string_free(parser->profile_text, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parser, parser_clear)

/* Cuts the next word out of *text; NULL at the end of the line or at a comment. */
static char *next_word(char **text)
{
    char *word = *text;

    while (g_ascii_isspace(*word))
        word++;
    if (!*word || *word == '#')
        return NULL;
    char *end = word;
    while (*end && !g_ascii_isspace(*end))
        end++;
    *text = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

static gboolean refuse_word(const char *word, const char *problem, GError **error)
{
    g_autofree char *start = g_strndup(word, 40);
    g_autofree char *shown = g_strescape(start, NULL);

    return bhl_refuse(error, "\"%s\" %s", shown, problem);
}

/* Spaces part the numbers, so a comma inside one can only be its decimal mark. */
static gboolean read_number(char *word, float *number, GError **error)
{
    char *end = NULL;
    double value = g_ascii_strtod(word, &end);

    if (end[0] == ',' && g_ascii_isdigit(end[1])) {
        char *mark = end;
        *mark = '.';
        value = g_ascii_strtod(word, &end);
        *mark = ',';
    }
    if (end == word || end[*end == ','] != '\0' || !isfinite(value))
        return refuse_word(word, "is not a number", error);
    if (fabs(value) > MAX_VALUE)
        return refuse_word(word, "is too large for a colour", error);
    *number = (float)value;
    return TRUE;
}

static gboolean read_numbers(char *text, float *numbers, int count, GError **error)
{
    int found = 0;

    for (char *word; (word = next_word(&text)); found++)
        if (found < count && !read_number(word, &numbers[found], error))
            return FALSE;
    return found == count || bhl_refuse(error, "expected %d number%s with spaces between, found %d",
                                        count, count == 1 ? "" : "s", found);
}

static gboolean read_size(char *text, BhlCubePart *part, int most, GError **error)
{
    float size = 0;

    if (part->size)
        return bhl_refuse(error, "the size is given twice");
    if (!read_numbers(text, &size, 1, error))
        return FALSE;
    if (size < 2 || size > most || size != floorf(size))
        return bhl_refuse(error, "the size must be a whole number from 2 to %d, not %g", most,
                          size);
    part->size = (int)size;
    return TRUE;
}

static gboolean read_range(char *text, BhlCubePart *part, GError **error)
{
    float range[2] = {};

    if (!read_numbers(text, range, 2, error))
        return FALSE;
    for (int k = 0; k < 3; k++) {
        part->least[k] = range[0];
        part->most[k] = range[1];
    }
    return TRUE;
}

static gboolean read_flag(char *text, gboolean *flag, GError **error)
{
    const char *word = next_word(&text);

    *flag = TRUE;
    return !word || refuse_word(word, "follows a keyword that takes no value", error);
}

static gboolean read_keyword(Parser *parser, char *text, GError **error)
{
    BhlCube *cube = parser->cube;
    const char *word = next_word(&text);

    if (!g_ascii_strcasecmp(word, "TITLE"))
        return TRUE;
    if (!g_ascii_strcasecmp(word, "LUT_IN_VIDEO_RANGE"))
        return read_flag(text, &parser->video_in, error);
    if (!g_ascii_strcasecmp(word, "LUT_OUT_VIDEO_RANGE"))
        return read_flag(text, &parser->video_out, error);
    if (!g_ascii_strcasecmp(word, "DOMAIN_MIN"))
        return read_numbers(text, parser->domain.least, 3, error);
    if (!g_ascii_strcasecmp(word, "DOMAIN_MAX"))
        return read_numbers(text, parser->domain.most, 3, error);
    if (!g_ascii_strcasecmp(word, "LUT_1D_INPUT_RANGE"))
        return read_range(text, &cube->curves, error);
    if (!g_ascii_strcasecmp(word, "LUT_3D_INPUT_RANGE"))
        return read_range(text, &cube->table, error);
    if (!g_ascii_strcasecmp(word, "LUT_1D_SIZE"))
        return read_size(text, &cube->curves, BHL_CUBE_MAX_CURVE_SIZE, error);
    if (!g_ascii_strcasecmp(word, "LUT_3D_SIZE"))
        return read_size(text, &cube->table, BHL_CUBE_MAX_SIZE, error);
    return refuse_word(word, "is neither a number nor a known keyword", error);
}

/* Our own records are comments to every other program. */
static gboolean read_comment(Parser *parser, char *text, GError **error)
{
    const char *name = next_word(&text), *value = next_word(&text);

    if (!name || !value)
        return TRUE;
    if (!g_ascii_strcasecmp(name, "bhl-look") && g_ascii_strtod(value, NULL) > BHL_CUBE_VERSION)
        return bhl_refuse(error, "this look was saved by a later version of bhl; upgrade");
    if (!g_ascii_strcasecmp(name, "bhl-space") && !g_ascii_strcasecmp(value, "srgb"))
        parser->cube->srgb = TRUE;
    if (!g_ascii_strcasecmp(name, "bhl-icc"))
        g_string_append(parser->profile_text, value);
    return parser->profile_text->len <= MAX_PROFILE_TEXT ||
           bhl_refuse(error, "the ICC profile is too large");
}

static guint entries_wanted(const BhlCube *cube)
{
    return cube->curves.size + bhl_cube_table_count(cube);
}

static gboolean read_entry(Parser *parser, char *text, GError **error)
{
    const guint wanted = entries_wanted(parser->cube);
    float triple[3];

    if (!wanted)
        return bhl_refuse(error, "numbers come before LUT_3D_SIZE or LUT_1D_SIZE");
    if (parser->values->len == wanted)
        return bhl_refuse(error, "more than the %u entries that the size calls for", wanted);
    if (!read_numbers(text, triple, 3, error))
        return FALSE;
    g_array_append_vals(parser->values, triple, 1);
    return TRUE;
}

static gboolean read_line(Parser *parser, const char *start, gsize length, GError **error)
{
    char line[MAX_LINE + 1];

    if (length > MAX_LINE)
        return bhl_refuse(error, "longer than %d characters; this is not a .cube file", MAX_LINE);
    if (memchr(start, '\0', length))
        return bhl_refuse(error, "not plain text; save the file as UTF-8");
    memcpy(line, start, length);
    line[length] = '\0';

    char *text = line + strspn(line, " \t\f");
    if (*text == '#')
        return read_comment(parser, text + 1, error);
    if (g_ascii_isdigit(*text) || *text == '-' || *text == '+' || *text == '.')
        return read_entry(parser, text, error);
    return !*text || read_keyword(parser, text, error);
}

static gboolean check_domain(const BhlCubePart *part, GError **error)
{
    for (int k = 0; k < 3; k++)
        if (!(part->most[k] - part->least[k] > 1e-6f))
            return bhl_refuse(error, "the input range runs from %g to %g, which is empty",
                              part->least[k], part->most[k]);
    return TRUE;
}

/* Video has black at 64 and white at 940 of 1023; pictures use the full range. */
static void leave_video_range(float *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = (float)CLAMP((values[i] * 1023.0 - 64) / (940 - 64), -MAX_VALUE, MAX_VALUE);
}

static gboolean finish(Parser *parser, GError **error)
{
    BhlCube *cube = parser->cube;
    BhlCubePart *first = cube->curves.size ? &cube->curves : &cube->table;
    const float *values = (const float *)parser->values->data;

    if (!entries_wanted(cube))
        return bhl_refuse(error, "the file ends without LUT_3D_SIZE or LUT_1D_SIZE");
    if (parser->values->len != entries_wanted(cube))
        return bhl_refuse(error, "the file ends after %u of its %u entries", parser->values->len,
                          entries_wanted(cube));
    if (!bhl_cube_part_has_unit_domain(&parser->domain)) {
        memcpy(first->least, parser->domain.least, sizeof first->least);
        memcpy(first->most, parser->domain.most, sizeof first->most);
    }
    cube->curves.triples = g_memdup2(values, 3 * sizeof(float) * cube->curves.size);
    cube->table.triples =
        g_memdup2(values + 3 * cube->curves.size, 3 * sizeof(float) * bhl_cube_table_count(cube));
    if (parser->video_in) {
        leave_video_range(first->least, 3);
        leave_video_range(first->most, 3);
    }
    if (parser->video_out && cube->table.size)
        leave_video_range(cube->table.triples, 3 * bhl_cube_table_count(cube));
    else if (parser->video_out)
        leave_video_range(cube->curves.triples, 3 * cube->curves.size);
    if (parser->profile_text->len) {
        gsize size = 0;
        guchar *profile = g_base64_decode(parser->profile_text->str, &size);
        cube->profile = g_bytes_new_take(profile, size);
        if (!size)
            return bhl_refuse(error, "the ICC profile is damaged");
    }
    return check_domain(&cube->curves, error) && check_domain(&cube->table, error);
}

BhlCube *bhl_cube_parse(const char *text, gsize length, GError **error)
{
    g_auto(Parser) parser = {bhl_cube_new(),
                             g_array_new(FALSE, FALSE, 3 * sizeof(float)),
                             g_string_new(NULL),
                             {.most = {1, 1, 1}}};
    gsize at = length >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0;
    guint line = 0;
    gboolean good = TRUE;

    while (good && at < length) {
        const gsize limit = MIN(length, at + MAX_LINE + 1);
        gsize end = at;
        while (end < limit && text[end] != '\n' && text[end] != '\r')
            end++;
        good = ++line < 3 * parser.values->len + MAX_LINES_WITHOUT_DATA
                   ? read_line(&parser, text + at, end - at, error)
                   : bhl_refuse(error, "too many lines without data");
        at = end + 1 + (end + 1 < length && text[end] == '\r' && text[end + 1] == '\n');
    }
    if (good && finish(&parser, error))
        return g_steal_pointer(&parser.cube);
    g_prefix_error(error, "line %u: ", MAX(line, 1));
    return NULL;
}
