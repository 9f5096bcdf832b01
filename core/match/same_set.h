/* Whether two frames show one set, by what they share: the same backdrop, whatever stands before
 * it. */
#pragma once

#include "core/map/light.h"
#include "core/match/posterior_regions.h"

/* Each from 0 to 1. */
typedef struct {
    float shared;    /* that the light makes each frame's border the other's */
    float plausible; /* that it is a light, and not another backdrop or a treatment */
    float belief;    /* the share of it that is worth making, when told that they show one set */
} BhlSetEvidence;

BhlSetEvidence bhl_set_evidence(const BhlRegionPrior *prior, const BhlLight *light);

/* From 0 to 1: the evidence that, in this light, colours lie on the same textures in both frames.
 */
float bhl_same_materials(const BhlRegionPrior *prior, const BhlLight *light);
