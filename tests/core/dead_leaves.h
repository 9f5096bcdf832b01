/* Pictures of overlapping shaded discs, whose edges and scales are much like a photograph's. */
#pragma once

#include "core/analysis/samples.h"

/* A window on the seed's scene, which is 1 wide and 1 high. A negative width mirrors it. */
BhlSamples *leaves(guint32 seed, float left, float top, float width);
