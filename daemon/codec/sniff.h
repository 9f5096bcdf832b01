/* What a picture file's bytes tell that libvips does not. */
#pragma once

#include "daemon/base/files.h"

/* Windows gives a file its full length before it copies the content, and decoders may accept the
 * zeros. A JPEG that ends in them is FAULT_INCOMPLETE. Another file might end in black, so it is
 * FAULT_ZERO_TAIL unless patient says that it has been left alone for long enough. */
gboolean sniff_check_tail(const char *path, gboolean patient, GError **error);

/* Whether a TIFF starts with a reduced picture, as a RAW under another name does. */
gboolean sniff_is_preview(Fd fd);
/* Whether a file of a format that can be lossy is not. */
gboolean sniff_is_lossless(Fd fd);
