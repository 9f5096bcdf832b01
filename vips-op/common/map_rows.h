/* A step of a pipeline that is one loop over values, where libvips's own would go through floats.
 */
#pragma once

#include "vips-op/common/libvips.h"

/* Gets whole pixels. Runs on several threads. */
typedef void BhlMapRow(gconstpointer state, const VipsPel *in, VipsPel *out, int values);

/* The result has the header of in but for its format, and frees state with g_free(). Returns NULL
 * with a libvips error. */
VipsImage *bhl_map_rows(VipsImage *in, VipsBandFormat format, BhlMapRow *map, gpointer state);
