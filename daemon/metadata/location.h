/* Removes coordinates, the names of places, and whatever could hide them from us. */
#pragma once

#include "daemon/metadata/exif.h"
#include "vips-op/common/metadata/xmp.h"

void location_remove_from_exif(ExifData *exif);
void location_remove_from_xmp(BhlXmp *xmp);
