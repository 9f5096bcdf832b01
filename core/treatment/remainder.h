/* What is left to do, for a source that has had a treatment of its own. */
#pragma once

#include "core/treatment/treatment.h"

/* The root mean square of its displacement of up to BHL_BLOCK weighted colours, in Lab units. */
float bhl_treatment_size(const BhlTreatment *treatment, const BhlColours *colours);

/* The part of wanted that had lacks, less any plain fade or tint of had's that wanted lacks. They
 * are compared on the source's colours. */
BhlTreatment bhl_treatment_remainder(const BhlTreatment *had, const BhlTreatment *wanted,
                                     const BhlColours *colours);
