/* Encodes a picture into an open file. */
#pragma once

#include "daemon/base/files.h"
#include "daemon/base/pipeline.h"
#include "daemon/codec/formats.h"

/* With a quality of 0 it is the format's own, or lossless if the source was and is of that format.
 * path is only for messages. */
gboolean save_picture(VipsImage *image, const Format *format, int quality, Fd fd, const char *path,
                      GError **error);
