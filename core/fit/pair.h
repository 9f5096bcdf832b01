/* What an intent is given, and the function that each intent defines. */
#pragma once

#include "core/analysis/analysis.h"
#include "core/fit/intents.h"
#include "core/map/map.h"

typedef struct {
    BhlAnalysis *source, *example;
    int iterations;
    float smoothness, palette; /* from 0 to 1 */
} BhlPair;

/* NULL if the fit fails. *confidence is 1 on entry; an intent that estimates something lowers it to
 * how likely its map is to be near the truth. */
typedef BhlMap *BhlIntentFunction(const BhlPair *pair, float *confidence);

#define BHL_INTENT_FUNCTION(NAME, name, by_frame) BhlIntentFunction bhl_intent_##name;
BHL_INTENTS(BHL_INTENT_FUNCTION)

/* The paper's second stage by itself, from start, which it takes over; NULL is the identity. */
BhlMap *bhl_paper_mixture(const BhlPair *pair, BhlMap *start);

BhlMap *bhl_preset_match_places(const BhlPair *pair, float *evidence);
BhlMap *bhl_preset_match_colours(const BhlPair *pair, float *evidence);
