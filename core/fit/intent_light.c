/* Exposure and white balance, and nothing else. */
#include "core/fit/pair.h"
#include "core/match/match.h"

BhlMap *bhl_intent_light(const BhlPair *pair, float *confidence)
{
    const BhlMatch match = bhl_match_light(pair->source, pair->example, bhl_pair_match_steps(pair));

    *confidence = match.confidence;
    return match.map;
}
