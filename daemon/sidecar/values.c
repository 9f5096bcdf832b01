/* From a value as someone typed it to its canonical form. */
#include "daemon/sidecar/keys.h"

#include "daemon/base/pipeline.h"
#include "daemon/base/text.h"
#include "daemon/codec/formats.h"
#include "vips-op/bhl.h"

#include <math.h>

/* Windows allows none of these in a name. */
#define RESERVED_IN_NAMES "/\\:*?\"<>|"

static const char *const built_in_profiles[] = {"srgb", "p3", "cmyk", NULL};

static const char *const synonyms[][2] = {
    {"jpg", "jpeg"}, {"tif", "tiff"}, {"heif", "heic"}, {"true", "yes"},    {"on", "yes"},
    {"false", "no"}, {"off", "no"},   {"keep", "all"},  {"deflate", "zip"},
};

static char *parse_choice(const Key *key, const char *typed, const char *word, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(synonyms); i++)
        if (g_str_equal(word, synonyms[i][0]))
            word = synonyms[i][1];
    if (g_strv_contains(key->choices, word))
        return g_strdup(word);
    g_autofree char *choices = g_strjoinv(", ", (char **)key->choices);
    fail(error, FAULT_INPUT, "%s cannot be \"%s\"; choose from %s", key->name, typed, choices);
    return NULL;
}

/* What a unit multiplies by, or NAN if the key has no such unit. */
static double unit_scale(const Key *key, const char *unit)
{
    g_autofree char *word = g_ascii_strdown(unit, -1);

    if (!*word || (key->units && g_strv_contains(key->units, word)))
        return 1;
    return g_str_equal(word, "%") && key->type == KEY_NUMBER && !key->units ? 0.01 : NAN;
}

static char *parse_number(const Key *key, const char *typed, GError **error)
{
    /* Word processors turn a minus sign into one of these. */
    const gboolean dashed = g_str_has_prefix(typed, "−") || g_str_has_prefix(typed, "–");
    g_autofree char *text =
        dashed ? g_strconcat("-", g_utf8_next_char(typed), NULL) : g_strdup(typed);
    const gsize length = strspn(text, "+-0123456789.,");
    g_autofree char *digits = g_strdelimit(g_strndup(text, length), ",", '.');
    const char *unit = text + length, *point = strchr(digits, '.');
    char *end = NULL, canonical[G_ASCII_DTOSTR_BUF_SIZE];

    while (g_unichar_isspace(g_utf8_get_char(unit)))
        unit = g_utf8_next_char(unit);
    const double value = g_ascii_strtod(digits, &end) * unit_scale(key, unit);
    if (!length || *end || isnan(value))
        fail(error, FAULT_INPUT, "%s must be a number, not \"%s\"", key->name, typed);
    else if (point && strlen(point) == 4 && value >= 1 && value * 1000 <= key->maximum)
        fail(error, FAULT_INPUT, "%s = %s can be read in two ways; write %g or %g", key->name,
             typed, value * 1000, value);
    else if (key->maximum == 1 && !isnan(unit_scale(key, "%")) && value > 2 && value <= 100)
        fail(error, FAULT_INPUT, "%s must be from 0 to 1, not %s; for a percentage write %g%%",
             key->name, typed, value);
    else if (value < key->minimum || value > key->maximum)
        fail(error, FAULT_INPUT, "%s must be from %.10g to %.10g, not %s", key->name, key->minimum,
             key->maximum, typed);
    else if (key->type == KEY_WHOLE && value != floor(value))
        fail(error, FAULT_INPUT, "%s must be a whole number, not %s", key->name, typed);
    else
        return g_strdup(g_ascii_formatd(canonical, sizeof canonical, "%.10g", value + 0.0));
    return NULL;
}

/* "Trash; .CR3" becomes "Trash, *.CR3". A name that starts with a dot is never a job, so a pattern
 * that starts with one can only be meant as an extension. */
