/* Picks a lattice of pixels from a picture as they pass, so that a thumbnail needs no decode. */
#pragma once

#include "daemon/base/pipeline.h"

/* Replaces *image by a sampler, which has the same pixels. */
gboolean thumbnail_sampler_insert(VipsImage **image, GError **error);
/* Once the sampler's first page has been read: a small picture with its metadata, or NULL. */
VipsImage *thumbnail_sampler_picture(VipsImage *sampler);
