#include "core/colour/grain.h"

#include "core/base/arithmetic.h"

constexpr int SIDE = BHL_GRAIN_SIDE;
constexpr int COLUMNS = BHL_BLOCK - 16; /* whole vectors, with room for the margins in a block */

typedef struct {
    const BhlRecolour *recolour;
    BhlDepth depth;
    gboolean linear;
    float amount;
} Pass;

/* Grain is judged as the eye sees it, so linear values are compared by their roots. */
static void load_row(const Pass *pass, const void *triples, BhlBlock *block, int n)
{
    BhlColours row = bhl_block_view(block, n);

    bhl_colour_kernels()->unpack(pass->depth, triples, &row);
    if (pass->linear)
        bhl_colour_kernels()->root(&row);
}

static void store_row(const Pass *pass, BhlBlock *block, int n, void *triples)
{
    BhlColours row = bhl_block_view(block, n);

    if (pass->linear)
        bhl_colour_kernels()->square(&row);
    bhl_colour_kernels()->pack(pass->depth, &row, triples);
}

/* Works down a narrow band, keeping its last SIDE rows in a ring. */
static void run_band(const Pass *pass, const BhlTile *in, const BhlTile *out, int left, int width)
{
    const gsize offset = (gsize)left * 3 * bhl_depth_bytes(pass->depth);
    const int wide = width + 2 * BHL_GRAIN_MARGIN;
    BhlBlock before[SIDE], after[SIDE], calmed;
    float recoloured[3 * BHL_BLOCK];

    for (int y = 0; y < in->height; y++) {
        const guint8 *row = in->data + y * in->stride + offset;
        bhl_recolour_row(pass->recolour, row, recoloured, wide);
        load_row(pass, row, &before[y % SIDE], wide);
        load_row(pass, recoloured, &after[y % SIDE], wide);
        int top = y - (SIDE - 1);
        if (top < 0)
            continue;
        bhl_colour_kernels()->limit_grain(before, after, top % SIDE, pass->amount, &calmed, width);
        store_row(pass, &calmed, width, out->data + top * out->stride + offset);
    }
}

void bhl_grain_recolour(const BhlRecolour *recolour, const BhlSpace *space, BhlDepth depth,
                        float amount, const BhlTile *in, const BhlTile *out)
{
    const Pass pass = {recolour, depth, !bhl_space_is_perceptual(space), amount};

    for (int left = 0; left < out->width; left += COLUMNS)
        run_band(&pass, in, out, left, MIN(COLUMNS, out->width - left));
}
