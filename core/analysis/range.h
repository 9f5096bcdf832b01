/* A picture's colours with little regard to their proportions, and how likely it is from these
 * alone that two pictures show one set. */
#pragma once

#include "core/analysis/palette.h"
#include "core/analysis/samples.h"

enum {
    BHL_RANGE_CELLS = 192
};

typedef struct {
    BhlColours *colours;
    float
        texture[BHL_RANGE_CELLS]; /* of each: the mean log contrast between neighbouring samples */
} BhlRange;

/* cells must be those of the samples. */
BhlRange *bhl_range_new(const BhlSamples *samples, const BhlCells *cells);
void bhl_range_free(BhlRange *range);

/* Both from 0 to 1. */
typedef struct {
    float evidence; /* that both show one set */
    float belief;   /* the share of the grade that is worth making, when told that they do */
} BhlKinship;

/* mapped is what the best grade made of the source's range. */
BhlKinship bhl_range_kinship(const BhlRange *source, const BhlColours *mapped,
                             const BhlRange *example);
