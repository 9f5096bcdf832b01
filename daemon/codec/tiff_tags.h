/* libvips neither reads nor writes a TIFF's EXIF, copyright and artist, and 8.14 cuts its IPTC
 * block short, so these carry them. */
#pragma once

#include "daemon/base/files.h"
#include "vips-op/common/libvips.h"

/* Fields of an image. To remove one is to leave its tags out. */
#define TIFF_TAGS "bhl-tiff-tags"
#define TIFF_GPS_TAGS "bhl-tiff-gps-tags"
#define TIFF_IPTC "bhl-tiff-iptc"

/* From the TIFF file that image is, or with an fd of -1 from its EXIF block. Damaged tags are
 * passed over. */
void tiff_tags_read(VipsImage *image, Fd fd);
/* Adds them to a TIFF that libvips has written. A failure leaves errno set. */
gboolean tiff_tags_write(VipsImage *image, Fd fd);