static char *parse_patterns(const Key *key, const char *typed, GError **error)
{
    g_auto(GStrv) items = g_regex_split_simple("[,;\"“”]\\s*+", typed, 0, 0);
    g_autoptr(GString) list = g_string_new(NULL);

    for (char **item = items; *item; item++) {
        char *slash = strchr(*item, '/');
        if (slash && slash[1]) {
            fail(error, FAULT_INPUT, "%s takes names such as Trash or *.CR3, not the path \"%s\"",
                 key->name, *item);
            return NULL;
        }
        if (slash)
            *slash = '\0';
        if (*g_strstrip(*item))
            g_string_append_printf(list, "%s%s%s", list->len ? ", " : "", **item == '.' ? "*" : "",
                                   *item);
    }
    return g_strdup(list->len ? list->str : key->unset);
}

static char *parse_template(const Key *key, const char *typed, GError **error)
{
    g_autoptr(GRegex) placeholder = g_regex_new("\\" KEY_PLACEHOLDER, G_REGEX_CASELESS, 0, NULL);
    g_autofree char *sample = g_regex_replace_literal(placeholder, typed, -1, 0, "x", 0, NULL);

    if (strpbrk(sample, "{}"))
        fail(error, FAULT_INPUT,
             "%s cannot be \"%s\"; only " KEY_PLACEHOLDER " may stand in braces", key->name, typed);
    else if (strpbrk(sample, RESERVED_IN_NAMES) || strchr(".~", *sample) ||
             g_regex_match_simple("\\p{Cc}", sample, 0, 0))
        fail(error, FAULT_INPUT,
             "\"%s\" cannot be a file's name; use none of " RESERVED_IN_NAMES
             ", and no dot or tilde at the start",
             typed);
    else if (format_is_picture(sample))
        fail(error, FAULT_INPUT, "%s must not have an extension; the key format chooses that",
             key->name);
    else
        return g_regex_replace_literal(placeholder, typed, -1, 0, KEY_PLACEHOLDER, 0, NULL);
    return NULL;
}

gboolean key_holds_rectangle(const Key *key, const char *value)
{
    return key->flags & KEY_MASK && vips_bhl_is_rectangle(value);
}

static char *parse_rectangle(const char *typed, GError **error)
{
    g_autoptr(VipsImage) rectangle = vips_bhl_rectangle(typed);

    return rectangle || fail_vips(error) ? g_strdup(typed) : NULL;
}

char *key_parse(const Key *key, const char *typed, GError **error)
{
    g_autofree char *word = g_strdelimit(g_ascii_strdown(typed, -1), "_ ", '-');
    const gboolean is_path = key->type == KEY_FILE || key->type == KEY_PROFILE;

    if (!*typed)
        fail(error, FAULT_INPUT, "%s has no value; give one or remove the line", key->name);
    else if (!g_strcmp0(word, key->unset) ||
             (key->type == KEY_PROFILE && g_strv_contains(built_in_profiles, word)))
        return g_steal_pointer(&word);
    else if (key_holds_rectangle(key, typed))
        return parse_rectangle(typed, error);
    else if (key->type == KEY_PROFILE && !*path_extension(typed))
        fail(error, FAULT_INPUT,
             "%s cannot be \"%s\"; choose srgb, p3 or cmyk, or name an .icc file", key->name,
             typed);
    else if (key->type == KEY_FILE && !(key->flags & KEY_LOOK) && format_look_loader(typed))
        fail(error, FAULT_INPUT, "%s cannot be a .%s file; to apply that, write look = %s",
             key->name, path_extension(typed), typed);
    else if (is_path)
        return g_strdup(typed);
    else if (!g_utf8_validate(typed, -1, NULL))
        fail(error, FAULT_INPUT, "the value of %s is not UTF-8", key->name);
    else if (key->type == KEY_PATTERNS)
        return parse_patterns(key, typed, error);
    else if (key->type == KEY_TEMPLATE)
        return parse_template(key, typed, error);
    else if (key->choices)
        return parse_choice(key, typed, word, error);
    else
        return parse_number(key, typed, error);
    return NULL;
}

gboolean key_names_file(const Key *key, const char *value)
{
    return g_strcmp0(value, key->unset) != 0 && !key_holds_rectangle(key, value) &&
           (key->type == KEY_FILE ||
            (key->type == KEY_PROFILE && !g_strv_contains(built_in_profiles, value)));
}
