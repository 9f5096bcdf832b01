/* What the mood intent wants to know of either picture. */
#pragma once

#include "core/analysis/analysis.h"
#include "core/treatment/treatment.h"

typedef struct {
    BhlStatistics statistics;
    float trust; /* from 0 for a flat colour or a graphic, whose tones say nothing, to 1 */
    BhlTreatment treatment; /* estimated, and scaled by trust */
    BhlColours *cells;      /* a palette for the mixture */
    BhlColours *fine;       /* a finer one, for the black and white points */
} BhlReading;

/* The statistics are taken from up to most_samples of the picture's samples. */
BhlReading bhl_reading(BhlAnalysis *picture, int most_samples, const BhlSpace *srgb);
void bhl_reading_clear(BhlReading *reading);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BhlReading, bhl_reading_clear)
