/* For frames that align: components are places in the source, and the mini-batch of each is the
 * few pixels around the same place in the example. Proportions then play no part, and a colour
 * cannot slide along a gradient. */
#pragma once

#include "core/match/overlay.h"
#include "core/mixture/gmm.h"

typedef struct {
    BhlColours *components;
    BhlColours *neighbours; /* see local_posterior_means in core/mixture/kernels.h */
    float agreement;        /* the overlay's */
} BhlCorrespondences;

/* NULL if too little is visible in both. */
BhlCorrespondences *bhl_correspondences_find(const BhlOverlay *overlay);
void bhl_correspondences_free(BhlCorrespondences *correspondences);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlCorrespondences, bhl_correspondences_free)

/* How far a typical place, once mapped, stays from its neighbours, in Lab units. */
float bhl_correspondences_residual(const BhlCorrespondences *correspondences, const BhlMap *map);

/* Takes the weight from places that, once mapped, are about this many Lab units away or more. */
void bhl_correspondences_drop_far(BhlCorrespondences *correspondences, const BhlMap *map,
                                  float far);

/* Borrows correspondences. */
BhlPosterior *bhl_posterior_local(const BhlCorrespondences *correspondences);
