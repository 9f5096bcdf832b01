/* The classic colour chart of 24 patches, wherever it is in a picture and however it is turned. */
#pragma once

#include "core/analysis/samples.h"

constexpr int BHL_CHART_COLUMNS = 6;
constexpr int BHL_CHART_ROWS = 4;
constexpr int BHL_CHART_PATCHES = BHL_CHART_COLUMNS * BHL_CHART_ROWS;
constexpr int BHL_CHART_LIGHT_GREY = 19;

/* The patches' colours in reading order, from dark skin to black. NULL if there is no chart whose
 * patches are at least 3 samples wide. */
BhlColours *bhl_chart_find(const BhlSamples *samples);
