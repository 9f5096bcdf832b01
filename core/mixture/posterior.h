/* The rules by which the mixture's components share the example's colours. Each borrows its
 * arguments. */
#pragma once

#include "core/mixture/gmm.h"

/* Every component gets its own share of the palette, so proportions carry over. */
BhlPosterior *bhl_posterior_balanced(const BhlColours *components, const BhlColours *palette);
/* Posteriors in both directions, with a class for outliers: colours that only one side has pull on
 * nothing. */
BhlPosterior *bhl_posterior_mutual(const BhlColours *components, const BhlColours *palette);
/* As published: each component visits the superpixels nearest to its start, and learns its own
 * variance from the schedule's first. superpixels comes from bhl_slic_palette(). */
BhlPosterior *bhl_posterior_paper(const BhlColours *components, const BhlColours *superpixels);
