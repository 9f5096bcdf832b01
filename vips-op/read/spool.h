/* Reads an image once, from top to bottom, and keeps it for a second pass. */
#pragma once

#include "vips-op/common/libvips.h"

typedef gboolean BhlRowFunction(gpointer state, int y, const VipsPel *row, GError **error);

/* Shows every row to visit, in order, unless that is NULL. Reports progress, and stops when the
 * image is killed. With kept, also returns a copy that can be read in any order and no longer
 * depends on any file: in memory up to libvips's disc threshold, and beyond it in TMPDIR. */
gboolean bhl_spool(VipsImage *image, BhlRowFunction *visit, gpointer state, VipsImage **kept,
                   GError **error);
