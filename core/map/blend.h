/* A weighted mean of maps. */
#pragma once

#include "core/map/map.h"

typedef struct {
    BhlMap *map; /* NULL is the identity */
    float weight;
    float keep_lightness; /* from 0 to 1: how much of the map's change of lightness is undone */
    float chroma;         /* scales the map's a and b */
} BhlBlendPart;

typedef struct {
    BhlMap map;
    GArray *parts;
} BhlBlend;

BhlBlend *bhl_blend_new(void);
/* Takes over the part's map. The weights are to sum to 1. */
void bhl_blend_add(BhlBlend *blend, BhlBlendPart part);
