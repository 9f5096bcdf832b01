/* The change of light between two frames, from what they share. */
#pragma once

#include "core/map/light.h"
#include "core/match/posterior_regions.h"

typedef struct {
    BhlLight light;
    float error; /* that it is expected to leave on the subject, in dE00 */
} BhlSharedLight;

/* FALSE if the fit fails. */
gboolean bhl_shared_light(const BhlRegionPrior *prior, int steps, BhlSharedLight *found);
