/* The small copy of a picture that the networks work on. */
#pragma once

#include "core/edm/features.h"
#include "vips-op/read/picture.h"

/* In sRGB from 0 to 1, weighted by alpha and by mask unless that is NULL. No side of a page is
 * longer than size, and all pages together have at most its square in pixels. The picture must have
 * been kept, and have something visible. */
BhlFeatures *bhl_reduce(const BhlPicture *picture, VipsImage *mask, int size, GError **error);

/* Turns a copy, with its weights, from how it is stored to how an EXIF orientation displays it, or
 * back again. */
BhlFeatures *bhl_orient(const BhlFeatures *copy, int orientation, gboolean back);
