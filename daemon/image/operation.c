#include "daemon/image/operation.h"

#include "daemon/base/files.h"
#include "daemon/base/options.h"
#include "daemon/codec/load.h"
#include "vips-op/bhl.h"

constexpr int MOST_KEPT = 8;

/* Examples, heroes and looks stay open between jobs, so that each is decoded once. */
static GHashTable *kept;

/* Names all the reusable inputs. They are kept as a set, because an example that was read through
 * one mask cannot be read again through another. */
static char *describe_reusable(GVariant *options)
{
    g_autofree const char **names = option_names(options);
    GString *text = g_string_new(NULL);

    for (const char **name = names; *name; name++) {
        const char *path = option_file(options, *name);
        Stamp stamp = {};
        if (!(vips_bhl_argument_flags(*name) & VIPS_BHL_ARGUMENT_REUSABLE))
            continue;
        if (path)
            stamp_path(path, &stamp);
        g_autofree char *stamped = stamp_text(&stamp);
        g_string_append_printf(text, "%s %s %s\n", *name, stamped,
                               path ? path : option_text(options, *name));
    }
    return g_string_free(text, FALSE);
}

static VipsImage *open_image(const char *name, GVariant *options, GError **error)
{
    const char *path = option_file(options, name);

    if (!path) {
        VipsImage *rectangle = vips_bhl_rectangle(option_text(options, name));
        if (!rectangle)
            fail_vips(error);
        return rectangle;
    }
    if (!(vips_bhl_argument_flags(name) & VIPS_BHL_ARGUMENT_REUSABLE))
        return load_picture(path, FALSE, error);

    g_autofree char *set = describe_reusable(options);
    g_autofree char *key = g_strconcat(name, " of ", set, NULL);
    VipsImage *image = g_hash_table_lookup(kept, key);
    if (!image && (image = load_picture(path, FALSE, error)))
        g_hash_table_insert(kept, g_steal_pointer(&key), image);
    return image ? g_object_ref(image) : NULL;
}

/* A profile's file must stay open until the build. */
static gboolean set_option(VipsOperation *operation, const char *name, GVariant *options,
                           Fd *profile, GError **error)
{
    const VipsBhlArgumentFlags flags = vips_bhl_argument_flags(name);
    const char *text = option_text(options, name);

    if (flags & (VIPS_BHL_ARGUMENT_PICTURE | VIPS_BHL_ARGUMENT_MASK | VIPS_BHL_ARGUMENT_LOOK)) {
        g_autoptr(VipsImage) image = open_image(name, options, error);
        if (image)
            g_object_set(operation, name, image, NULL);
        return image != NULL;
    }
    if (text)
        return !vips_object_set_argument_from_string(VIPS_OBJECT(operation), name, text) ||
               fail_vips(error);
    *profile = file_open(option_file(options, name), O_RDONLY, error);
    g_autofree char *path = pipeline_name_for(*profile);
    g_object_set(operation, name, path, NULL);
    return *profile >= 0;
}

static gboolean has_argument(VipsOperation *operation, const char *name)
{
    return g_object_class_find_property(G_OBJECT_GET_CLASS(operation), name) != NULL;
}

static void read_choice(VipsOperation *operation, Choice *choice)
{
    g_autofree char *chosen = NULL;

    if (has_argument(operation, "chosen"))
        g_object_get(operation, "chosen", &chosen, NULL);
    if (chosen)
        g_strlcpy(choice->intent, chosen, sizeof choice->intent);
    /* An operation that changes nothing reports nothing. */
    choice->confidence = 1;
    if (vips_object_argument_isset(VIPS_OBJECT(operation), "confidence"))
        g_object_get(operation, "confidence", &choice->confidence, "fit-time", &choice->fit_ms,
                     NULL);
}

/* Takes over operation. Arguments that are set already stay as they are. */
static VipsOperation *build(VipsOperation *operation, GVariant *options, Choice *choice,
                            GError **error)
{
    g_autofree const char **names = option_names(options);
    g_auto(Fd) profile = -1;
    gboolean good = TRUE;

    if (!kept)
        kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    if (g_hash_table_size(kept) >= MOST_KEPT)
        g_hash_table_remove_all(kept);
    for (const char **name = names; good && *name; name++)
        good = !has_argument(operation, *name) ||
               vips_object_argument_isset(VIPS_OBJECT(operation), *name) ||
               set_option(operation, *name, options, &profile, error);
    vips_error_clear();
    if (good && (!vips_object_build(VIPS_OBJECT(operation)) || fail_vips(error))) {
        if (choice)
            read_choice(operation, choice);
        return operation;
    }
    g_hash_table_remove_all(kept); /* they may have been read in part */
    operation_finish(operation, NULL);
    return NULL;
}

static VipsOperation *start(const char *nickname, VipsImage **sources, guint count)
{
    VipsOperation *operation = vips_operation_new(nickname);

    g_object_set(operation, has_argument(operation, "in") ? "in" : "source", sources[0], NULL);
    if (count > 1) {
        VipsArrayImage *further = vips_array_image_new(sources + 1, (int)count - 1);
        g_object_set(operation, "sources", further, NULL);
        vips_area_unref(VIPS_AREA(further));
    }
    return operation;
}

VipsOperation *operation_run(const char *nickname, VipsImage **sources, guint count,
                             GVariant *options, Choice *choice, GError **error)
{
    return build(start(nickname, sources, count), options, choice, error);
}

VipsImage *operation_finish(VipsOperation *operation, const char *output)
{
    VipsImage *image = NULL;

    if (!operation)
        return NULL;
    if (output)
        g_object_get(operation, output, &image, NULL);
    vips_object_unref_outputs(VIPS_OBJECT(operation));
    g_object_unref(operation);
    return image;
}

VipsImage *operation_recolour(VipsImage *source, GVariant *options, Choice *choice, GError **error)
{
    const Method *method = method_for(options);
    VipsOperation *operation = start(method->operation, &source, 1);

    /* At no strength the example is not read, and only the evening and the trims are left. */
    if (has_argument(operation, "example") && !option_file(options, "example"))
        g_object_set(operation, "example", source, "strength", 0.0, NULL);
    g_strlcpy(choice->intent, method->recorded, sizeof choice->intent);
    return operation_finish(build(operation, options, choice, error), "out");
}

void recolour_blame(const char *source, GVariant *options, GError **error)
{
    g_autofree const char **names = option_names(options);

    if (!error || !g_error_matches(*error, FAULT, FAULT_INPUT) ||
        (source && load_blame(source, error)))
        return;
    for (const char **name = names; *name; name++)
        if (option_file(options, *name) && load_blame(option_file(options, *name), error))
            return;
}
