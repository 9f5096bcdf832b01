/* The one test of whether an image holds a look-up table or a picture. */
#pragma once

#include "vips-op/common/libvips.h"

typedef enum {
    BHL_LAYOUT_PICTURE,
    BHL_LAYOUT_EITHER, /* flat or noise: it is what its user says that it is */
    BHL_LAYOUT_HALD,
    BHL_LAYOUT_SLICES, /* a square for each blue, in tiles or in a strip, as games keep tables */
} BhlLayout;

/* The level of a Hald image of this size, or 0. A table of n^2 nodes a side has level n. */
int bhl_hald_level(const VipsImage *image);
/* Whether its size and format allow anything but a picture. Reads no pixels. */
gboolean bhl_layout_is_possible(const VipsImage *image);
/* Its pixels must be in memory. */
BhlLayout bhl_layout_of(const VipsImage *image);
