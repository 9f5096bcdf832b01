#pragma once

#include "core/base/tier.h"

#include <stdlib.h>

/* The tier whose number Meson puts in BHL_TEST_TIER. Where the processor lacks it, the program ends
 * with the status that Meson reports as a skip. */
static inline BhlTier tier_under_test(void)
{
    const char *number = getenv("BHL_TEST_TIER");
    const BhlTier tier = number ? (BhlTier)strtol(number, NULL, 10) : bhl_best_tier();

    if (tier > bhl_best_tier())
        exit(77);
    return tier;
}
