/* For frames that align: components are places in the source, and the mini-batch of each is the
 * few pixels around the same place in the example. Proportions then play no part, and a colour
 * cannot slide along a gradient. */
#pragma once

#include "core/analysis/alignment.h"
#include "core/mixture/gmm.h"

#define BHL_CHANCE_AGREEMENT 0.06f

typedef struct {
    BhlColours *components;
    BhlColours *neighbours; /* see local_posterior_means in kernels.h */
    float agreement; /* 1 if lightness slopes the same way all over the overlap, 0 by chance */
} BhlCorrespondences;

/* NULL if too little is visible in both, or it agrees no more than by chance. */
BhlCorrespondences *bhl_correspondences_find(const BhlSamples *source, const BhlSamples *example,
                                             const BhlAlignment *alignment);
void bhl_correspondences_free(BhlCorrespondences *correspondences);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlCorrespondences, bhl_correspondences_free)

/* How far a typical place, once mapped, stays from its correspondences, in Lab units. */
float bhl_correspondences_residual(const BhlCorrespondences *correspondences, const BhlMap *map);

/* Borrows correspondences. */
BhlPosterior *bhl_posterior_local(const BhlCorrespondences *correspondences);
