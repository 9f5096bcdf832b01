/* The light and grade of another frame of the same set. */
#include "core/fit/pair.h"
#include "core/match/match.h"

BhlMap *bhl_intent_match(const BhlPair *pair, float *confidence)
{
    const BhlMatch match =
        bhl_match(pair->source, pair->example, BHL_MATCH_WHOLE, bhl_pair_match_steps(pair));

    *confidence = match.confidence;
    return match.map;
}
