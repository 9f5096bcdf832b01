/* The file in which Lightroom, Bridge, Capture One or darktable keeps a rating and keywords. */
#pragma once

#include "vips-op/common/metadata/xmp.h"

/* The names that the XMP sidecar of source, a name or a path, can have. The first that exists is
 * the one that counts. */
GStrv xmp_sidecar_names(const char *source);
/* The packet of that file, or NULL. source is a path. */
GBytes *xmp_sidecar_read(const char *source);
/* Gives xmp the sidecar's rating, label and keywords, and any credits that xmp lacks. Tells whether
 * there was a rating. */
gboolean xmp_sidecar_apply(GBytes *packet, BhlXmp *xmp);
