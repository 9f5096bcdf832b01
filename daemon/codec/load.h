/* Opens pictures and looks: strictly, by their content, and to be read once from the top down,
 * unless they are rereadable; see vips-op/common/raw_rows.h. */
#pragma once

#include "daemon/base/pipeline.h"

/* path is absolute and has no symbolic links. whole asks for all its pages and tags. What cannot be
 * decoded is FAULT_INCOMPLETE. The image's header says all that vips-op/common needs to know. */
VipsImage *load_picture(const char *path, gboolean whole, GError **error);
/* Whether image was made from a file of that loader's, which could have been lossy but was not. */
gboolean load_was_lossless(VipsImage *image, const char *loader);
/* Of an image with several pages, the only one that viewers show; -1 if they show them all. */
int load_shown_page(VipsImage *image);

/* After a failure, which names no file: replaces *error if this one does not decode. */
gboolean load_blame(const char *path, GError **error);
