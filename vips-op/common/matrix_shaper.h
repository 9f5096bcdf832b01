/* The relative colorimetric conversion between two RGB profiles that are curves and a matrix, with
 * the rounding to 8 bits in the same step. Little-CMS takes several times as long from 16 bits. */
#pragma once

#include "vips-op/common/libvips.h"

/* in has 8 or 16 bits in the profile from. The result is in the profile to, which it does not
 * declare. Returns NULL where the picture or a profile is of another kind. */
VipsImage *bhl_matrix_shaper_convert(VipsImage *in, GBytes *from, GBytes *to);
