/* A picture's black and white points. Mood sets them to values that depend on the example alone, so
 * they agree across a series, and they show when a source has the mood already. */
#pragma once

#include "core/treatment/treatment.h"

enum {
    BHL_BLACK_END,
    BHL_WHITE_END
};

typedef struct {
    float lab[2][3];
} BhlEnds;

/* The mean colours of the darkest and of the lightest tones. */
BhlEnds bhl_ends_of(const BhlColours *colours);

/* The ends that an example gives, from its colours and its treatment. reach scales their tints.
 * trust, from 0 to 1, is how far the example has tones of its own to give. */
BhlEnds bhl_ends_wanted(const BhlColours *example, const BhlTreatment *treatment, float reach,
                        float trust);

/* From 0 to 1: how surely these are the wanted ends. */
float bhl_ends_agreement(const BhlEnds *ends, const BhlEnds *wanted);

/* For each end, from 0 to 1: whether it is near enough to be a black or a white at all, and not a
 * navy suit or a sky. */
void bhl_ends_in_reach(const BhlEnds *ends, const BhlEnds *wanted, float shares[2]);

/* Moves the treatment's curves around the source's ends, by shares of the way from now to wanted.
 */
void bhl_ends_correct(BhlTreatment *treatment, const BhlEnds *source, const BhlEnds *now,
                      const BhlEnds *wanted, const float shares[2]);
