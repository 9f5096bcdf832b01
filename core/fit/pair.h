/* What an intent is given, and the function that each intent defines. */
#pragma once

#include "core/analysis/analysis.h"
#include "core/fit/intents.h"
#include "core/map/map.h"

#include <math.h>

constexpr int BHL_COMPONENTS = 256; /* cells of a palette, for the intents that copy one */

typedef struct {
    BhlAnalysis *source, *example;
    int iterations;
    float smoothness, palette; /* from 0 to 1 */
} BhlPair;

/* The weight of the Laplacian term: 1 half-way, and 16 times more or less at each end. */
static inline float bhl_pair_stiffness(const BhlPair *pair)
{
    return powf(256, pair->smoothness - 0.5f);
}

/* A match has two stages, which share the iterations. */
static inline int bhl_pair_match_steps(const BhlPair *pair)
{
    return (pair->iterations + 1) / 2;
}

/* NULL if the fit fails. *confidence is 1 on entry; an intent that estimates something lowers it to
 * how likely its map is to be near the truth. */
typedef BhlMap *BhlIntentFunction(const BhlPair *pair, float *confidence);

#define BHL_INTENT_FUNCTION(NAME, name, by_frame) BhlIntentFunction bhl_intent_##name;
BHL_INTENTS(BHL_INTENT_FUNCTION)

/* The paper's second stage by itself, from start, which it takes over; NULL is the identity. */
BhlMap *bhl_paper_mixture(const BhlPair *pair, BhlMap *start);
