/* From a map of Lab to a table over an RGB space, by way of the controls and the gamut limit. */
#pragma once

#include "core/colour/look.h"
#include "core/map/keep.h"
#include "core/map/map.h"

constexpr int BHL_LOOK_SIZE = 36; /* a square number, so that a look is also a Hald image */

/* These return NULL if a map is not finite everywhere. size is the table's nodes on a side. */
BhlLook *bhl_bake_at(int size, const BhlMap *map, const BhlKeep *keep, const BhlSpace *space);

static inline BhlLook *bhl_bake(const BhlMap *map, const BhlKeep *keep, const BhlSpace *space)
{
    return bhl_bake_at(BHL_LOOK_SIZE, map, keep, space);
}

/* A look with what comes before and after it. The maps may be NULL. */
typedef struct {
    const BhlMap *before;
    const BhlLook *look;
    float strength; /* of the look alone */
    const BhlMap *after;
} BhlChain;

/* The whole chain as one table, in the space of its look. */
BhlLook *bhl_bake_chain(const BhlChain *chain);
