#include "core/fit/pair.h"

BhlMap *bhl_intent_light(const BhlPair *pair, float *confidence)
{
    return bhl_intent_match(pair, confidence);
}
