/* The change of light between frames with nothing in common but their materials, such as two parts
 * of one scene. It goes by their palettes, with little regard to proportions. */
#pragma once

#include "core/analysis/palette.h"
#include "core/map/light.h"

typedef struct {
    BhlLight light;   /* cut to the share that the palettes bear out */
    float same_scene; /* from 0 to 1: the evidence that a usual light makes one palette the other */
} BhlPaletteLight;

/* With if_near, palettes that are too far apart to be of one scene get no fit, and no change. */
BhlPaletteLight bhl_palette_light(const BhlCells *source, const BhlCells *example, gboolean if_near,
                                  int steps);
