/* For a change of light: components are the source's regions. The data of each are what the example
 * shows in its place and, counting for less, the example's other regions of like texture. A region
 * that none of them explains is another object, and pulls on nothing. */
#pragma once

#include "core/match/overlay.h"
#include "core/mixture/gmm.h"

typedef struct {
    const BhlRegions *source, *example;
    const BhlOverlay *overlay;
    /* From 0 to 1, before colours are looked at: how likely each region is to be in both frames,
     * and each of the source's to be the very thing in its place. */
    float source_shared[BHL_REGIONS], example_shared[BHL_REGIONS], in_place[BHL_REGIONS];
    float affinity[BHL_REGIONS * BHL_REGIONS]; /* of a source's region for an example's */
} BhlRegionPrior;

BhlRegionPrior *bhl_region_prior_new(const BhlRegions *source, const BhlRegions *example,
                                     const BhlOverlay *overlay);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlRegionPrior, g_free)

typedef struct {
    float support; /* the share of the prior's weight that found data */
    float scatter; /* the root mean square distance from those, in Lab units */
} BhlRegionFit;

/* Borrows both. Each step leaves in *fit how well its means were explained. */
BhlPosterior *bhl_posterior_regions(const BhlRegionPrior *prior, BhlRegionFit *fit);
