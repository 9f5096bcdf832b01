/* Gives a picture the colour space, depth and alpha that an output asks for and its format holds.
 */
#pragma once

#include "daemon/base/pipeline.h"
#include "daemon/codec/formats.h"

gboolean colour_fit(VipsImage **image, const Format *format, GVariant *options, GError **error);
