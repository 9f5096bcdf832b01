/* The one way out: streams a picture through a filter, back into the form that it came in. */
#pragma once

#include "vips-op/operation.h"
#include "vips-op/read/picture.h"
#include "vips-op/write/filter.h"

/* Sets the operation's output, and takes over the filter's state. result is what
 * bhl_encoding_for_result() gave. mask is NULL, or comes from bhl_mask_read(). */
gboolean bhl_render(BhlOperation *operation, const BhlPicture *picture, BhlEncoding *result,
                    const BhlFilter *filter, VipsImage *mask, GError **error);

/* Sets the operation's output to its source, exactly. Unless the operation streams, the source is
 * read whole first. */
gboolean bhl_render_unchanged(BhlOperation *operation, GError **error);
/* Sets the output argument of this name to image. */
gboolean bhl_render_output(BhlOperation *operation, const char *name, VipsImage *image,
                           GError **error);
