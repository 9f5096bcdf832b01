#include "core/colour/recolour.h"

#include "core/base/arithmetic.h"

/* For a look from another space; finer than a fitted look, as their nodes do not line up. */
constexpr int CONVERTED_TABLE_SIZE = 49;

struct BhlRecolour {
    BhlLook *look;
    float strength;
    BhlSpace space;
    BhlDepth depth;
    gboolean same_space;
    float to_look[9], from_look[9];
    /* At most one is set. Without either, each pixel is worked out in full. */
    BhlTable *table;
    BhlTable8 *table8;
    BhlTable *of_roots; /* for linear light: between the square roots of values from 0 to 1 */
};

static void chain(const float *second, const float *first, float product[9])
{
    for (int i = 0; i < 9; i++) {
        double sum = 0;
        for (int k = 0; k < 3; k++)
            sum += (double)second[i / 3 * 3 + k] * first[3 * k + i % 3];
        /* Rounding must not push colours out of a space with the same primaries. */
        product[i] = fabs(sum) < 1e-6 ? 0 : sum;
    }
}

static void map_values(gconstpointer state, const BhlColours *colours)
{
    const BhlRecolour *recolour = state;
    const gboolean bounded = recolour->depth != BHL_DEPTH_FLOAT;
    BhlBlock block;
    BhlColours origin = bhl_block_view(&block, colours->n);

    if (recolour->same_space && bounded) {
        bhl_look_map_values(recolour->look, recolour->strength, colours);
        return;
    }
    bhl_space_to_linear(&recolour->space, colours);
    if (bounded)
        bhl_colours_copy(&origin, colours);
    bhl_colour_kernels()->multiply(recolour->to_look, colours);
    bhl_look_map_linear(recolour->look, recolour->strength, colours);
    bhl_colour_kernels()->multiply(recolour->from_look, colours);
    if (bounded)
        bhl_space_limit(&recolour->space, 0, &origin, colours);
    bhl_space_from_linear(&recolour->space, colours);
}

static void map_roots(gconstpointer recolour, const BhlColours *colours)
{
    bhl_colour_kernels()->square(colours);
    map_values(recolour, colours);
    bhl_colour_kernels()->root(colours);
}

BhlRecolour *bhl_recolour_new(BhlLook *look, float strength, const BhlSpace *space, BhlDepth depth)
{
    BhlRecolour *recolour = g_new0(BhlRecolour, 1);

    recolour->look = look;
    recolour->strength = strength;
    recolour->space = *space;
    recolour->depth = depth;
    recolour->same_space = bhl_space_equal(space, &look->space);
    chain(look->space.from_xyz, space->to_xyz, recolour->to_look);
    chain(space->from_xyz, look->space.to_xyz, recolour->from_look);

    if (space->kind == BHL_SPACE_LINEAR && bhl_look_is_plain(look))
        recolour->of_roots = bhl_table_bake(CONVERTED_TABLE_SIZE, map_roots, recolour);
    /* No even lattice follows unbounded values, linear shadows or a look's own 1D curves. */
    if (depth == BHL_DEPTH_FLOAT || !bhl_space_is_perceptual(space) || !bhl_look_is_plain(look))
        return recolour;
    if (depth == BHL_DEPTH_8 && recolour->same_space && !bhl_table_fits_8(look->table))
        return recolour;

    if (recolour->same_space && strength == 1)
        recolour->table = g_steal_pointer(&look->table);
    else if (recolour->same_space)
        recolour->table = bhl_table_bake(look->table->size, map_values, recolour);
    else
        recolour->table = bhl_table_bake(CONVERTED_TABLE_SIZE, map_values, recolour);
    g_clear_pointer(&recolour->look, bhl_look_free);
    if (depth == BHL_DEPTH_8) {
        recolour->table8 = bhl_table_to_8(recolour->table);
        g_clear_pointer(&recolour->table, g_free);
    }
    return recolour;
}

void bhl_recolour_free(BhlRecolour *recolour)
{
    g_clear_pointer(&recolour->look, bhl_look_free);
    g_free(recolour->table);
    g_aligned_free(recolour->table8);
    g_free(recolour->of_roots);
    g_free(recolour);
}

/* Beyond this, light overflows on its way through the conversions. */
static inline gboolean is_wild(float value)
{
    return !(fabsf(value) < 1e15f);
}

static void restore_wild_pixels(const float *in, float *out, int n)
{
    int found = 0;

    for (int i = 0; i < 3 * n; i++)
        found |= is_wild(in[i]);
    for (int i = 0; found && i < 3 * n; i += 3)
        if (is_wild(in[i]) || is_wild(in[i + 1]) || is_wild(in[i + 2]))
            memcpy(out + i, in + i, 3 * sizeof(float));
}

static inline gboolean is_outside(const BhlColours *colours, int i)
{
    const float r = colours->c[0][i], g = colours->c[1][i], b = colours->c[2][i];

    return minf(minf(minf(r, g), b), 1 - maxf(maxf(r, g), b)) < 0;
}

/* Each pixel takes its own way, so that the result does not depend on its block. */
static void map_by_roots(const BhlRecolour *recolour, const BhlColours *colours)
{
    BhlBlock block;
    BhlColours outside = bhl_block_view(&block, 0);
    int places[BHL_BLOCK], found = 0;

    for (int i = 0; i < colours->n; i++)
        found |= is_outside(colours, i);
    for (int i = 0; found && i < colours->n; i++) {
        for (int k = 0; k < 3; k++)
            block.c[k][outside.n] = colours->c[k][i];
        places[outside.n] = i;
        outside.n += is_outside(colours, i);
    }
    bhl_colour_kernels()->root(colours);
    bhl_colour_kernels()->lookup_float(recolour->of_roots, colours);
    bhl_colour_kernels()->square(colours);
    if (found)
        map_values(recolour, &outside);
    for (int j = 0; j < outside.n; j++)
        for (int k = 0; k < 3; k++)
            colours->c[k][places[j]] = block.c[k][j];
}

static void map_each_pixel(const BhlRecolour *recolour, const guint8 *in, guint8 *out, int n)
{
    const gsize pixel_bytes = 3 * bhl_depth_bytes(recolour->depth);
    BhlBlock block;

    for (int start = 0; start < n; start += BHL_BLOCK) {
        BhlColours part = bhl_block_view(&block, MIN(BHL_BLOCK, n - start));
        const void *from = in + start * pixel_bytes;
        void *to = out + start * pixel_bytes;
        bhl_colour_kernels()->unpack(recolour->depth, from, &part);
        if (recolour->of_roots)
            map_by_roots(recolour, &part);
        else
            map_values(recolour, &part);
        bhl_colour_kernels()->pack(recolour->depth, &part, to);
        if (recolour->depth == BHL_DEPTH_FLOAT)
            restore_wild_pixels(from, to, part.n);
    }
}

void bhl_recolour_row(const BhlRecolour *recolour, const void *in, void *out, int n)
{
    if (recolour->table8)
        bhl_colour_kernels()->lookup8(recolour->table8, in, out, n);
    else if (recolour->table)
        bhl_colour_kernels()->lookup16(recolour->table, in, out, n);
    else
        map_each_pixel(recolour, in, out, n);
}
