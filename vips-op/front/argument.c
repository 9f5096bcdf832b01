#include "vips-op/front/argument.h"

#include "core/fit/intents.h"
#include "vips-op/common/failure.h"

#define CHECK_NUMBER(NAME, name, by_frame)                                                         \
    static_assert((int)BHL_INTENT_##NAME == (int)VIPS_BHL_INTENT_##NAME);
#define ENUM_VALUE(NAME, name, by_frame) {VIPS_BHL_INTENT_##NAME, "VIPS_BHL_INTENT_" #NAME, #name},
#define BY_FRAME(NAME, name, by_frame) [VIPS_BHL_INTENT_##NAME] = (by_frame),
#define LISTED(NAME, name, by_frame) ", " #name
BHL_INTENTS(CHECK_NUMBER)

gboolean vips_bhl_intent_is_by_frame(VipsBhlIntent intent)
{
    static const gboolean by_frame[VIPS_BHL_INTENT_LAST] = {BHL_INTENTS(BY_FRAME)};

    return (guint)intent < VIPS_BHL_INTENT_LAST && by_frame[intent];
}

GType vips_bhl_intent_get_type(void)
{
    static const GEnumValue values[] = {
        {VIPS_BHL_INTENT_AUTO, "VIPS_BHL_INTENT_AUTO", "auto"},
        BHL_INTENTS(ENUM_VALUE)
#if VIPS_MAJOR_VERSION == 8 && VIPS_MINOR_VERSION < 18
        /* These versions leave the last member out of their help. */
        {VIPS_BHL_INTENT_LAST, "VIPS_BHL_INTENT_LAST", "last"},
#endif
        {},
    };
    static gsize type;

    if (g_once_init_enter(&type))
        g_once_init_leave(&type, g_enum_register_static("VipsBhlIntent", values));
    return type;
}

static gboolean leave_unchanged([[maybe_unused]] GParamSpec *spec, [[maybe_unused]] GValue *value)
{
    return FALSE;
}

static void unchecked_class_init(gpointer class, [[maybe_unused]] gpointer data)
{
    G_PARAM_SPEC_CLASS(class)->value_validate = leave_unchanged;
#if GLIB_CHECK_VERSION(2, 74, 0)
    G_PARAM_SPEC_CLASS(class)->value_is_valid = NULL;
#endif
}

/* GObject answers a value out of range with a warning, and keeps the default. This subtype shows
 * its true range to help and bindings, but lets every value through to argument_prepare(). */
static gpointer unchecked_spec(GType parent, const Argument *argument)
{
    g_autofree char *name = g_strconcat("BhlUnchecked", g_type_name(parent), NULL);
    GType type = g_type_from_name(name);

    if (!type) {
        GTypeQuery query;
        g_type_query(parent, &query);
        type = g_type_register_static_simple(parent, name, query.class_size, unchecked_class_init,
                                             query.instance_size, NULL, 0);
    }
    return g_param_spec_internal(type, argument->name, argument->name, argument->help,
                                 G_PARAM_READWRITE);
}

static GParamSpec *new_spec(const Argument *a)
{
    switch (a->type) {
    case ARGUMENT_DOUBLE: {
        GParamSpecDouble *real = unchecked_spec(G_TYPE_PARAM_DOUBLE, a);
        real->minimum = a->minimum;
        real->maximum = a->maximum;
        real->default_value = a->initial;
        return G_PARAM_SPEC(real);
    }
    case ARGUMENT_INT: {
        GParamSpecInt *whole = unchecked_spec(G_TYPE_PARAM_INT, a);
        whole->minimum = (int)a->minimum;
        whole->maximum = (int)a->maximum;
        whole->default_value = (int)a->initial;
        return G_PARAM_SPEC(whole);
    }
    case ARGUMENT_FLAG:
        return g_param_spec_boolean(a->name, a->name, a->help, FALSE, G_PARAM_READWRITE);
    case ARGUMENT_STRING:
        return g_param_spec_string(a->name, a->name, a->help, NULL, G_PARAM_READWRITE);
    case ARGUMENT_LINE:
        return g_param_spec_boxed(a->name, a->name, a->help, VIPS_TYPE_REF_STRING,
                                  G_PARAM_READWRITE);
    case ARGUMENT_IMAGES:
        return g_param_spec_boxed(a->name, a->name, a->help, VIPS_TYPE_ARRAY_IMAGE,
                                  G_PARAM_READWRITE);
    case ARGUMENT_INTS:
        return g_param_spec_boxed(a->name, a->name, a->help, VIPS_TYPE_ARRAY_INT,
                                  G_PARAM_READWRITE);
    case ARGUMENT_INTENT: {
        GParamSpecEnum *choice = unchecked_spec(G_TYPE_PARAM_ENUM, a);
        G_PARAM_SPEC(choice)->value_type = vips_bhl_intent_get_type();
        choice->enum_class = g_type_class_ref(vips_bhl_intent_get_type());
        choice->default_value = VIPS_BHL_INTENT_AUTO;
        return G_PARAM_SPEC(choice);
    }
    default:
        return g_param_spec_object(a->name, a->name, a->help, VIPS_TYPE_IMAGE, G_PARAM_READWRITE);
    }
}

void argument_declare(VipsObjectClass *class, const Argument *argument, int priority)
{
    GParamSpec *spec = new_spec(argument);

    g_object_class_install_property(G_OBJECT_CLASS(class), vips_argument_get_id(), spec);
    vips_object_class_install_argument(class, spec, argument->flags, priority, argument->offset);
}

void argument_set_initial(BhlOperation *operation, const Argument *argument)
{
    if (argument->type == ARGUMENT_DOUBLE)
        G_STRUCT_MEMBER(double, operation, argument->offset) = argument->initial;
    else if (argument->type == ARGUMENT_INT)
        G_STRUCT_MEMBER(int, operation, argument->offset) = (int)argument->initial;
}

static gboolean set_mask(BhlOperation *operation, const Argument *argument, GError **error)
{
    const char *text = G_STRUCT_MEMBER(char *, operation, argument->offset);

    if (!text)
        return TRUE;
    if (vips_object_argument_isset(VIPS_OBJECT(operation), argument->mask))
        return bhl_refuse(error, "give %s or %s, not both", argument->mask, argument->name);
    g_autoptr(VipsImage) mask = vips_bhl_rectangle(text);
    if (!mask)
        return bhl_vips_failed(error) || bhl_blame(argument->name, error);
    g_object_set(operation, argument->mask, mask, NULL);
    return TRUE;
}

gboolean argument_prepare(BhlOperation *operation, const Argument *argument, GError **error)
{
    if (!(argument->flags & VIPS_ARGUMENT_INPUT))
        return TRUE;
    if (argument->mask)
        return set_mask(operation, argument, error);
    if (argument->type == ARGUMENT_INTENT && (guint)operation->intent >= VIPS_BHL_INTENT_LAST) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                    "intent must be one of auto" BHL_INTENTS(LISTED));
        return FALSE;
    }
    if (argument->type != ARGUMENT_DOUBLE && argument->type != ARGUMENT_INT)
        return TRUE;

    double value = argument->type == ARGUMENT_DOUBLE
                       ? G_STRUCT_MEMBER(double, operation, argument->offset)
                       : G_STRUCT_MEMBER(int, operation, argument->offset);
    if (value >= argument->minimum && value <= argument->maximum)
        return TRUE;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s must be from %g to %g, not %g",
                argument->name, argument->minimum, argument->maximum, value);
    return FALSE;
}
