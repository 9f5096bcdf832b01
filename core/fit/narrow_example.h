/* For the intents that copy an example's colours: what to do when it has no tones, or no colours.
 */
#pragma once

#include "core/fit/pair.h"

/* A flat example tints the source instead of erasing it, and a grey one leaves no trace of colour.
 * Takes over map, and passes on NULL. */
BhlMap *bhl_allow_for_narrow_example(const BhlPair *pair, BhlMap *map);
