/* The whole fit: from samples of a source and its examples to a map of colours. */
#pragma once

#include "core/analysis/samples.h"
#include "core/fit/intents.h"
#include "core/map/map.h"

typedef struct {
    BhlSamples *samples;
    double weight; /* positive */
} BhlExample;

typedef struct {
    BhlIntent intent;
    int iterations;
    double smoothness, palette;
} BhlFitOptions;

typedef struct {
    BhlIntent intent; /* never auto */
    double confidence;
} BhlChoice;

/* The weights of the examples sum to 1. */
BhlMap *bhl_fit(BhlSamples *source, const BhlExample *examples, int example_count,
                const BhlFitOptions *options, BhlChoice *choice, GError **error);
/* What auto would choose, without fitting the map that it chose. */
BhlChoice bhl_choose(BhlSamples *source, const BhlExample *examples, int example_count);
