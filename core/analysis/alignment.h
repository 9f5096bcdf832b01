/* Where the source's content lies in the example, if the two show the same things. Matched
 * landmarks seed similarities, and the one with most inliers wins, as in RANSAC. It allows for
 * another crop or zoom, a tilt, quarter turns, a mirror, and some movement within the scene. */
#pragma once

#include "core/analysis/landmarks.h"

#include <complex.h>

typedef struct {
    float complex from, to; /* x + iy, in the source and in the example */
    float size;             /* in the source */
    float zoom, correlation;
    int pose; /* quarter turns, plus 4 for a mirror */
} BhlLandmarkMatch;

typedef struct {
    /* The best similarity: to = shift + turn * from, or its conjugate for a mirror. */
    float complex shift, turn;
    gboolean mirrored;
    float support; /* about how many separate places agree with it */
    int n;
    BhlLandmarkMatch matches[BHL_MAX_LANDMARKS]; /* those that agree */
} BhlAlignment;

BhlAlignment *bhl_align(const BhlLandmarks *source, const BhlLandmarks *example);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlAlignment, g_free)

/* Follows the matches near from. *distance is how far it is from the nearest. */
float complex bhl_alignment_follow(const BhlAlignment *alignment, float complex from,
                                   float *distance);
