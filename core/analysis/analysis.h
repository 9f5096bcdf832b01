/* What the presets want to know of a picture. Each part is worked out when first asked for, and
 * then kept, so that an example that serves many frames is studied once. Safe to share between
 * threads. */
#pragma once

#include "core/analysis/landmarks.h"
#include "core/analysis/palette.h"
#include "core/analysis/regions.h"
#include "core/holistic/mggd.h"

typedef struct BhlAnalysis BhlAnalysis;

/* The analysis lives as long as its samples. */
BhlAnalysis *bhl_analyse(BhlSamples *samples);

const BhlSamples *bhl_analysis_samples(BhlAnalysis *analysis);
const BhlMggd *bhl_analysis_mggd(BhlAnalysis *analysis);
const BhlCells *bhl_analysis_cells(BhlAnalysis *analysis);
const BhlRegions *bhl_analysis_regions(BhlAnalysis *analysis);
const BhlColours *bhl_analysis_superpixels(BhlAnalysis *analysis); /* see bhl_slic_palette() */
const BhlSamples *bhl_analysis_thumbnail(BhlAnalysis *analysis);
const BhlLandmarks *bhl_analysis_landmarks(BhlAnalysis *analysis); /* of the thumbnail */
const BhlColours *bhl_analysis_chart(BhlAnalysis *analysis);       /* see bhl_chart_find() */
