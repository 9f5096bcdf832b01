#include "vips-op/write/inks.h"

#include "core/base/arithmetic.h"

#include <lcms2.h>

constexpr int BLACKS = BHL_BLACK_NODES;
/* The nodes with one amount of black. */
constexpr int SLICE = BHL_INK_NODES * BHL_INK_NODES * BHL_INK_NODES;
constexpr int SEPARATION_SIZE = 49; /* as Little-CMS has it, so that the nodes line up */

/* One table from inks to inks would be wrong in the shadows, where a cell spans separations that
 * do not mix in proportion. Colours do, so the first table ends in Lab. */
struct BhlInks {
    const BhlEncoding *encoding;
    BhlInkTable to_lab;
    BhlTable *separation;
    float black_only[BLACKS][4]; /* what becomes of each amount of black alone */
};

/* Of the node at index in a lattice with size nodes on each of its axes. */
static void list_coordinates(int size, int axes, int index, guint16 *values)
{
    for (int k = 0; k < axes; k++, index /= size)
        values[k] = (index % size * G_MAXUINT16 + (size - 1) / 2) / (size - 1);
}

static BhlTable *bake_separation(const BhlEncoding *encoding)
{
    enum {
        PLANE = SEPARATION_SIZE * SEPARATION_SIZE
    };
    BhlTable *table = bhl_table_new(SEPARATION_SIZE);
    guint16 lab[3 * PLANE], inks[4 * PLANE];

    for (int first = 0; first < bhl_table_count(table); first += PLANE) {
        for (int i = 0; i < PLANE; i++)
            list_coordinates(SEPARATION_SIZE, 3, first + i, lab + 3 * i);
        cmsDoTransform(encoding->from_lab, lab, inks, PLANE);
        for (int i = 0; i < 4 * PLANE; i++)
            table->nodes[4 * first + i] = inks[i] * (1.0f / G_MAXUINT16);
    }
    return table;
}

/* The black ink that alone prints this lightness. ramp has the lightness of each node's. */
static float black_for(const float ramp[BLACKS], float lightness)
{
    int step = 0;

    while (step < BLACKS - 2 && ramp[step + 1] > lightness)
        step++;
    const float part = (ramp[step] - lightness) / maxf(ramp[step] - ramp[step + 1], 1e-6f);
    return (step + clampf(part, 0, 1)) / (BLACKS - 1);
}

/* Solid text must not be screened. Bare paper follows the look, as it is also a photograph's white,
 * and the faintest tints lead to it. */
static void bake_black_only(BhlInks *inks, const float ramp[BLACKS])
{
    const guint16 paper[4] = {};
    guint16 changed[4];

    bhl_colour_kernels()->lookup_inks(&inks->to_lab, inks->separation, BHL_DEPTH_16, paper, changed,
                                      1);
    for (int k = 0; k < 4; k++)
        inks->black_only[0][k] = changed[k] * (1.0f / G_MAXUINT16);
    for (int i = 1; i < BLACKS - 1; i++)
        inks->black_only[i][3] = black_for(ramp, inks->to_lab.nodes[4 * i * SLICE]);
    inks->black_only[BLACKS - 1][3] = 1;
}

BhlInks *bhl_inks_new(const BhlEncoding *encoding, const BhlFilter *filter)
{
    BhlInks *inks = g_new0(BhlInks, 1);
    g_autofree guint16 *nodes = g_new(guint16, 4 * SLICE);
    g_autofree guint16 *lab = g_new(guint16, 3 * SLICE);
    g_autofree guint16 *changed = g_new(guint16, 3 * SLICE);
    float ramp[BLACKS];

    inks->encoding = encoding;
    inks->separation = bake_separation(encoding);
    for (int i = 0; i < SLICE; i++)
        list_coordinates(BHL_INK_NODES, 3, i, nodes + 4 * i);
    for (int black = 0; black < BLACKS; black++) {
        for (int i = 0; i < SLICE; i++)
            list_coordinates(BLACKS, 1, black, nodes + 4 * i + 3);
        cmsDoTransform(encoding->to_lab, nodes, lab, SLICE);
        filter->run(filter->state, &(BhlTile){(guint8 *)lab, .width = SLICE, .height = 1},
                    &(BhlTile){(guint8 *)changed, .width = SLICE, .height = 1});
        for (int i = 0; i < SLICE; i++)
            for (int k = 0; k < 3; k++)
                inks->to_lab.nodes[4 * (black * SLICE + i) + k] =
                    changed[3 * i + k] * (1.0f / G_MAXUINT16);
        ramp[black] = lab[0] * (1.0f / G_MAXUINT16);
    }
    bake_black_only(inks, ramp);
    return inks;
}

