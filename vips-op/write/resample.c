#include "vips-op/write/resample.h"

#include "core/colour/recolour.h"
#include "vips-op/common/failure.h"
#include "vips-op/read/profile.h"
#include "vips-op/write/stored_look.h"

BHL_EXPORT BhlResample bhl_look_resample;

gboolean bhl_export_check_size(const BhlExport *how, GError **error)
{
    return !how->size || (how->size >= 2 && how->size <= BHL_MOST_EXPORTED_SIZE) ||
           bhl_refuse(error, "size must be from 2 to %d, such as 17, 33 or 65, not %d",
                      BHL_MOST_EXPORTED_SIZE, how->size);
}

/* Each node gets what bhl_apply gives a 16-bit pixel of its colour. */
static void recolour_nodes(gconstpointer recolour, const BhlColours *colours)
{
    guint16 before[3 * BHL_BLOCK], after[3 * BHL_BLOCK];

    bhl_colour_kernels()->pack(BHL_DEPTH_16, colours, before);
    bhl_recolour_row(recolour, before, after, colours->n);
    bhl_colour_kernels()->unpack(BHL_DEPTH_16, after, colours);
}

BhlLook *bhl_export_look(VipsImage *image, const BhlExport *how, GBytes **profile, GError **error)
{
    g_autoptr(BhlLook) look =
        bhl_export_check_size(how, error) ? bhl_look_from_image(image, NULL, profile, error) : NULL;
    BhlSpace space;

    if (!look)
        return NULL;
    if (how->space)
        g_clear_pointer(profile, g_bytes_unref);
    if ((how->space && g_ascii_strcasecmp(how->space, "srgb") != 0 &&
         !(*profile = bhl_profile_load(how->space, error))) ||
        !bhl_profile_to_look_space(*profile, &space, error)) {
        bhl_blame("space", error);
        return NULL;
    }
    const gboolean fits = bhl_look_is_plain(look) && bhl_space_equal(&space, &look->space) &&
                          look->table->size <= BHL_MOST_EXPORTED_SIZE;
    const int size = how->size ? how->size : fits ? look->table->size : BHL_TABLE8_MAX_SIZE;
    g_autoptr(BhlRecolour) recolour =
        bhl_recolour_new(g_steal_pointer(&look), 1, &space, BHL_DEPTH_16);
    return bhl_look_new(&space, bhl_table_bake(size, recolour_nodes, recolour));
}

VipsImage *bhl_look_resample(VipsImage *image, const BhlExport *how, GError **error)
{
    g_autoptr(GBytes) profile = NULL;
    g_autoptr(BhlLook) look = bhl_export_look(image, how, &profile, error);

    return look ? bhl_look_to_image(look, 1, profile, error) : NULL;
}
