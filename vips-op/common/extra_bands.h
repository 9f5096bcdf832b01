/* Takes an image's colour and extra bands apart, and puts them together again. Unlike libvips's own
 * operations, these go by the kind of each band. They return 0, or -1 with a libvips error. */
#pragma once

#include "vips-op/common/meaning.h"

/* n extra bands from band on, as floats from 0 to 1. */
int bhl_extract_extras(VipsImage *image, VipsImage **out, int band, int n);
/* Appends such bands to colour, in its format. */
int bhl_join_extras(VipsImage *colour, VipsImage *extras, VipsImage **out);
/* Casts to format, and rounds where libvips would truncate. */
int bhl_cast_rounded(VipsImage *image, VipsImage **out, VipsBandFormat format);

/* Multiplies or divides the colours by the image's alpha, which it must have, so that this is
 * associated or is not. The result's header says which. */
int bhl_associate_alpha(VipsImage *image, VipsImage **out, gboolean associated);