void bhl_inks_free(BhlInks *inks)
{
    g_free(inks->separation);
    g_free(inks);
}

static inline int ink_at(gboolean deep, const VipsPel *pixels, gssize i)
{
    return deep ? ((const guint16 *)pixels)[i] : pixels[i];
}

static inline gboolean has_colour(gboolean deep, const VipsPel *pixels, gssize i)
{
    return ink_at(deep, pixels, i) | ink_at(deep, pixels, i + 1) | ink_at(deep, pixels, i + 2);
}

/* Whether black alone changes by half its range around this pixel, along its row and its column. */
static inline gboolean is_at_edge(gboolean deep, VipsRegion *in, int x, int y, int solid)
{
    const VipsRect *valid = &in->valid;
    int least = solid, most = 0;

    for (int step = -BHL_INKS_REACH; step <= BHL_INKS_REACH; step++) {
        const int column = CLAMP(x + step, valid->left, VIPS_RECT_RIGHT(valid) - 1);
        const int row = CLAMP(y + step, valid->top, VIPS_RECT_BOTTOM(valid) - 1);
        const VipsPel *near[] = {VIPS_REGION_ADDR(in, column, y), VIPS_REGION_ADDR(in, x, row)};
        for (int i = 0; i < 2; i++) {
            const int black = ink_at(deep, near[i], 3);
            if (has_colour(deep, near[i], 0))
                return FALSE;
            least = MIN(least, black);
            most = MAX(most, black);
        }
    }
    return most - least >= solid / 2;
}

/* Text in four inks would show every error of register. Tints are spared only at its edges: half of
 * a grey photograph can be in black alone, and would be toned in patches. */
static inline void keep_black_only(const BhlInks *inks, gboolean deep, VipsRegion *in, int left,
                                   int y, VipsPel *out, int n)
{
    const VipsPel *pixels = VIPS_REGION_ADDR(in, left, y);
    const gssize bands = inks->encoding->bands;
    const int solid = deep ? G_MAXUINT16 : G_MAXUINT8;

    for (int x = 0; x < n; x++) {
        const int black = ink_at(deep, pixels, x * bands + 3);
        if (has_colour(deep, pixels, x * bands) || !black ||
            (black < solid && !is_at_edge(deep, in, left + x, y, solid)))
            continue;
        const float position = (float)black / solid * (BLACKS - 1);
        const int step = MIN((int)position, BLACKS - 2);
        for (int k = 0; k < 4; k++) {
            const float low = inks->black_only[step][k], high = inks->black_only[step + 1][k];
            const int level = nearest_level(low + (position - step) * (high - low), solid);
            if (deep)
                ((guint16 *)out)[x * bands + k] = level;
            else
                out[x * bands + k] = level;
        }
    }
}

void bhl_inks_map_row(const BhlInks *inks, VipsRegion *in, int left, int y, VipsPel *out, int n)
{
    bhl_encoding_map_inks(inks->encoding, &inks->to_lab, inks->separation,
                          VIPS_REGION_ADDR(in, left, y), out, n);
    /* A constant depth in each call gives each its own loop. */
    if (inks->encoding->format == VIPS_FORMAT_UCHAR)
        keep_black_only(inks, FALSE, in, left, y, out, n);
    else
        keep_black_only(inks, TRUE, in, left, y, out, n);
}
