#include "daemon/image/operation.h"

#include "daemon/base/files.h"
#include "daemon/base/options.h"
#include "daemon/codec/load.h"

enum {
    MOST_KEPT = 8
};

/* Examples and looks stay open between jobs, so that each is decoded once. */
static GHashTable *kept; /* by path and stamp */

static void recolour_forget(void)
{
    g_clear_pointer(&kept, g_hash_table_unref);
}

/* An example that bhl_transfer has read keeps its samples; a look is kept as pixels. */
static VipsImage *load_and_keep(const char *name, const char *path, GError **error)
{
    Stamp stamp;

    stamp_path(path, &stamp);
    g_autofree char *stamped = stamp_text(&stamp);
    g_autofree char *key = g_strdup_printf("%s %s %s", name, stamped, path);
    VipsImage *image = kept ? g_hash_table_lookup(kept, key) : NULL;
    if (image)
        return g_object_ref(image);

    g_autoptr(VipsImage) loaded = load_picture(path, FALSE, error);
    if (!loaded)
        return NULL;
    image = g_str_equal(name, "look") ? vips_image_copy_memory(loaded) : g_object_ref(loaded);
    if (!image) {
        fail_vips(error);
        return NULL;
    }
    if (kept && g_hash_table_size(kept) >= MOST_KEPT)
        recolour_forget();
    if (!kept)
        kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    g_hash_table_insert(kept, g_steal_pointer(&key), g_object_ref(image));
    return image;
}

static gboolean can_keep(VipsOperation *operation, const char *name, GVariant *options)
{
    const char *nickname = VIPS_OBJECT_GET_CLASS(operation)->nickname;

    if (!g_str_has_prefix(name, "example") || g_str_has_suffix(name, "mask"))
        return g_str_equal(name, "look");
    return g_str_has_prefix(nickname, "bhl_") && !option_file(options, "example-mask");
}

/* An argument that is a string names a profile, which must stay open until the build. */
static gboolean set_file(VipsOperation *operation, const GParamSpec *spec, GVariant *options,
                         Fd *profile, GError **error)
{
    const char *path = option_file(options, spec->name);

    if (spec->value_type == G_TYPE_STRING) {
        *profile = file_open(path, O_RDONLY, error);
        g_autofree char *name = pipeline_name_for(*profile);
        g_object_set(operation, spec->name, name, NULL);
        return *profile >= 0;
    }
    g_autoptr(VipsImage) image = can_keep(operation, spec->name, options)
                                     ? load_and_keep(spec->name, path, error)
                                     : load_picture(path, FALSE, error);
    if (image)
        g_object_set(operation, spec->name, image, NULL);
    return image != NULL;
}

static gboolean set_options(VipsOperation *operation, GVariant *options, Fd *profile,
                            GError **error)
{
    g_autofree const char **names = option_names(options);
    VipsObject *object = VIPS_OBJECT(operation);

    for (const char **name = names; *name; name++) {
        const GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(operation), *name);
        const char *text = option_text(options, *name);
        if (!spec || vips_object_argument_isset(object, *name))
            continue;
        if (text ? vips_object_set_argument_from_string(object, *name, text) && !fail_vips(error)
                 : !set_file(operation, spec, options, profile, error))
            return FALSE;
    }
    return TRUE;
}

const char *recolour_operation(GVariant *options)
{
    return option_file(options, "look")          ? "bhl_apply"
           : option_is(options, "method", "edm") ? "edm_transfer"
                                                 : "bhl_transfer";
}

VipsImage *recolour(const char *nickname, GVariant *options, const Given *given, Choice *choice,
                    GError **error)
{
    g_autoptr(VipsOperation) operation = vips_operation_new(nickname);
    g_auto(Fd) profile = -1;

    if (!operation) {
        fail_vips(error);
        return NULL;
    }
    g_object_set(operation, g_str_equal(nickname, "bhl_apply") ? "in" : "source", given->source,
                 NULL);
    if (given->source_mask)
        g_object_set(operation, "source-mask", given->source_mask, NULL);
    VipsImage *result =
        set_options(operation, options, &profile, error)
            ? pipeline_build(operation, g_str_equal(nickname, "bhl_fit") ? "look" : "out", error)
            : NULL;
    if (!result) {
        recolour_forget(); /* they may have been read in part */
        return NULL;
    }
    g_autofree char *chosen = NULL;
    if (g_object_class_find_property(G_OBJECT_GET_CLASS(operation), "chosen"))
        g_object_get(operation, "chosen", &chosen, "confidence", &choice->confidence, "fit-time",
                     &choice->fit_ms, NULL);
    if (chosen)
        g_strlcpy(choice->intent, chosen, sizeof choice->intent);
    return result;
}

void recolour_blame(const char *source, GVariant *options, GError **error)
{
    g_autofree const char **names = option_names(options);

    if (!error || !g_error_matches(*error, FAULT, FAULT_INPUT) || load_blame(source, error))
        return;
    for (const char **name = names; *name; name++)
        if (option_file(options, *name) && load_blame(option_file(options, *name), error))
            return;
}
