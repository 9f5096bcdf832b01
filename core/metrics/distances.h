/* Distances between two sets of colours, in the colours' own units. Weights must sum to 1. */
#pragma once

#include "core/base/colours.h"

/* The mean, over directions, of the Wasserstein-1 distance between the sets' projections. */
double bhl_sliced_wasserstein(const BhlColours *a, const BhlColours *b);
/* The Wasserstein-2 distance between Gaussians with the sets' means and covariances. */
double bhl_frechet(const BhlColours *a, const BhlColours *b);
