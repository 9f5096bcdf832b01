/* A function from Lab to Lab. */
#pragma once

#include "core/base/colours.h"

/* The first member of each kind of map. */
typedef struct BhlMap BhlMap;
struct BhlMap {
    /* Changes up to BHL_BLOCK colours in place. */
    void (*apply)(const BhlMap *map, const BhlColours *colours);
    GDestroyNotify free;
    /* From 0 to 1: how far its results are measured ones, which the gamut limit must not soften. */
    float exact;
};

static inline void bhl_map_free(BhlMap *map)
{
    map->free(map);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlMap, bhl_map_free)

/* What a map makes of any number of colours, with their weights. NULL is the identity. */
static inline BhlColours *bhl_map_colours(const BhlMap *map, const BhlColours *colours)
{
    BhlColours *mapped = bhl_colours_dup(colours);

    for (int start = 0; map && start < mapped->n; start += BHL_BLOCK) {
        BhlColours part = bhl_colours_view(mapped, start, BHL_BLOCK);
        map->apply(map, &part);
    }
    return mapped;
}
