/* What a proof sheet sorts frames by, measured on their 8-bit thumbnails. */
#pragma once

#include "vips-op/common/libvips.h"

typedef struct {
    double change;   /* mean difference between source and result, in levels of 255 */
    double clipping; /* share of the pixels in which a channel has newly reached black or white */
    /* Median red, green and blue along the result's top and sides, where a backdrop shows whoever
     * sits in front of it. All 0 where it was not measured. */
    double surround[3];
} Appearance;

/* Both are grey or RGB, of one size, and in memory. */
Appearance appearance_of(VipsImage *before, VipsImage *after);
