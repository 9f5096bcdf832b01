/* A supple basis of normalised radial basis functions: a displacement at each of a few knots,
 * blended smoothly between them and levelling off beyond them. Its penalty is the Laplacian term.
 */
#pragma once

#include "core/analysis/palette.h"
#include "core/analysis/samples.h"
#include "core/mixture/gmm.h"

/* What the Laplacian term wants of the difference between two neighbouring pixels. */
typedef enum {
    BHL_EDGES_SAME,    /* to stay as the start map made it, as in the paper */
    BHL_EDGES_BOUNDED, /* to keep its order of lightness, and to grow only so much */
} BhlEdgeRule;

/* cells must be those of the source's samples. The components' weights are taken as constant. */
BhlBasis *bhl_field_new(const BhlSamples *source, const BhlCells *cells,
                        const BhlColours *components, const BhlMap *start, BhlEdgeRule rule,
                        float stiffness);
