/* A picture's black and white points. Mood sets them to values that depend on the example alone, so
 * they agree across a series, and they show when a source has the mood already. */
#pragma once

#include "core/treatment/mood.h"

enum {
    BHL_BLACK_END,
    BHL_WHITE_END
};

typedef struct {
    float lab[2][3];
} BhlEnds;

/* The ends that an example gives, from its colours and its treatment. reach scales their tints.
 * trust, from 0 to 1, is how far the example has tones of its own to give. */
BhlEnds bhl_ends_wanted(const BhlColours *example, const BhlTreatment *treatment, float reach,
                        float trust);

/* Lowers white, since a tint that the gamut has no room for would darken it out of order. */
void bhl_ends_add_headroom(BhlTreatment *treatment, float reach);

/* Adjusts the mood until it takes the source's ends to the wanted ones, as far as the bounds
 * let it. unbounded is its treatment before bhl_bound_curves(). weight scales the change. */
void bhl_ends_set(BhlMood *mood, const BhlTreatment *unbounded, const BhlColours *source,
                  const BhlEnds *wanted, float weight, const BhlSpace *srgb);

/* From 0 to 1: how surely the source has the wanted ends already. */
float bhl_ends_agreement(const BhlColours *source, const BhlEnds *wanted);
