#include "daemon/sidecar/keys.h"

#include "daemon/base/text.h"
#include "daemon/codec/formats.h"
#include "vips-op/common/libvips.h"

#include <math.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *format_names[16];
static const char *const *const yes_or_no = LIST("yes", "no");
static const char *const *const built_in_profiles = LIST("srgb", "p3", "cmyk");
static const char *const *const operations = LIST("bhl_transfer", "bhl_apply", "edm_transfer");

static const Key own_keys[] = {
    {"version", "Version of the sidecar format", KEY_OF_JOB, KEY_WHOLE, 1, 1},
    {"source", "Picture to recolour", KEY_OF_JOB, KEY_FILE},
    {"method", "How to transfer colour", KEY_OF_JOB, KEY_CHOICE, .choices = LIST("bhl", "edm")},
    {"fit", "How often to fit", KEY_OF_JOB, KEY_CHOICE, .choices = LIST("auto", "once", "each")},
    {"fit-on", "Frame to fit the shoot's look on", KEY_OF_JOB, KEY_FILE, .unset = "none"},
    {"format", "File format", KEY_OF_OUTPUT, KEY_CHOICE, .choices = format_names, .unset = "same"},
    {"depth", "Bits in each channel", KEY_OF_OUTPUT, KEY_CHOICE, .choices = LIST("8", "16"),
     .unset = "same"},
    {"size", "Most pixels on the long side", KEY_OF_OUTPUT, KEY_WHOLE, 16, 1e6, .unset = "same"},
    {"quality", "Quality of a lossy format", KEY_OF_OUTPUT, KEY_WHOLE, 1, 100},
    {"profile", "Convert to srgb, p3, cmyk or an ICC file", KEY_OF_OUTPUT, KEY_PROFILE,
     .unset = "same"},
    {"metadata", "Metadata to keep", KEY_OF_OUTPUT, KEY_CHOICE,
     .choices = LIST("all", "no-location", "none")},
};

static const char *const synonyms[][2] = {
    {"jpg", "jpeg"}, {"tif", "tiff"}, {"heif", "heic"}, {"true", "yes"},
    {"on", "yes"},   {"false", "no"}, {"off", "no"},    {"keep", "all"},
};

static const Key *find_in(const Key *keys, const char *name)
{
    while (keys->name && !g_str_equal(keys->name, name))
        keys++;
    return keys->name ? keys : NULL;
}

static const char *const *enum_choices(const GEnumClass *class)
{
    const char **choices = g_new0(const char *, class->n_values + 1);

    for (guint i = 0; i < class->n_values && !g_str_equal(class->values[i].value_nick, "last"); i++)
        choices[i] = class->values[i].value_nick;
    return choices;
}

static Key key_from_spec(GParamSpec *spec)
{
    Key key = {spec->name, g_param_spec_get_blurb(spec), KEY_OF_OPERATION, KEY_CHOICE};

    if (G_IS_PARAM_SPEC_DOUBLE(spec)) {
        key.type = KEY_NUMBER;
        key.minimum = G_PARAM_SPEC_DOUBLE(spec)->minimum;
        key.maximum = G_PARAM_SPEC_DOUBLE(spec)->maximum;
    } else if (G_IS_PARAM_SPEC_INT(spec)) {
        key.type = KEY_WHOLE;
        key.minimum = G_PARAM_SPEC_INT(spec)->minimum;
        key.maximum = G_PARAM_SPEC_INT(spec)->maximum;
    } else if (G_IS_PARAM_SPEC_ENUM(spec))
        key.choices = enum_choices(G_PARAM_SPEC_ENUM(spec)->enum_class);
    else if (G_IS_PARAM_SPEC_BOOLEAN(spec))
        key.choices = yes_or_no;
    else {
        /* An operation may open what a string names, so that is confined like any file. */
        key.type = G_IS_PARAM_SPEC_STRING(spec) ? KEY_PROFILE : KEY_FILE;
        key.unset = "none";
    }
    return key;
}

static void *add_argument(G_GNUC_UNUSED VipsObjectClass *class, GParamSpec *spec,
                          VipsArgumentClass *argument, void *data, G_GNUC_UNUSED void *unused)
{
    GArray *keys = data;

    /* We set these ourselves. */
    if (argument->flags & VIPS_ARGUMENT_INPUT &&
        !g_strv_contains(LIST("in", "stream"), spec->name) &&
        g_type_is_a(spec->owner_type, VIPS_TYPE_OPERATION) &&
        !find_in((Key *)keys->data, spec->name)) {
        const Key key = key_from_spec(spec);
        g_array_append_val(keys, key);
    }
    return NULL;
}

