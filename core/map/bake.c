#include "core/map/bake.h"

#include <math.h>

static gboolean all_finite(const BhlColours *colours)
{
    int wild = 0;

    for (int i = 0; i < colours->n; i++)
        wild |= !(fabsf(colours->c[0][i] + colours->c[1][i] + colours->c[2][i]) < 1e6f);
    return !wild;
}

void bhl_baking_evaluate(gconstpointer state, const BhlColours *colours)
{
    const BhlBaking *baking = state;
    BhlBlock blocks[2];
    const BhlColours linear = bhl_block_view(&blocks[0], colours->n),
                     lab = bhl_block_view(&blocks[1], colours->n);

    bhl_space_to_linear(baking->space, colours);
    bhl_colours_copy(&linear, colours);
    bhl_space_linear_to_lab(baking->space, colours);
    bhl_colours_copy(&lab, colours);
    baking->map->apply(baking->map, colours);
    if (!all_finite(colours))
        *baking->finite = FALSE;
    bhl_keep(baking->keep, &lab, colours);
    bhl_space_lab_to_linear(baking->space, colours);
    bhl_space_limit(baking->space, baking->keep->lightness, &linear, colours);
    bhl_space_from_linear(baking->space, colours);
}

BhlLook *bhl_bake(const BhlMap *map, const BhlKeep *keep, const BhlSpace *space)
{
    gboolean finite = TRUE;
    g_autoptr(BhlTable) table =
        bhl_table_bake(BHL_LOOK_SIZE, bhl_baking_evaluate, &(BhlBaking){map, keep, space, &finite});

    return finite ? bhl_look_new(space, g_steal_pointer(&table)) : NULL;
}
