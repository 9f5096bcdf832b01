/* A rule for the mixture engine that moves colours towards a palette only as far as they can bear.
 */
#pragma once

#include "core/mixture/gmm.h"

/* The balanced rule on a and b, within bhl_bound_palette(). treated is what the start map makes of
 * the components, which are borrowed. */
BhlPosterior *bhl_posterior_bounded(const BhlColours *components, const BhlColours *treated,
                                    const BhlColours *palette, float reach);
