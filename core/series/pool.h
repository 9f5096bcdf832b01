/* One choice and one map for the frames of a series. Neither depends on the frames' order, and for
 * one frame they are those of fit.h. */
#pragma once

#include "core/fit/fit.h"

typedef struct {
    BhlSamples **frames;
    int count;
} BhlSeries;

/* Each frame is asked by itself, because a pool of frames that drift matches nothing. */
BhlChoice bhl_series_choose(BhlSeries series, const BhlExample *examples, int example_count);

/* Every frame counts equally, whatever its size. */
BhlMap *bhl_series_fit(BhlSeries series, const BhlExample *examples, int example_count,
                       const BhlFitOptions *options, BhlChoice *choice, GError **error);
