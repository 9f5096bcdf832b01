#include "core/metrics/kernels.h"

static void smooth(const float taps[BHL_SSIM_SIDE], const float *const rows[BHL_SSIM_SIDE],
                   float *out, int n)
{
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float sum = 0;
#pragma GCC unroll 11
        for (int t = 0; t < BHL_SSIM_SIDE; t++)
            sum += taps[t] * rows[t][i];
        out[i] = sum;
    }
}

/* SSIM = (2 ab + c1)(2 cov + c2) / ((a^2 + b^2 + c1)(var a + var b + c2)) */
static void add_windows(float *const means[BHL_SSIM_PLANES], int n, BhlWeightedSum *total)
{
    const float c1 = 0.01f * 0.01f, c2 = 0.03f * 0.03f;
    double sum = 0, weight = 0;

#pragma omp simd reduction(+ : sum, weight)
    for (int i = 0; i < n; i++) {
        const double a = means[BHL_SSIM_A][i], b = means[BHL_SSIM_B][i];
        const double product = a * b, squares = a * a + b * b;
        sum += means[BHL_SSIM_WEIGHT][i] * (2 * product + c1) *
               (2 * (means[BHL_SSIM_PRODUCT][i] - product) + c2) /
               ((squares + c1) * (means[BHL_SSIM_SQUARES][i] - squares + c2));
        weight += means[BHL_SSIM_WEIGHT][i];
    }
    total->sum += sum;
    total->weight += weight;
}

const BhlMetricKernels BHL_IN_TIER(bhl_metric_kernels) = {smooth, add_windows};
