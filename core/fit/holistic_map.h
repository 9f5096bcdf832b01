/* The holistic stage as a map: the whole of one intent, and the start of two more. */
#pragma once

#include "core/analysis/analysis.h"
#include "core/map/map.h"

/* As published, between the MGGDs of two pictures. */
BhlMap *bhl_holistic_map(BhlAnalysis *from, BhlAnalysis *to);
/* A steadier one between two palettes, whose lightness follows a rising line. */
BhlMap *bhl_steady_holistic_map(const BhlColours *components, const BhlColours *palette);
