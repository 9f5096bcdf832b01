#include "core/fit/pair.h"

BhlMap *bhl_intent_mood(const BhlPair *pair, float *confidence)
{
    return bhl_intent_look(pair, confidence);
}
