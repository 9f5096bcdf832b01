/* The file in which Lightroom, Bridge, Capture One or darktable keeps a rating and keywords. */
#pragma once

#include <glib.h>

/* The names that the XMP sidecar of source, a name or a path, can have. The first that exists is
 * the one that counts. */
GStrv xmp_sidecar_names(const char *source);
