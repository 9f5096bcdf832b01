/* A quantile table: what exact specification did to one channel, as a function of the value alone.
 * It serves any number of pixels, keeps equal colours equal, and has a bounded slope. */
#pragma once

#include <glib.h>

constexpr int BHL_QUANTILE_STEPS = 64;

typedef struct {
    float start, range;
    float knots[BHL_QUANTILE_STEPS + 1];
    float default_slope; /* beyond the range */
} BhlQuantiles;

typedef struct {
    int n;
    const float *before, *after, *weight;
    /* The share of the allowed gain that earlier passes have used at each sample. The curve's slope
     * is at most 1 / the mean of this over the samples under it. */
    const float *gain_used;
} BhlQuantileSamples;

/* The rising curve that comes nearest to the samples. */
BhlQuantiles bhl_quantiles_fit(const BhlQuantileSamples *samples);
/* Maps n values in place. slopes receives the slope at each, unless it is NULL. */
void bhl_quantiles_map(const BhlQuantiles *curve, float *values, float *slopes, int n);
