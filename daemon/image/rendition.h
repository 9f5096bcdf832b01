/* Shapes a result into one output: size, colour space, depth and metadata, within its format. */
#pragma once

#include "daemon/base/pipeline.h"
#include "daemon/codec/formats.h"

/* options are those of an output. The result is to be saved as format. */
VipsImage *rendition_shape(VipsImage *result, const Format *format, GVariant *options,
                           GError **error);
/* Whether shaping would read the rows of image from the top down, once. */
gboolean rendition_streams(VipsImage *image, const Format *format, GVariant *options);
