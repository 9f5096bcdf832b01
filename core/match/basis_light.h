/* The stiffest basis: a change of light, under the priors of light_prior.h. It is not linear, so
 * each fit is one Gauss-Newton step. */
#pragma once

#include "core/match/light_prior.h"
#include "core/mixture/gmm.h"

/* In linear light: from about level 253 of 255, a channel counts as clipped. */
constexpr float BHL_CLIPPED = 0.98f;

/* Displacements are to be weighted by their precision, in Lab units. The basis starts from *light
 * and keeps it up to date; it borrows that and up to BHL_BLOCK components. With to_white, data that
 * are clipped ask for white on nearly all of the backdrop, and otherwise on most of it. */
BhlBasis *bhl_basis_light_new(const BhlColours *components, BhlLight *light, gboolean to_white);

/* What a camera would have recorded of Lab colours after that change: it clips at white. */
BhlColours *bhl_light_recorded(const BhlLight *light, const BhlColours *lab);
BhlColours *bhl_map_recorded(const BhlMap *map, const BhlColours *lab);
