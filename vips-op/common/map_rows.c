#include "vips-op/common/map_rows.h"

typedef struct {
    BhlMapRow *map;
    gconstpointer state;
} Step;

static int generate(VipsRegion *out, void *sequence, [[maybe_unused]] void *image, void *data,
                    [[maybe_unused]] gboolean *stop)
{
    VipsRegion *in = sequence;
    const Step *step = data;
    const VipsRect *area = &out->valid;

    if (vips_region_prepare(in, area))
        return -1;
    for (int y = area->top; y < VIPS_RECT_BOTTOM(area); y++)
        step->map(step->state, VIPS_REGION_ADDR(in, area->left, y),
                  VIPS_REGION_ADDR(out, area->left, y), area->width * out->im->Bands);
    return 0;
}

VipsImage *bhl_map_rows(VipsImage *in, VipsBandFormat format, BhlMapRow *map, gpointer state)
{
    g_autoptr(VipsImage) out = vips_image_new();
    Step *step = VIPS_NEW(out, Step);

    *step = (Step){map, state};
    g_object_set_data_full(G_OBJECT(out), "bhl-state", state, g_free);
    g_object_set_data_full(G_OBJECT(out), "bhl-mapped", g_object_ref(in), g_object_unref);
    if (vips_image_pipelinev(out, VIPS_DEMAND_STYLE_FATSTRIP, in, NULL))
        return NULL;
    out->BandFmt = format;
    return vips_image_generate(out, vips_start_one, generate, vips_stop_one, in, step)
               ? NULL
               : g_steal_pointer(&out);
}
