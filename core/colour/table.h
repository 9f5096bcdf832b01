/* A 3D colour look-up table over the unit cube, read by tetrahedral interpolation. */
#pragma once

#include "core/base/colours.h"

constexpr int BHL_TABLE_MAX_SIZE = 256;
constexpr int BHL_TABLE8_MAX_SIZE = 65;
constexpr int BHL_INK_NODES = 17;
/* Black moves lightness most, and looks are steepest in the shadows. */
constexpr int BHL_BLACK_NODES = 65;

typedef struct {
    int size; /* nodes along each axis, from 2 to BHL_TABLE_MAX_SIZE */
    /* 4 floats a node, the last for a fourth ink. The first axis runs fastest. */
    alignas(16) float nodes[];
} BhlTable;

/* A tetrahedron's four corners in the order of the walk; see lookup.h. Each channel has 10 bits, in
 * quarters of a level. Blue is split so that two neighbours' values can be weighed in one step. */
typedef struct {
    alignas(16) guint16 red[4]; /* below the upper five bits of blue */
    guint16 green[4];           /* above the lower five */
} BhlCorners;

/* A table for 8-bit pixels, laid out so that a pixel needs one load and no gather. */
typedef struct {
    int size;             /* up to BHL_TABLE8_MAX_SIZE */
    BhlCorners corners[]; /* of the six tetrahedra of each cell */
} BhlTable8;

/* From CMYK to triples, with nodes as in a BhlTable. Cyan runs fastest. */
typedef struct {
    alignas(16) float nodes[4 * BHL_INK_NODES * BHL_INK_NODES * BHL_INK_NODES * BHL_BLACK_NODES];
} BhlInkTable;

/* Changes up to BHL_BLOCK colours in place. */
typedef void BhlColourFunction(gconstpointer state, const BhlColours *colours);

/* Zeroed. */
BhlTable *bhl_table_new(int size);
/* Holds what function makes of each node's coordinates; NULL gives the identity. */
BhlTable *bhl_table_bake(int size, BhlColourFunction *function, gconstpointer state);
/* Whether it is small enough, and has no value that the narrow fields would clip. */
gboolean bhl_table_fits_8(const BhlTable *table);
BhlTable8 *bhl_table_to_8(const BhlTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlTable, g_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlTable8, g_aligned_free)

static inline int bhl_table_count(const BhlTable *table)
{
    return table->size * table->size * table->size;
}
