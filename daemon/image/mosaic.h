/* A sample of several frames in one picture, so that one look can be fitted to all of them. */
#pragma once

#include "daemon/base/pipeline.h"

/* Real pixels from all over a picture, upright, in a square of a fixed size. */
VipsImage *mosaic_tile(VipsImage *picture, GError **error);
/* A page with a tile of each frame, less those whose colour space is not the commonest. */
VipsImage *mosaic_of(const GPtrArray *frames, GError **error);
