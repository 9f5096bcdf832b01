/* What a file's first and last bytes tell, before it is loaded. */
#pragma once

#include "daemon/base/files.h"

/* Whether the file starts as a picture does, be it one that is never decoded. For files whose names
 * do not tell. One that cannot be read counts as a picture, so that its job reports the cause. */
gboolean sniff_is_picture(const char *path);

/* Windows gives a file its full length before it copies the content, and decoders may accept the
 * zeros. A picture that they cut short is FAULT_INCOMPLETE. One that seems to end in black is
 * FAULT_ZERO_TAIL, unless patient says that it has been left alone for long enough. */
gboolean sniff_check_tail(const char *path, gboolean patient, GError **error);
