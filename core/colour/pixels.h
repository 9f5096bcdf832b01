/* Pixels as pictures store them: interleaved triples of one of three depths. */
#pragma once

#include <glib.h>

typedef enum {
    BHL_DEPTH_8,
    BHL_DEPTH_16,
    BHL_DEPTH_FLOAT /* white is 1 */
} BhlDepth;

static inline int bhl_depth_bytes(BhlDepth depth)
{
    return 1 << depth;
}

/* A rectangle of triples, and its place in the picture. */
typedef struct {
    guint8 *data;
    gsize stride; /* bytes from one row to the next */
    int left, top, width, height;
} BhlTile;
