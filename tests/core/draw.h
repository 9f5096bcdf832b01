/* Random MGGDs and samples of them, drawn without the core's gamma functions. */
#pragma once

#include "core/holistic/mggd.h"

BhlMggd draw_mggd(GRand *random, double beta);
/* n colours of equal weight. */
BhlColours *draw_colours(GRand *random, const BhlMggd *law, int n);
