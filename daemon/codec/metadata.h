/* Changes metadata, in place, in an image that nothing else uses. The ICC profile stays. */
#pragma once

#include "daemon/metadata/metadata.h"

/* Removes coordinates and the names of places, and whatever could hide them from us. */
void metadata_remove_location(VipsImage *image);
/* A JPEG wraps its IPTC block and a TIFF does not, but libvips passes it on as it is. */
void metadata_fit_iptc(VipsImage *image, gboolean for_jpeg);
