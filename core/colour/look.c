#include "core/colour/look.h"

#include "core/base/arithmetic.h"

BhlLook *bhl_look_new(const BhlSpace *space, BhlTable *table)
{
    BhlLook *look = g_new0(BhlLook, 1);

    look->space = *space;
    look->table = table;
    look->curve_domain = look->table_domain = BHL_UNIT_DOMAIN;
    return look;
}

void bhl_look_free(BhlLook *look)
{
    g_free(look->curves);
    g_free(look->table);
    g_free(look);
}

gboolean bhl_look_is_plain(const BhlLook *look)
{
    gboolean plain = !look->curves && look->table;

    for (int k = 0; k < 3; k++)
        plain = plain && look->table_domain.least[k] == 0 && look->table_domain.most[k] == 1;
    return plain;
}

gboolean bhl_look_is_neutral(const BhlLook *look)
{
    BhlBlock block;
    BhlColours greys = bhl_block_view(&block, BHL_BLOCK);

    for (int i = 0; i < BHL_BLOCK; i++)
        block.c[0][i] = block.c[1][i] = block.c[2][i] = i / (BHL_BLOCK - 1.0f);
    bhl_look_map_values(look, 1, &greys);
    for (int i = 0; i < BHL_BLOCK; i++)
        if (fabsf(block.c[0][i] - block.c[1][i]) + fabsf(block.c[2][i] - block.c[1][i]) >
            1 / 255.0f)
            return FALSE;
    return TRUE;
}

/* Turns values into coordinates from 0 to 1, and adds what lay outside the domain to excess. */
static void enter_domain(const BhlDomain *domain, const BhlColours *colours, BhlBlock *excess)
{
    for (int k = 0; k < 3; k++) {
        const float least = domain->least[k], most = domain->most[k];
        for (int i = 0; i < colours->n; i++) {
            float inside = clampf(colours->c[k][i], least, most);
            excess->c[k][i] += colours->c[k][i] - inside;
            colours->c[k][i] = (inside - least) / (most - least);
        }
    }
}

static void follow_curves(const BhlLook *look, const BhlColours *colours)
{
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < colours->n; i++) {
            float position = colours->c[k][i] * (look->curve_size - 1);
            int step = (int)clampf(position, 0, look->curve_size - 2);
            const float *entry = look->curves + 3 * step + k;
            colours->c[k][i] = entry[0] + (position - step) * (entry[3] - entry[0]);
        }
}

static void map_in_stages(const BhlLook *look, const BhlColours *colours)
{
    BhlBlock excess = {};

    if (look->curves) {
        enter_domain(&look->curve_domain, colours, &excess);
        follow_curves(look, colours);
    }
    if (look->table) {
        enter_domain(&look->table_domain, colours, &excess);
        bhl_colour_kernels()->lookup_float(look->table, colours);
    }
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < colours->n; i++)
            colours->c[k][i] += excess.c[k][i];
}

void bhl_look_map_values(const BhlLook *look, float strength, const BhlColours *colours)
{
    BhlBlock block;
    BhlColours before = bhl_block_view(&block, colours->n);
    const gboolean partial = strength < 1;

    if (partial)
        bhl_colours_copy(&before, colours);
    if (bhl_look_is_plain(look))
        bhl_colour_kernels()->lookup_float(look->table, colours);
    else
        map_in_stages(look, colours);
    for (int k = 0; k < 3 && partial; k++)
        for (int i = 0; i < colours->n; i++)
            colours->c[k][i] = before.c[k][i] + strength * (colours->c[k][i] - before.c[k][i]);
}

static void map_inside(const BhlLook *look, float strength, const BhlColours *colours)
{
    bhl_space_from_linear(&look->space, colours);
    bhl_look_map_values(look, strength, colours);
    bhl_space_to_linear(&look->space, colours);
}

/* A colour with a negative channel lies on a line from grey through the edge of the space. The look
 * continues along that line at the slope that it has from halfway to the edge. */
static void map_too_saturated(const BhlLook *look, float strength, const BhlColours *colours)
{
    const float *y = look->space.to_xyz + 3;
    BhlBlock block;
    BhlColours halfway = bhl_block_view(&block, colours->n);
    float beyond[BHL_BLOCK];

#pragma omp simd
    for (int i = 0; i < colours->n; i++) {
        float r = colours->c[0][i], g = colours->c[1][i], b = colours->c[2][i];
        float low = minf(minf(r, g), minf(b, 0));
        float grey = clampf(maxf(y[0] * r + y[1] * g + y[2] * b, -0.25f * low), 1e-9f, 1);
        float edge = grey / (grey - low);
        beyond[i] = -2 * low / grey;
        for (int k = 0; k < 3; k++) {
            colours->c[k][i] -= (1 - edge) * (colours->c[k][i] - grey);
            halfway.c[k][i] = (colours->c[k][i] + grey) / 2;
        }
    }
    map_inside(look, strength, colours);
    map_inside(look, strength, &halfway);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < colours->n; i++)
            colours->c[k][i] += beyond[i] * (colours->c[k][i] - halfway.c[k][i]);
}

static gboolean any_negative(const BhlColours *colours)
{
    int found = 0;

    for (int k = 0; k < 3; k++)
        for (int i = 0; i < colours->n; i++)
            found |= colours->c[k][i] < 0;
    return found;
}

/* The brightest light that the look has entries for; at least white. */
static float brightest(const BhlLook *look)
{
    BhlDomain domain = look->curves ? look->curve_domain : look->table_domain;
    BhlColours top = {1, {domain.most, domain.most + 1, domain.most + 2}, NULL};

    bhl_space_to_linear(&look->space, &top);
    return maxf(minf(minf(domain.most[0], domain.most[1]), domain.most[2]), 1);
}

void bhl_look_map_linear(const BhlLook *look, float strength, const BhlColours *colours)
{
    float exposure[BHL_BLOCK];

    /* A colour above white gets the look of itself at a lower exposure. */
    bhl_colour_kernels()->expose(brightest(look), colours, exposure);
    if (any_negative(colours))
        map_too_saturated(look, strength, colours);
    else
        map_inside(look, strength, colours);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < colours->n; i++)
            colours->c[k][i] *= exposure[i];
}
