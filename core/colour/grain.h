/* Keeps a change of colours from enlarging a picture's finest detail: noise and JPEG blocks. */
#pragma once

#include "core/colour/kernels.h"
#include "core/colour/recolour.h"

/* Recolours in into out. in reaches BHL_GRAIN_MARGIN pixels further on every side. */
void bhl_grain_recolour(const BhlRecolour *recolour, const BhlSpace *space, BhlDepth depth,
                        float amount, const BhlTile *in, const BhlTile *out);
