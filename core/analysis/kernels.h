/* The hot loops of superpixels and alignment. */
#pragma once

#include "core/analysis/samples.h"
#include "core/base/tier.h"

constexpr int BHL_MOST_CANDIDATES = 1024;

typedef struct {
    /* Gives label to the samples in a window (left, top, right, bottom) that lie nearer to centre
     * (L, a, b, x, y) than distances says, and updates that. */
    void (*slic_assign)(const BhlSamples *samples, const int window[4], const float centre[5],
                        float place_weight, int label, float *distances, int *labels);
    /* The index of the greatest of up to BHL_MOST_CANDIDATES values, to 4 digits; 0 if all are
     * negative. */
    int (*greatest)(const float *values, int n);
} BhlAnalysisKernels;

BHL_DECLARE_KERNELS(BhlAnalysisKernels, bhl_analysis_kernels)
