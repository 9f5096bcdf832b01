/* What frames that align can tell beyond their light. Outlines that agree do not prove the same
 * object, since any two faces have them, and nor does detail, since catalogues recolour one
 * photograph. */
#pragma once

#include "core/map/light.h"
#include "core/match/overlay.h"

typedef struct {
    BhlMap *map;      /* the light, and then a tone curve or a grade; may be NULL if weight is 0 */
    float weight;     /* from 0 to 1: how far that is to replace the light alone */
    float error;      /* that it is expected to leave, in dE00 */
    float same_scene; /* from 0 to 1: the evidence that both frames show one place */
} BhlSameThings;

/* support is that of the alignment behind overlay, and regions are the source's. */
BhlSameThings bhl_same_things(const BhlOverlay *overlay, float support, const BhlRegions *regions,
                              BhlLight light, int steps);
