/* Only the centre, spread and shape of the example's colours. */
#include "core/fit/holistic_map.h"
#include "core/fit/narrow_example.h"

BhlMap *bhl_intent_holistic(const BhlPair *pair, [[maybe_unused]] float *confidence)
{
    return bhl_allow_for_narrow_example(pair, bhl_holistic_map(pair->source, pair->example));
}
