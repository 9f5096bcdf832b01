#pragma once

#include "core/base/arithmetic.h"
#include "core/colour/kernels.h"

static inline float load_value(BhlDepth depth, const void *values, int i)
{
    if (depth == BHL_DEPTH_8)
        return ((const guint8 *)values)[i] * (1 / 255.0f);
    if (depth == BHL_DEPTH_16)
        return ((const guint16 *)values)[i] * (1 / 65535.0f);
    return ((const float *)values)[i];
}

static inline void store_value(BhlDepth depth, void *values, int i, float value)
{
    if (depth == BHL_DEPTH_8)
        ((guint8 *)values)[i] = nearest_level(value, 255);
    else if (depth == BHL_DEPTH_16)
        ((guint16 *)values)[i] = nearest_level(value, 65535);
    else
        ((float *)values)[i] = value;
}

static inline void unpack_depth(BhlDepth depth, const void *triples, BhlColours colours)
{
#pragma omp simd
    for (int i = 0; i < colours.n; i++) {
        colours.c[0][i] = load_value(depth, triples, 3 * i);
        colours.c[1][i] = load_value(depth, triples, 3 * i + 1);
        colours.c[2][i] = load_value(depth, triples, 3 * i + 2);
    }
}

static inline void pack_depth(BhlDepth depth, BhlColours colours, void *triples)
{
#pragma omp simd
    for (int i = 0; i < colours.n; i++) {
        store_value(depth, triples, 3 * i, colours.c[0][i]);
        store_value(depth, triples, 3 * i + 1, colours.c[1][i]);
        store_value(depth, triples, 3 * i + 2, colours.c[2][i]);
    }
}

/* A constant depth in each call gives each its own loop. */
static void unpack(BhlDepth depth, const void *triples, const BhlColours *colours)
{
    if (depth == BHL_DEPTH_8)
        unpack_depth(BHL_DEPTH_8, triples, *colours);
    else if (depth == BHL_DEPTH_16)
        unpack_depth(BHL_DEPTH_16, triples, *colours);
    else
        unpack_depth(BHL_DEPTH_FLOAT, triples, *colours);
}

static void pack(BhlDepth depth, const BhlColours *colours, void *triples)
{
    if (depth == BHL_DEPTH_8)
        pack_depth(BHL_DEPTH_8, *colours, triples);
    else if (depth == BHL_DEPTH_16)
        pack_depth(BHL_DEPTH_16, *colours, triples);
    else
        pack_depth(BHL_DEPTH_FLOAT, *colours, triples);
}
