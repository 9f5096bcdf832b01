/* Reads an image once, from top to bottom, and keeps it for a second pass. */
#pragma once

#include "vips-op/common/libvips.h"

typedef gboolean BhlRowFunction(gpointer state, int y, const VipsPel *row, GError **error);
/* Is called from any thread, before the row is shown. */
typedef gboolean BhlRowFilter(gconstpointer state, int y);

/* Shows every row to visit, in order, unless that is NULL. Reports progress, and stops when the
 * image is killed. With kept, also returns a copy that can be read in any order and no longer
 * depends on any file: in memory if it is small, and otherwise in TMPDIR. */
gboolean bhl_spool(VipsImage *image, BhlRowFunction *visit, gpointer state, VipsImage **kept,
                   GError **error);
/* Like bhl_spool() without a copy, and cheaper: in the rows that are not wanted, the pixels are
 * undefined. A file is still decoded to its end, so that damage is found. */
gboolean bhl_skim(VipsImage *image, BhlRowFilter *wants, BhlRowFunction *visit, gpointer state,
                  GError **error);
