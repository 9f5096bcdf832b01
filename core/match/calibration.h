/* Matching by a chart that is in both frames, so that each component has one known datum. */
#pragma once

#include "core/map/map.h"

/* The change of light between the patches, and with whole, the grade too. *error is the dE00 that
 * it is expected to leave. NULL if the fit fails. */
BhlMap *bhl_calibrate(const BhlColours *source, const BhlColours *example, gboolean whole,
                      int steps, float *error);
