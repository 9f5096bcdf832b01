#include "core/map/blend.h"

static void blend_apply(const BhlMap *map, const BhlColours *colours)
{
    const GArray *parts = ((const BhlBlend *)map)->parts;
    const int n = colours->n;
    BhlBlock block, sum = {};
    const BhlColours mapped = bhl_block_view(&block, n), total = bhl_block_view(&sum, n);

    for (guint p = 0; p < parts->len; p++) {
        const BhlBlendPart part = g_array_index(parts, BhlBlendPart, p);
        bhl_colours_copy(&mapped, colours);
        if (part.map)
            part.map->apply(part.map, &mapped);
#pragma omp simd
        for (int i = 0; i < n; i++) {
            sum.c[0][i] += part.weight * (block.c[0][i] +
                                          part.keep_lightness * (colours->c[0][i] - block.c[0][i]));
            sum.c[1][i] += part.weight * part.chroma * block.c[1][i];
            sum.c[2][i] += part.weight * part.chroma * block.c[2][i];
        }
    }
    bhl_colours_copy(colours, &total);
}

static void part_clear(gpointer part)
{
    g_clear_pointer(&((BhlBlendPart *)part)->map, bhl_map_free);
}

static void blend_free(gpointer blend)
{
    g_array_unref(((BhlBlend *)blend)->parts);
    g_free(blend);
}

BhlBlend *bhl_blend_new(void)
{
    BhlBlend *blend = g_new(BhlBlend, 1);

    *blend = (BhlBlend){{blend_apply, blend_free}, g_array_new(FALSE, FALSE, sizeof(BhlBlendPart))};
    g_array_set_clear_func(blend->parts, part_clear);
    return blend;
}

void bhl_blend_add(BhlBlend *blend, BhlBlendPart part)
{
    if (part.map)
        blend->map.exact += part.weight * part.map->exact;
    if (part.weight > 0)
        g_array_append_val(blend->parts, part);
    else
        part_clear(&part);
}
