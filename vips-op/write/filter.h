/* What an operation does to a picture's colours. */
#pragma once

#include "core/colour/pixels.h"

typedef struct {
    /* Makes out from in, which is larger by margin on every side, with the page's edge pixels
     * repeated. Both hold triples of the picture's space and depth. Runs on several threads. */
    void (*run)(gconstpointer state, const BhlTile *in, const BhlTile *out);
    int margin;
    gpointer state;
    GDestroyNotify free_state;
    gboolean by_colour; /* a pixel's result depends on its colour alone */
} BhlFilter;
