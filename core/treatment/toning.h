/* Whether a picture is a monochrome, plain or toned, and in what tints. */
#pragma once

#include "core/analysis/samples.h"
#include "core/treatment/treatment.h"

typedef struct {
    float share; /* from 0 to 1: how far each colour is to become the tint of its lightness */
    float tint[2][BHL_TONE_KNOTS];
} BhlToning;

/* statistics and estimate must be those of the samples. */
BhlToning bhl_toning(const BhlSamples *samples, const BhlStatistics *statistics,
                     const BhlTreatment *estimate, const BhlSpace *srgb);
