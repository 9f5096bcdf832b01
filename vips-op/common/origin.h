/* An image's tags can be taken at their word in a file, but not in what libvips computes. In a
 * file, float white is 1 and the profile gives the tone curve, while a computed image keeps a
 * profile that no longer applies. And three grey images, once joined, are still tagged as grey. */
#pragma once

#include "vips-op/common/libvips.h"

/* The bands of the TIFF, JPEG XL or PFM file that image is, or that it was derived from without a
 * change of space or format. 0 if there is none. */
int bhl_origin_bands(VipsImage *image);
/* The value of white, if image holds floats. */
float bhl_float_white(VipsImage *image);
/* Gives a copy that is no pipeline from original the same answer. */
void bhl_origin_inherit(VipsImage *original, VipsImage *copy);
