/* A look made ready for one picture's pixels. */
#pragma once

#include "core/colour/look.h"

typedef struct BhlRecolour BhlRecolour;

/* Takes over look. */
BhlRecolour *bhl_recolour_new(BhlLook *look, float strength, const BhlSpace *space, BhlDepth depth);
void bhl_recolour_free(BhlRecolour *recolour);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlRecolour, bhl_recolour_free)

/* Maps n triples; in and out must not overlap. Pixels that are not finite pass unchanged. */
void bhl_recolour_row(const BhlRecolour *recolour, const void *in, void *out, int n);
