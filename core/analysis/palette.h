/* Sums many colours up in a few weighted ones. The cells come from halving a fixed lattice over
 * Lab, so nearly equal pictures get nearly equal palettes. */
#pragma once

#include "core/base/colours.h"

/* Colours in Morton order, which keeps every cell together. */
typedef struct BhlCells BhlCells;

BhlCells *bhl_cells_new(const BhlColours *colours);
void bhl_cells_free(BhlCells *cells);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlCells, bhl_cells_free)

/* The means and shares of up to most cells. The next cell to be halved is the one with the greatest
 * variance times share to the power of bias: 1 follows the mass, and 0 covers the range evenly.
 * owners, unless NULL, gets each colour's cell; those without weight are left alone. */
BhlColours *bhl_palette(const BhlCells *cells, int most, float bias, int *owners);
