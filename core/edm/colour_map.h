/* Exact distribution matching on colours. */
#pragma once

#include "core/fit/fit.h"
#include "core/map/bake.h"

/* The layer runs on the samples, and its quantile tables become a look over space, which must be
 * RGB. The weights of the examples sum to 1. */
BhlLook *bhl_edm_fit(const BhlSamples *source, const BhlExample *examples, int example_count,
                     const BhlSpace *space, GError **error);

/* The share of its own lightness that a picture must keep for a flat example not to erase it, from
 * the variances of their lightness. */
float bhl_edm_kept_lightness(double source_variance, double example_variance);
