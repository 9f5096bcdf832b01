/* The source's pairs of neighbouring pixels, over which the Laplacian term is summed. Pairs of like
 * colour, direction and size are merged, so that all of them count and none is drawn by lot. */
#pragma once

#include "core/analysis/samples.h"

/* Returns the first ends of the merged pairs, with their weights, then as many second ends. owners
 * has one of the cells for each sample with weight. The last *bridges pairs join neighbouring cells
 * instead of pixels: a smooth sky has no edges to speak of, yet its tones must keep their order. */
BhlColours *bhl_edges(const BhlSamples *samples, const BhlColours *cells, const int *owners,
                      int *bridges);
