/* The loops of SSIM. */
#pragma once

#include "core/base/tier.h"

constexpr int BHL_SSIM_SIDE = 11;

/* What is kept for a pixel: the lumas a and b, their products, and its weight. */
enum {
    BHL_SSIM_A,
    BHL_SSIM_B,
    BHL_SSIM_SQUARES,
    BHL_SSIM_PRODUCT,
    BHL_SSIM_WEIGHT,
    BHL_SSIM_PLANES
};

typedef struct {
    double sum, weight;
} BhlWeightedSum;

typedef struct {
    /* out[i] is the sum over t of taps[t] rows[t][i]. */
    void (*smooth)(const float taps[BHL_SSIM_SIDE], const float *const rows[BHL_SSIM_SIDE],
                   float *out, int n);
    /* Adds the SSIM of n windows, given the mean of each plane in them. */
    void (*add_windows)(float *const means[BHL_SSIM_PLANES], int n, BhlWeightedSum *total);
} BhlMetricKernels;

BHL_DECLARE_KERNELS(BhlMetricKernels, bhl_metric_kernels)
