#include "daemon/sidecar/keys.h"

#include "daemon/base/text.h"
#include "daemon/codec/formats.h"
#include "daemon/image/method.h"
#include "vips-op/bhl.h"
#include "vips-op/common/libvips.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *format_names[16], *method_names[8];
static const char *const *const yes_or_no = LIST("yes", "no");
static const char *const *const stops = LIST("stop", "stops", "ev");

static const Key own_keys[] = {
    {"version", "Version of the sidecar format", KEY_OF_PLAN, KEY_WHOLE, 1, 1},
    {"source", "Picture to recolour", KEY_OF_PLAN, KEY_FILE, .flags = KEY_IS_SOURCE},
    {"skip", "Leave the picture out", KEY_OF_PLAN, KEY_SWITCH, .choices = yes_or_no, .unset = "no"},
    {"ignore", "Names to leave out", KEY_OF_PLAN, KEY_PATTERNS, .unset = "none"},
    {"example", "Picture with the wanted colours", KEY_OF_OPERATION, KEY_FILE, .unset = "none",
     .flags = KEY_SUFFICES | KEY_OPERAND | KEY_BEARS_ON_INTENT | KEY_SHAPES_LOOK},
    {"method", "How to transfer colour", KEY_OF_JOB, KEY_CHOICE, .choices = method_names},
    {"fit", "How often to fit a series", KEY_OF_SHOOT, KEY_CHOICE,
     .choices = LIST("auto", "once", "each")},
    {"fit-on", "Frame to fit a series' look on", KEY_OF_SHOOT, KEY_FILE, .unset = "none",
     .flags = KEY_IS_FIT_FRAME},
    {"refit", "Raise it to have a shoot decided anew", KEY_OF_SHOOT, KEY_WHOLE, 0, 1e6,
     .flags = KEY_OF_FOLDERS},
    {"name", "Name of the file, as in " KEY_PLACEHOLDER "_web", KEY_OF_OUTPUT, KEY_TEMPLATE,
     .unset = "same"},
    {"format", "File format", KEY_OF_OUTPUT, KEY_CHOICE, .choices = format_names, .unset = "same"},
    {"depth", "Bits in each channel", KEY_OF_OUTPUT, KEY_CHOICE, .choices = LIST("8", "16"),
     .unset = "same"},
    {"size", "Most pixels on the long side", KEY_OF_OUTPUT, KEY_WHOLE, 16, 1e6, .units = LIST("px"),
     .unset = "same"},
    {"quality", "Quality of a lossy format", KEY_OF_OUTPUT, KEY_WHOLE, 1, 100, .units = LIST("%")},
    {"compression", "Lossless compression of a TIFF", KEY_OF_OUTPUT, KEY_CHOICE,
     .choices = LIST("none", "lzw", "zip")},
    {"profile", "Convert to srgb, p3, cmyk or an ICC file", KEY_OF_OUTPUT, KEY_PROFILE,
     .unset = "same"},
    {"metadata", "Metadata to keep", KEY_OF_OUTPUT, KEY_CHOICE,
     .choices = LIST("all", "no-location", "none")},
};

/* What the operations say of an argument, and what follows from it for a key. */
static const struct {
    VipsBhlArgumentFlags argument;
    KeyFlags key;
} flag_pairs[] = {
    {VIPS_BHL_ARGUMENT_MASK, KEY_MASK},
    {VIPS_BHL_ARGUMENT_LOOK, KEY_LOOK | KEY_SUFFICES | KEY_OPERAND},
    {VIPS_BHL_ARGUMENT_TRIM, KEY_TRIM | KEY_SUFFICES},
    {VIPS_BHL_ARGUMENT_PICTURE | VIPS_BHL_ARGUMENT_BY_FRAME, KEY_SUFFICES}, /* a hero to match */
    {VIPS_BHL_ARGUMENT_BEARS_ON_INTENT, KEY_BEARS_ON_INTENT},
    {VIPS_BHL_ARGUMENT_SHAPES_LOOK, KEY_SHAPES_LOOK},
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
    const VipsBhlArgumentFlags flags = vips_bhl_argument_flags(spec->name);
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
    else if (G_IS_PARAM_SPEC_BOOLEAN(spec)) {
        key.type = KEY_SWITCH;
        key.choices = yes_or_no;
    } else {
        key.type = flags & VIPS_BHL_ARGUMENT_PROFILE ? KEY_PROFILE : KEY_FILE;
        key.unset = "none";
    }
    for (gsize i = 0; i < G_N_ELEMENTS(flag_pairs); i++)
        if ((flags & flag_pairs[i].argument) == flag_pairs[i].argument)
            key.flags |= flag_pairs[i].key;
    if (key.flags & KEY_TRIM)
        key.units = stops;
    return key;
}

static void *add_argument([[maybe_unused]] VipsObjectClass *class, GParamSpec *spec,
                          VipsArgumentClass *argument, void *data, void *)
{
    GArray *keys = data;

    if (argument->flags & VIPS_ARGUMENT_INPUT &&
        !(vips_bhl_argument_flags(spec->name) & VIPS_BHL_ARGUMENT_NO_SETTING) &&
        g_type_is_a(spec->owner_type, VIPS_TYPE_OPERATION) &&
        !find_in((Key *)keys->data, spec->name)) {
        const Key key = key_from_spec(spec);
        g_array_append_val(keys, key);
    }
    return NULL;
}

const Key *keys_all(void)
{
    static GArray *keys;

    if (!keys) {
        const char **name = format_names, **method_name = method_names;
        for (const Format *format = formats; format->name; format++)
            if (format->saver)
                *name++ = format->name;
        keys = g_array_new(TRUE, TRUE, sizeof(Key));
        g_array_append_vals(keys, own_keys, G_N_ELEMENTS(own_keys));
        for (const Method *method = methods; method->operation; method++) {
            gpointer class = (gpointer)vips_class_find("VipsOperation", method->operation);
            if (class)
                vips_argument_class_map(class, add_argument, keys, NULL);
            if (method->name)
                *method_name++ = method->name;
        }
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
        const char *meant = text_nearest(plain, (const char *const *)names->pdata);
        if (meant)
            fail(error, FAULT_INPUT, "unknown key \"%s\"; did you mean \"%s\"?", name, meant);
        else
            fail(error, FAULT_INPUT, "unknown key \"%s\"; man bhl-sidecar lists the keys", name);
    }
    return found;
}

gboolean key_has(const char *name, KeyFlags flag)
{
    const Key *key = find_in(keys_all(), name);

    return key && key->flags & flag;
}

gboolean key_intent_is_by_frame(const char *intent)
{
    g_autoptr(GEnumClass) class = g_type_class_ref(vips_bhl_intent_get_type());
    const GEnumValue *value = intent ? g_enum_get_value_by_nick(class, intent) : NULL;

    return value && vips_bhl_intent_is_by_frame(value->value);
}
