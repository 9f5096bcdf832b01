#include "core/colour/table.h"

#include "core/base/arithmetic.h"
#include "core/base/pages.h"

BhlTable *bhl_table_new(int size)
{
    g_assert(size >= 2 && size <= BHL_TABLE_MAX_SIZE);
    BhlTable *table = g_malloc0(sizeof *table + 4 * sizeof(float) * size * size * size);

    table->size = size;
    return table;
}

BhlTable *bhl_table_bake(int size, BhlColourFunction *function, gconstpointer state)
{
    BhlTable *table = bhl_table_new(size);
    const int lines = size * size, lines_per_block = BHL_BLOCK / size;
    float axis[BHL_TABLE_MAX_SIZE];
    BhlBlock block;

    for (int i = 0; i < size; i++)
        axis[i] = (float)i / (size - 1);
    for (int first = 0; first < lines; first += lines_per_block) {
        int n = 0;
        for (int line = first; line < MIN(lines, first + lines_per_block); line++)
            for (int i = 0; i < size; i++, n++) {
                block.c[0][n] = axis[i];
                block.c[1][n] = axis[line % size];
                block.c[2][n] = axis[line / size];
            }
        BhlColours colours = bhl_block_view(&block, n);
        if (function)
            function(state, &colours);
        float *node = table->nodes + 4 * first * size;
        for (int i = 0; i < n; i++, node += 4) {
            node[0] = block.c[0][i];
            node[1] = block.c[1][i];
            node[2] = block.c[2][i];
            node[3] = 0;
        }
    }
    return table;
}

static inline guint32 quarter_levels(float value)
{
    return nearest_level(value, 4 * 255);
}

gboolean bhl_table_fits_8(const BhlTable *table)
{
    const int values = 4 * bhl_table_count(table);
    int outside = 0;

    if (table->size > BHL_TABLE8_MAX_SIZE)
        return FALSE;
    for (int i = 0; i < values; i++)
        outside |= fabsf(table->nodes[i] - 0.5f) > 0.501f;
    return !outside;
}

/* The two words of a corner, red's in the lower half. */
static guint32 pack_corner(const float *node)
{
    const guint32 blue = quarter_levels(node[2]);

    return quarter_levels(node[0]) | blue >> 5 << 10 |
           (quarter_levels(node[1]) << 5 | (blue & 31)) << 16;
}

static inline BhlCorners join_corners(guint32 a, guint32 b, guint32 c, guint32 d)
{
    return (BhlCorners){{a, b, c, d}, {a >> 16, b >> 16, c >> 16, d >> 16}};
}

BhlTable8 *bhl_table_to_8(const BhlTable *table)
{
    const int size = table->size, cells = size - 1;
    const int stride[3] = {1, size, size * size}, diagonal = 1 + size + size * size;
    g_autofree guint32 *nodes = g_new0(guint32, bhl_table_count(table));
    BhlTable8 *narrow =
        bhl_pages_alloc(sizeof *narrow + sizeof *narrow->corners * 6 * cells * cells * cells);
    BhlCorners *corners = narrow->corners;

    g_assert(size <= BHL_TABLE8_MAX_SIZE);
    narrow->size = size;
    for (int i = 0; i < bhl_table_count(table); i++)
        nodes[i] = pack_corner(table->nodes + 4 * i);
    for (int line = 0; line < cells * cells; line++) {
        const guint32 *node = nodes + line / cells * stride[2] + line % cells * stride[1];
        for (int x = 0; x < cells; x++, node++)
#pragma GCC unroll 6
            for (int walk = 0; walk < 6; walk++) {
                const int first = walk / 2, last = (first + 1 + walk % 2) % 3; /* axes */
                *corners++ = join_corners(node[0], node[stride[first]],
                                          node[diagonal - stride[last]], node[diagonal]);
            }
    }
    return narrow;
}
