/* The hot loops of the mixture engine. */
#pragma once

#include "core/base/colours.h"
#include "core/base/tier.h"

constexpr int BHL_MAX_PALETTE = 1024;

typedef struct {
    /* A Gaussian around each mean, with a height of 1, at each datum: a row for each mean. */
    void (*gaussians)(const BhlColours *means, const BhlColours *data, float sigma,
                      float *densities);
    /* Each mean shares its weight out over the data, by their weight times density. column_sums
     * gets what each datum receives, for each unit of its own weight. */
    void (*sinkhorn_step)(const float *densities, const BhlColours *means, const BhlColours *data,
                          float *column_sums);
    /* pulls gets each mean's offset to the mean of the data so weighted, and their total weight. */
    void (*posterior_means)(const float *densities, const BhlColours *means, const BhlColours *data,
                            const BhlColours *pulls);
    /* Smooth weights that sum to 1 and favour the knots near a colour; and for up to BHL_BLOCK
     * colours, the knots' values so weighted, added to sums. */
    void (*knot_weights)(const BhlColours *knots, float sharpness, const float colour[3],
                         float *weights);
    void (*add_field)(const BhlColours *knots, float sharpness, const BhlColours *values,
                      const BhlColours *colours, const BhlColours *sums);
    /* As posterior_means, with heavier tails, where mean i has its own data: neighbours i, i + n, i
     * + 2n and so on. spreads gets their weighted variance. */
    void (*local_posterior_means)(const BhlColours *means, const BhlColours *neighbours,
                                  float sigma, const BhlColours *pulls, float *spreads);
} BhlMixtureKernels;

BHL_DECLARE_KERNELS(BhlMixtureKernels, bhl_mixture_kernels)
