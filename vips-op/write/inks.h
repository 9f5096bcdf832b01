/* A change of a CMYK picture's colours as tables, so that Little-CMS sees no pixels. */
#pragma once

#include "vips-op/read/encoding.h"
#include "vips-op/write/filter.h"

constexpr int BHL_INKS_REACH = 2; /* pixels: the width of a letter's smoothed edge */

typedef struct BhlInks BhlInks;

/* encoding is CMYK, can be written, and outlives the result. filter goes by colour alone. */
BhlInks *bhl_inks_new(const BhlEncoding *encoding, const BhlFilter *filter);
void bhl_inks_free(BhlInks *inks);

/* Writes the colour bands of n pixels from (left, y). in also holds the picture's pixels that are
 * within BHL_INKS_REACH of them. */
void bhl_inks_map_row(const BhlInks *inks, VipsRegion *in, int left, int y, VipsPel *out, int n);
