/* The walk of lookup.h in four dimensions, where it meets five corners. */
#pragma once

#include "core/colour/kernels/lookup.h"

constexpr int INK_FRACTION_BITS = 14;
constexpr int INK_STEP_BITS = 16;

typedef struct {
    int corner[4][BHL_BLOCK]; /* the fifth is across the cell from the first */
    float weight[5][BHL_BLOCK];
} InkWalks;

/* A key is the fraction above the step along its axis, so that they sort together. */
static inline int enter_ink_cell(float ink, int nodes, int step, int *first)
{
    const int position = (int)(ink * ((nodes - 1) << INK_FRACTION_BITS) + 0.5f);
    const int below = position >> INK_FRACTION_BITS, cell = MIN(below, nodes - 2);

    *first += cell * step;
    return (position - (cell << INK_FRACTION_BITS)) << INK_STEP_BITS | step;
}

static inline void order_keys(int *high, int *low)
{
    const int a = *high, b = *low;

    *high = MAX(a, b);
    *low = MIN(a, b);
}

static inline float ink_fraction(int key)
{
    return (key >> INK_STEP_BITS) * (1.0f / (1 << INK_FRACTION_BITS));
}

__attribute__((always_inline)) static inline void
find_ink_walks(BhlDepth depth, const void *restrict inks, InkWalks *restrict walks, int n)
{
    const int size = BHL_INK_NODES, step = (1 << INK_STEP_BITS) - 1;

    for (int i = 0; i < n; i++) {
        int first = 0;
        int a = enter_ink_cell(load_value(depth, inks, 4 * i), size, 4, &first);
        int b = enter_ink_cell(load_value(depth, inks, 4 * i + 1), size, 4 * size, &first);
        int c = enter_ink_cell(load_value(depth, inks, 4 * i + 2), size, 4 * size * size, &first);
        int d = enter_ink_cell(load_value(depth, inks, 4 * i + 3), BHL_BLACK_NODES,
                               4 * size * size * size, &first);
        order_keys(&a, &b);
        order_keys(&c, &d);
        order_keys(&a, &c);
        order_keys(&b, &d);
        order_keys(&b, &c);
        walks->corner[0][i] = first;
        walks->corner[1][i] = first + (a & step);
        walks->corner[2][i] = first + (a & step) + (b & step);
        walks->corner[3][i] = first + (a & step) + (b & step) + (c & step);
        walks->weight[0][i] = 1 - ink_fraction(a);
        walks->weight[1][i] = ink_fraction(a) - ink_fraction(b);
        walks->weight[2][i] = ink_fraction(b) - ink_fraction(c);
        walks->weight[3][i] = ink_fraction(c) - ink_fraction(d);
        walks->weight[4][i] = ink_fraction(d);
    }
}

/* Inlined, so that each depth has its own loops. */
__attribute__((always_inline)) static inline void lookup_inks_at(BhlDepth depth, const float *nodes,
                                                                 const BhlTable *separation,
                                                                 const void *in, void *out, int n)
{
    const int size = BHL_INK_NODES, diagonal = 4 * (1 + size * (1 + size * (1 + size)));
    InkWalks walks;
    float found[4 * BHL_BLOCK];

    find_ink_walks(depth, in, &walks, n);
    for (int i = 0; i < n; i++) {
        Node sum = walks.weight[4][i] * *(const Node *)(nodes + walks.corner[0][i] + diagonal);
        for (int k = 0; k < 4; k++)
            sum += walks.weight[k][i] * *(const Node *)(nodes + walks.corner[k][i]);
        *(Node *)(found + 4 * i) = sum;
    }
    BhlBlock block;
    Walks onward;
#pragma omp simd
    for (int i = 0; i < n; i++) {
        block.c[0][i] = found[4 * i];
        block.c[1][i] = found[4 * i + 1];
        block.c[2][i] = found[4 * i + 2];
    }
    const int across = 4 * (1 + separation->size * (1 + separation->size));
    find_walks(separation->size, bhl_block_view(&block, n), &onward);
    for (int i = 0; i < n; i++)
        *(Node *)(found + 4 * i) = follow_walk(separation->nodes, across, &onward, i);
#pragma omp simd
    for (int i = 0; i < 4 * n; i++)
        if (depth == BHL_DEPTH_8)
            ((guint8 *)out)[i] = level_of_entry(found[i], G_MAXUINT8);
        else
            ((guint16 *)out)[i] = level_of_entry(found[i], G_MAXUINT16);
}

static void lookup_inks(const BhlInkTable *table, const BhlTable *separation, BhlDepth depth,
                        const void *in, void *out, int n)
{
    static_assert(4 * BHL_INK_NODES * BHL_INK_NODES * BHL_INK_NODES < 1 << INK_STEP_BITS);

    if (depth == BHL_DEPTH_8)
        lookup_inks_at(BHL_DEPTH_8, table->nodes, separation, in, out, n);
    else
        lookup_inks_at(BHL_DEPTH_16, table->nodes, separation, in, out, n);
}
