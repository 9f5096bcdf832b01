/* What an image's values stand for. This follows from its header alone, so equal pixels and equal
 * fields always mean the same. docs/pictures.md gives the rules. */
#pragma once

#include "vips-op/common/libvips.h"

/* Header fields that state what libvips's own fields leave open. */
#define BHL_META_WHITE "bhl-white"   /* a number: the value of white, if the image holds floats */
#define BHL_META_LINEAR "bhl-linear" /* 1 if floats are linear whatever their profile's curve */
#define BHL_META_EXTRA_SAMPLES "bhl-extra-samples" /* ints: a BhlExtra for each extra band */

/* The values of TIFF's ExtraSamples tag. */
typedef enum {
    BHL_EXTRA_OTHER,            /* a saved selection or a spot plate */
    BHL_EXTRA_ASSOCIATED_ALPHA, /* the colours have been multiplied by it */
    BHL_EXTRA_ALPHA,
} BhlExtra;

#define BHL_MAX_PIXELS G_GUINT64_CONSTANT(20000000000)
constexpr int BHL_MAX_BANDS = 64;

/* 1, 3 or 4. Any further bands are extra. */
int bhl_colour_bands(VipsImage *image);
BhlExtra bhl_extra_kind(VipsImage *image, int band);
/* The first band that is transparency, or 0 if there is none. */
int bhl_alpha_band(VipsImage *image);
gboolean bhl_is_premultiplied(VipsImage *image);
/* The value of an extra band that is fully opaque or selected. */
double bhl_alpha_white(VipsImage *image);

/* The value of white, if image holds floats. */
float bhl_float_white(VipsImage *image);
/* Whether image holds floats in proportion to light, even if its profile has a tone curve. */
gboolean bhl_is_linear(VipsImage *image);
/* The same, where it has no profile. */
gboolean bhl_assumes_linear(VipsImage *image);
/* For an image that comes straight from a file: states in its header that any floats have their
 * white at 1 and follow their profile. Returns a copy, or NULL with a libvips error. */
VipsImage *bhl_declare_file(VipsImage *image);

/* Refuses, from the header, an image that is too large or whose samples have no known white. */
gboolean bhl_check_limits(VipsImage *image, GError **error);
