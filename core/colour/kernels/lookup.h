/* Tetrahedral interpolation walks from a cell's first corner to its last, one axis at a time in
 * order of falling fraction, and weighs the four corners that it meets. */
#pragma once

#include "core/colour/kernels/packing.h"

/* Turns an 8-bit level into 65536ths of a cell. */
static inline int level_scale(int size)
{
    return ((size - 1) * 65536 + 127) / 255;
}

static void lookup8(const BhlTable8 *table, const guint8 *in, guint8 *out, int n)
{
    const int cells = table->size - 1, scale = level_scale(table->size);
    const int stride[3] = {6, 6 * cells, 6 * cells * cells};

    for (int i = 0; i < n; i++, in += 3, out += 3) {
        int at = 0, f[3];
        for (int k = 0; k < 3; k++) {
            int position = (in[k] * scale + 128) >> 8, cell = MIN(position >> 8, cells - 1);
            f[k] = position - 256 * cell;
            at += cell * stride[k];
        }
        int high = MAX(MAX(f[0], f[1]), f[2]), low = MIN(MIN(f[0], f[1]), f[2]);
        int middle = f[0] + f[1] + f[2] - high - low;
        int walk = f[0] == high   ? f[1] > f[2]
                   : f[1] == high ? 2 + (f[2] > f[0])
                                  : 4 + (f[0] > f[1]);
        const BhlCorners *corners = table->corners + at + walk;
        const int weight[4] = {256 - high, high - middle, middle - low, low};
        /* One product weighs all three channels: red from bit 0, blue from 21, green from 42. */
        guint64 sums = 512 * (1 + (1ULL << 21) + (1ULL << 42));
        for (int c = 0; c < 4; c++) {
            const guint64 red = corners->red[c], green = corners->green[c];
            sums += weight[c] *
                    ((red & 1023) | (red & ~1023) << 16 | (green & 31) << 21 | (green & ~31) << 37);
        }
        out[0] = sums >> 10;
        out[1] = sums >> 52;
        out[2] = sums >> 31;
    }
}

typedef float Node __attribute__((vector_size(16), aligned(4), may_alias));

/* Finding the corners vectorises across pixels, and weighing them across channels. Kept apart,
 * neither needs a gather. */
typedef struct {
    int first[BHL_BLOCK], second[BHL_BLOCK], third[BHL_BLOCK];
    float high[BHL_BLOCK], middle[BHL_BLOCK], low[BHL_BLOCK];
} Walks;

/* Floats that are not negative sort as their bits do, and integers sort without a branch. So a key
 * is a fraction's bits, with its axis in place of the last two. */
static inline gint32 enter_cell(float coordinate, int size, int axis, int *cell)
{
    const gint32 one = ((FloatBits){1}).bits, bits = ((FloatBits){coordinate}).bits,
                 positive = MAX(bits, 0);
    const float position = ((FloatBits){.bits = MIN(positive, one)}).real * (size - 1);
    const int below = (int)position, last = size - 2;

    *cell = MIN(below, last);
    return (((FloatBits){position - *cell}).bits & ~3) | axis;
}

static inline float fraction_of(gint32 key)
{
    return ((FloatBits){.bits = key & ~3}).real;
}

static inline int step_of(gint32 key, int size)
{
    return 4 + (-(key & 1) & (4 * size - 4)) + (-(key >> 1 & 1) & (4 * size * size - 4));
}

static inline void find_walks(int size, BhlColours at, Walks *walks)
{
    const int diagonal = 4 * (1 + size + size * size);

    for (int i = 0; i < at.n; i++) {
        int cx, cy, cz;
        const gint32 x = enter_cell(at.c[0][i], size, 0, &cx),
                     y = enter_cell(at.c[1][i], size, 1, &cy),
                     z = enter_cell(at.c[2][i], size, 2, &cz);
        const gint32 upper = MAX(x, y), lower = MIN(x, y), high = MAX(upper, z),
                     low = MIN(lower, z);
        const int first = 4 * (cx + size * (cy + size * cz));
        walks->first[i] = first;
        walks->second[i] = first + step_of(high, size);
        walks->third[i] = first + diagonal - step_of(low, size);
        walks->high[i] = fraction_of(high);
        walks->middle[i] = fraction_of(x ^ y ^ z ^ high ^ low);
        walks->low[i] = fraction_of(low);
    }
}

static inline Node follow_walk(const float *nodes, int diagonal, const Walks *walks, int i)
{
    Node a = *(const Node *)(nodes + walks->first[i]);
    Node b = *(const Node *)(nodes + walks->second[i]);
    Node c = *(const Node *)(nodes + walks->third[i]);
    Node d = *(const Node *)(nodes + walks->first[i] + diagonal);
    return a + walks->high[i] * (b - a) + walks->middle[i] * (c - b) + walks->low[i] * (d - c);
}

/* nearest_level() for what a table gives, which is never NaN. Clamping its bits takes two
 * instructions, where the compiler makes eight of a comparison of floats. */
static inline int level_of_entry(float value, int top)
{
    const gint32 bits = ((FloatBits){value * top + 0.5f}).bits, positive = MAX(bits, 0);
    const gint32 most = ((FloatBits){top}).bits;

    return (int)((FloatBits){.bits = MIN(positive, most)}).real;
}

static void lookup_float(const BhlTable *table, const BhlColours *colours)
{
    const int size = table->size, diagonal = 4 * (1 + size + size * size);
    Walks walks;
    float found[4 * BHL_BLOCK];

    for (int start = 0; start < colours->n; start += BHL_BLOCK) {
        BhlColours part = bhl_colours_view(colours, start, BHL_BLOCK);
        find_walks(size, part, &walks);
        for (int i = 0; i < part.n; i++)
            *(Node *)(found + 4 * i) = follow_walk(table->nodes, diagonal, &walks, i);
#pragma omp simd
        for (int i = 0; i < part.n; i++) {
            part.c[0][i] = found[4 * i];
            part.c[1][i] = found[4 * i + 1];
            part.c[2][i] = found[4 * i + 2];
        }
    }
}

static void lookup16(const BhlTable *table, const guint16 *in, guint16 *out, int n)
{
    const int size = table->size, diagonal = 4 * (1 + size + size * size);
    Walks walks;
    BhlBlock block;
    float found[3 * BHL_BLOCK + 1]; /* each node's unused float is overwritten by the next */

    for (int start = 0; start < n; start += BHL_BLOCK) {
        BhlColours part = bhl_block_view(&block, MIN(BHL_BLOCK, n - start));
        unpack_depth(BHL_DEPTH_16, in + 3 * start, part);
        find_walks(size, part, &walks);
        for (int i = 0; i < part.n; i++)
            *(Node *)(found + 3 * i) = follow_walk(table->nodes, diagonal, &walks, i);
#pragma omp simd
        for (int i = 0; i < 3 * part.n; i++)
            out[3 * start + i] = level_of_entry(found[i], G_MAXUINT16);
    }
}
