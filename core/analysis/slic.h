/* SLIC superpixels (Achanta et al. 2012): k-means over colour and place. */
#pragma once

#include "core/analysis/samples.h"

constexpr int BHL_SUPERPIXELS = 1000;

/* Gives each sample the number of one of about wanted superpixels, and returns their count. */
int bhl_slic(const BhlSamples *samples, int wanted, int *labels);

/* Two neighbouring entries for each superpixel that has weight: the means of its pixels on either
 * side of its own mean. Its mean alone would narrow the palette. */
BhlColours *bhl_slic_palette(const BhlSamples *samples);
