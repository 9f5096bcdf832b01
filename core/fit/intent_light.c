/* Exposure and white balance, and nothing else. */
#include "core/fit/pair.h"
#include "core/match/match.h"

BhlMap *bhl_intent_light(const BhlPair *pair, float *confidence)
{
    const BhlMatch match =
        bhl_match(pair->source, pair->example, BHL_MATCH_LIGHT, bhl_pair_match_steps(pair));

    *confidence = match.confidence;
    return match.map;
}
