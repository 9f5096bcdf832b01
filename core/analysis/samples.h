/* All that a fit knows of a picture: real pixels from a coarse lattice, in CIE Lab. */
#pragma once

#include "core/base/colours.h"

typedef struct {
    int width, height;
    BhlColours *lab; /* in raster order; the weights sum to 1, and are 0 for unseen pixels */
    struct BhlAnalysis *analysis; /* see analysis.h */
    GDestroyNotify free_analysis;
} BhlSamples;

/* Samples are shared by reference count. */
BhlSamples *bhl_samples_new(int width, int height);
BhlSamples *bhl_samples_ref(BhlSamples *samples);
void bhl_samples_unref(BhlSamples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlSamples, bhl_samples_unref)

/* Averages each 2 x 2 block. */
BhlSamples *bhl_samples_halve(const BhlSamples *samples);
