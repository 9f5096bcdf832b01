/* Masks: white selects, grey weighs. They are painted on one page of a picture as displayed. */
#pragma once

#include "vips-op/operation.h"

/* Reads mask whole. The result is one band of bytes, at the mask's own resolution, turned to lie
 * as picture is stored and tagged as it is. Another aspect ratio, or a mask that is all black, is
 * an error. A mask from vips_bhl_rectangle() is drawn at the size of picture. */
VipsImage *bhl_mask_read(VipsImage *mask, VipsImage *picture, GError **error);

/* For a mask from bhl_mask_read(): the box around what it selects, and the mask at the size of
 * picture, repeated for each page. */
gboolean bhl_mask_bounds(VipsImage *mask, VipsRect *box, GError **error);
VipsImage *bhl_mask_stretch(VipsImage *mask, VipsImage *picture, GError **error);

/* Only the two quarter turns are not their own inverse. */
static inline int bhl_inverse_orientation(int orientation)
{
    return orientation == 6 ? 8 : orientation == 8 ? 6 : orientation;
}
