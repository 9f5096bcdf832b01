/* Picks real pixels from rows as they stream past. Shrinking would average the extremes away. */
#pragma once

#include "core/analysis/samples.h"
#include "vips-op/read/encoding.h"

typedef struct BhlSampler BhlSampler;

/* mask is NULL, or comes from bhl_mask_read(). */
BhlSampler *bhl_sampler_new(VipsImage *image, const BhlEncoding *encoding, VipsImage *mask,
                            GError **error);
void bhl_sampler_free(BhlSampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlSampler, bhl_sampler_free)

/* A BhlRowFunction. */
gboolean bhl_sampler_visit(gpointer sampler, int y, const VipsPel *row, GError **error);
/* A BhlRowFilter. */
gboolean bhl_sampler_wants(gconstpointer sampler, int y);
BhlSamples *bhl_sampler_finish(BhlSampler *sampler, GError **error);
