/* Exact distribution matching on colours. */
#pragma once

#include "core/fit/fit.h"

/* Its map bends more than others: a node every five levels of 8 bits. */
constexpr int BHL_EDM_LOOK_SIZE = 52;

/* The layer runs on the samples, and its quantile tables become the map. The weights of the
 * examples sum to 1. */
BhlMap *bhl_edm_fit(const BhlSamples *source, const BhlExample *examples, int example_count,
                    GError **error);

/* The share of its own lightness that a picture must keep for a flat example not to erase it, from
 * the variances of their lightness. */
float bhl_edm_kept_lightness(double source_variance, double example_variance);
