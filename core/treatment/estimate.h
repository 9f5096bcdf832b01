/* The treatment that a picture has probably had, by a small neural network that was fitted to
 * ordinary photographs under known grades. */
#pragma once

#include "core/treatment/treatment.h"

BhlTreatment bhl_treatment_estimate(const BhlStatistics *statistics);
