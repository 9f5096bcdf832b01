/* The example laid over the source: what it shows at each of the source's places. */
#pragma once

#include "core/analysis/alignment.h"
#include "core/analysis/regions.h"

typedef struct {
    const BhlSamples *source, *example;
    float complex *to; /* for each of the source's samples, its place in the example */
    float *weight;     /* of each: the source's own, and 0 where the example does not show it */
    /* For each of the source's regions. A weight is the share of it that the example shows. */
    BhlColours *colours;
    float texture[BHL_REGIONS];
    /* How far lightness slopes the same way in both: 1 for the same detail, 0 by chance. That is
     * same / detail, and detail is the share of the region that has any. */
    float same[BHL_REGIONS], detail[BHL_REGIONS];
    float agreement; /* the same, over the whole overlap */
} BhlOverlay;

/* Borrows both pictures. Without an alignment, one frame is stretched over the other. */
BhlOverlay *bhl_overlay_new(const BhlSamples *source, const BhlSamples *example,
                            const BhlAlignment *alignment);
void bhl_overlay_free(BhlOverlay *overlay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlOverlay, bhl_overlay_free)
