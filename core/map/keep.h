/* The photographer's controls, which hold parts of a colour map back. */
#pragma once

#include "core/base/colours.h"

/* Each from 0 to 1. */
typedef struct {
    float lightness, skin, white;
} BhlKeep;

/* mapped is what a map made of origin; both are Lab. */
void bhl_keep(const BhlKeep *keep, const BhlColours *origin, const BhlColours *mapped);
