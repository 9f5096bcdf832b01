/* Gives a picture the colour space, depth and channels that an output asks for and its format
 * holds. The result is the caller's own copy, and names its space by a profile unless it is Lab. */
#pragma once

#include "daemon/base/pipeline.h"
#include "daemon/codec/formats.h"

gboolean output_space_fit(VipsImage **image, const Format *format, GVariant *options,
                          GError **error);
