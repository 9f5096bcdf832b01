/* Which frames of a series may speak for it. */
#pragma once

#include "core/analysis/samples.h"

typedef enum {
    BHL_VERDICT_BELONGS,
    BHL_VERDICT_BLANK,    /* black or white all over, as when the flash failed */
    BHL_VERDICT_STRANGER, /* far from the other frames, as a slate or a chart is */
} BhlVerdict;

/* Gives each frame a verdict, which does not depend on their order. It takes three frames that are
 * not blank to tell a stranger. */
void bhl_series_judge(BhlSamples *const *frames, int count, BhlVerdict *verdicts);
