/* Sets of colours, one plane a channel so that loops over them vectorise. */
#pragma once

#include <glib.h>

/* Streams of colours are worked in blocks of this many, which stay in the first-level cache. */
constexpr int BHL_BLOCK = 256;

typedef struct {
    int n;
    float *c[3];
    float *weight; /* NULL in a view of a block */
} BhlColours;

typedef struct {
    float c[3][BHL_BLOCK];
} BhlBlock;

/* Zeroed; freed with g_free(). */
BhlColours *bhl_colours_new(int n);
BhlColours *bhl_colours_dup(const BhlColours *colours);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlColours, g_free)

/* Copies the channels of from, but not its weights. */
void bhl_colours_copy(const BhlColours *to, const BhlColours *from);
/* Scales the weights to a sum of 1, and returns the sum that they had. */
double bhl_colours_normalise(BhlColours *colours);
void bhl_colours_moments(const BhlColours *colours, double mean[3], double covariance[9]);

static inline BhlColours bhl_block_view(BhlBlock *block, int n)
{
    return (BhlColours){n, {block->c[0], block->c[1], block->c[2]}, NULL};
}

/* Up to most colours from start on, sharing their memory. */
static inline BhlColours bhl_colours_view(const BhlColours *colours, int start, int most)
{
    return (BhlColours){MIN(most, colours->n - start),
                        {colours->c[0] + start, colours->c[1] + start, colours->c[2] + start},
                        colours->weight ? colours->weight + start : NULL};
}

static inline float bhl_squared_distance(const BhlColours *a, int i, const BhlColours *b, int j)
{
    const float x = a->c[0][i] - b->c[0][j], y = a->c[1][i] - b->c[1][j],
                z = a->c[2][i] - b->c[2][j];

    return x * x + y * y + z * z;
}
