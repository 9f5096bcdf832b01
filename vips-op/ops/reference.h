/* Examples, heroes and looks serve many frames, so what is read of them stays with their image
 * until that is drawn on. A caller that keeps the image pays for it once, and can use it again even
 * if it was opened for sequential access. Threads may share one. */
#pragma once

#include "core/analysis/samples.h"
#include "vips-op/common/libvips.h"

/* A copy that can be read again and again. */
VipsImage *bhl_reference_pixels(VipsImage *image, GError **error);

/* Sets *is_look. A table in a layout that cannot be applied is an error. */
gboolean bhl_reference_classify(VipsImage *image, gboolean *is_look, GError **error);

/* mask is NULL or as the caller gave it, and is read only if this image was not last sampled
 * through the same one. Errors name the argument. */
BhlSamples *bhl_reference_samples(const char *name, VipsImage *image, VipsImage *mask,
                                  GError **error);
