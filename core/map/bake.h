/* From a map of Lab to a table over an RGB space, by way of the controls and the gamut limit. */
#pragma once

#include "core/colour/look.h"
#include "core/map/keep.h"
#include "core/map/map.h"

enum {
    BHL_LOOK_SIZE = 36 /* a square number, so that a look is also a Hald image */
};

typedef struct {
    const BhlMap *map;
    const BhlKeep *keep;
    const BhlSpace *space;
    gboolean *finite; /* is cleared if the map gives anything else */
} BhlBaking;

/* A BhlColourFunction of a baking: what the table holds at these values of the space. */
void bhl_baking_evaluate(gconstpointer baking, const BhlColours *colours);
/* NULL if the map is not finite everywhere. */
BhlLook *bhl_bake(const BhlMap *map, const BhlKeep *keep, const BhlSpace *space);