static gpointer operation_class(const char *nickname)
{
    return (gpointer)vips_class_find("VipsOperation", nickname);
}

const Key *keys_all(void)
{
    static GArray *keys;

    if (!keys) {
        const char **name = format_names;
        for (const Format *format = formats; format->name; format++)
            if (format->saver)
                *name++ = format->name;
        keys = g_array_new(TRUE, TRUE, sizeof(Key));
        g_array_append_vals(keys, own_keys, G_N_ELEMENTS(own_keys));
        for (const char *const *nickname = operations; *nickname; nickname++)
            if (operation_class(*nickname))
                vips_argument_class_map(operation_class(*nickname), add_argument, keys, NULL);
    }
    return (Key *)keys->data;
}

const Key *key_find(const char *name, GError **error)
{
    g_autofree char *plain = g_strdelimit(g_ascii_strdown(name, -1), "_ ", '-');
    const Key *found = find_in(keys_all(), plain);

    if (!found) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (const Key *key = keys_all(); key->name; key++)
            g_ptr_array_add(names, (gpointer)key->name);
        g_ptr_array_add(names, NULL);
        fail(error, FAULT_INPUT, "unknown key \"%s\"; did you mean \"%s\"?", name,
             text_nearest(plain, (const char *const *)names->pdata));
    }
    return found;
}

gboolean key_is_argument_of(const char *name, const char *operation)
{
    return operation_class(operation) &&
           g_object_class_find_property(operation_class(operation), name);
}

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
    if (g_str_equal(unit, "%"))
        return key->type == KEY_NUMBER ? 0.01 : key->maximum == 100 ? 1 : NAN;
    return !*unit || (!g_ascii_strcasecmp(unit, "px") && g_str_equal(key->name, "size")) ? 1 : NAN;
}

static char *parse_number(const Key *key, const char *typed, GError **error)
{
    const gsize length = strspn(typed, "+-0123456789.,");
    g_autofree char *digits = g_strdelimit(g_strndup(typed, length), ",", '.');
    const char *unit = typed + length, *point = strchr(digits, '.');
    char *end = NULL, canonical[G_ASCII_DTOSTR_BUF_SIZE];

    while (g_unichar_isspace(g_utf8_get_char(unit)))
        unit = g_utf8_next_char(unit);
    const double value = g_ascii_strtod(digits, &end) * unit_scale(key, unit);
    if (!length || *end || isnan(value))
        fail(error, FAULT_INPUT, "%s must be a number, not \"%s\"", key->name, typed);
    else if (point && strlen(point) == 4 && value >= 1 && value * 1000 <= key->maximum)
        fail(error, FAULT_INPUT, "%s = %s can be read in two ways; write %g or %g", key->name,
             typed, value * 1000, value);
    else if (key->maximum == 1 && key->type == KEY_NUMBER && value > 2 && value <= 100)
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

char *key_parse(const Key *key, const char *typed, GError **error)
{
    g_autofree char *word = g_strdelimit(g_ascii_strdown(typed, -1), "_ ", '-');
    const gboolean is_path = key->type == KEY_FILE || key->type == KEY_PROFILE;

    if (!*typed)
        fail(error, FAULT_INPUT, "%s has no value; give one or remove the line", key->name);
    else if (!g_strcmp0(word, key->unset) ||
             (key->type == KEY_PROFILE && g_strv_contains(built_in_profiles, word)))
        return g_steal_pointer(&word);
    else if (key->type == KEY_PROFILE && !*path_extension(typed))
        fail(error, FAULT_INPUT,
             "%s cannot be \"%s\"; choose srgb, p3 or cmyk, or name an .icc file", key->name,
             typed);
    else if (is_path && format_is_cube(typed) && !g_str_equal(key->name, "look"))
        fail(error, FAULT_INPUT, "%s cannot be a .cube file; to apply that, write look = %s",
             key->name, typed);
    else if (is_path)
        return g_strdup(typed);
    else if (!g_utf8_validate(typed, -1, NULL))
        fail(error, FAULT_INPUT, "the value of %s is not UTF-8", key->name);
    else
        return key->type == KEY_CHOICE ? parse_choice(key, typed, word, error)
                                       : parse_number(key, typed, error);
    return NULL;
}

gboolean key_names_file(const Key *key, const char *value)
{
    return g_strcmp0(value, key->unset) != 0 &&
           (key->type == KEY_FILE ||
            (key->type == KEY_PROFILE && !g_strv_contains(built_in_profiles, value)));
}
