/* Pictures whose rows lie uncompressed in a file. Any row can be read at any time for the price of
 * a copy, so a fit reads only those that it samples, and nothing has to be kept for the output. */
#pragma once

#include "vips-op/common/libvips.h"

/* With the header of like, and the pixels that start at offset. fd must stay open while it lives.
 * Returns NULL with a libvips error. */
VipsImage *bhl_raw_rows_new(VipsImage *like, int fd, gint64 offset);

/* Whether image is such a picture. One that is computed from it is not, unless it is marked. */
gboolean bhl_is_rereadable(VipsImage *image);
void bhl_mark_rereadable(VipsImage *image);

/* Whether the engine is asked to make such a file of image, where it would keep it in memory. */
gboolean bhl_spares_memory(VipsImage *image);
void bhl_spare_memory(VipsImage *image);
