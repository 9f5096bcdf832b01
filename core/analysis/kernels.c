#include "core/analysis/kernels.h"

#include "core/base/arithmetic.h"

static void slic_assign(const BhlSamples *samples, const int window[4], const float centre[5],
                        float place_weight, int label, float *distances, int *labels)
{
    const float *l = samples->lab->c[0], *a = samples->lab->c[1], *b = samples->lab->c[2];
    const float cl = centre[0], ca = centre[1], cb = centre[2];
    const int left = window[0], width = window[2] - left;
    const float cx = centre[3] - left;

    for (int y = window[1]; y < window[3]; y++) {
        const float down = squaref(y - centre[4]);
        const gsize row = (gsize)y * samples->width + left;
#pragma omp simd
        for (int x = 0; x < width; x++) {
            gsize i = row + x;
            float distance = squaref(l[i] - cl) + squaref(a[i] - ca) + squaref(b[i] - cb) +
                             place_weight * (squaref(x - cx) + down);
            int nearer = -(distance < distances[i]);
            labels[i] = (label & nearer) | (labels[i] & ~nearer);
            distances[i] = minf(distance, distances[i]);
        }
    }
}

/* Each key holds a value's top bits above its index, so one maximum finds both. */
static int greatest(const float *values, int n)
{
    gint32 best = 0;

    for (int i = 0; i < n; i++) {
        gint32 key = (((FloatBits){values[i]}).bits & -BHL_MOST_CANDIDATES) | i;
        best = MAX(best, key);
    }
    return best % BHL_MOST_CANDIDATES;
}

const BhlAnalysisKernels BHL_IN_TIER(bhl_analysis_kernels) = {
    .slic_assign = slic_assign,
    .greatest = greatest,
};
