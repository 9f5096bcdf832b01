/* A look at another size or in another space, for programs that take only certain ones. */
#pragma once

#include "core/colour/look.h"
#include "vips-op/operation.h"

constexpr int BHL_MOST_EXPORTED_SIZE = 129;

gboolean bhl_export_check_size(const BhlExport *how, GError **error);
/* The plain look that how asks for. *profile gets that of its space, or NULL for sRGB. */
BhlLook *bhl_export_look(VipsImage *image, const BhlExport *how, GBytes **profile, GError **error);
