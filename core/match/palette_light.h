/* The change of light between frames with nothing in common but their materials, such as two parts
 * of one scene. It goes by their palettes, with little regard to proportions. */
#pragma once

#include "core/analysis/palette.h"
#include "core/map/light.h"

/* No change, if the fit fails. It is cut to the share that the palettes then bear out. */
BhlLight bhl_palette_light(const BhlCells *source, const BhlCells *example, int steps);
