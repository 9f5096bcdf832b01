/* Encodes a picture into an open file. */
#pragma once

#include "daemon/base/files.h"
#include "daemon/base/pipeline.h"
#include "daemon/codec/formats.h"
#include "daemon/metadata/metadata.h"

/* With a quality of 0 it is the format's own, or lossless if the source was and is of that format.
 * path is only for messages. */
gboolean save_picture(VipsImage *image, const Format *format, int quality, Fd fd, const char *path,
                      GError **error);
/* The same, by an output's options and with the metadata of its source. image must be the caller's
 * own copy. */
gboolean save_output(VipsImage *image, const Format *format, GVariant *options,
                     const Metadata *source, Fd fd, const char *path, GError **error);
