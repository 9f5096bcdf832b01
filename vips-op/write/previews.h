#pragma once

#include "vips-op/common/libvips.h"

/* Removes thumbnails, gain maps and palettes, which show or assume the old colours. All else stays.
 */
void bhl_metadata_drop_previews(VipsImage *image);
