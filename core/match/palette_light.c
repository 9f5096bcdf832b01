#include "core/match/palette_light.h"

#include "core/match/basis_light.h"
#include "core/mixture/posterior.h"

constexpr int CELLS = 128;

/* Each colour weighs the root of its share, but a speck no more than it deserves. */
static BhlColours *palette_of(const BhlCells *cells)
{
    const float speck = 0.002f;
    BhlColours *palette = bhl_palette(cells, CELLS, 0.45f, NULL);

    for (int i = 0; i < palette->n; i++)
        palette->weight[i] /= sqrtf(palette->weight[i] + speck);
    bhl_colours_normalise(palette);
    return palette;
}

/* The mean distance from each colour of from to the nearest of to. */
static float mean_gap(const BhlColours *from, const BhlColours *to)
{
    float sum = 0;

    for (int i = 0; i < from->n; i++) {
        float least = G_MAXFLOAT;
#pragma omp simd reduction(min : least)
        for (int j = 0; j < to->n; j++)
            least = minf(least, bhl_squared_distance(from, i, to, j));
        sum += from->weight[i] * sqrtf(least);
    }
    return sum;
}

static float gap_between(const BhlColours *a, const BhlColours *b)
{
    return (mean_gap(a, b) + mean_gap(b, a)) / 2;
}

/* In Lab units, parts of one scene have a gap of under 7 before the fit and about 4 after it. Most
 * unrelated pictures have over 8 and 6. */
BhlPaletteLight bhl_palette_light(const BhlCells *source, const BhlCells *example, gboolean if_near,
                                  int steps)
{
    g_autoptr(BhlColours) from = palette_of(source), to = palette_of(example);
    const float near = smoothstep(8, 7, gap_between(from, to));
    BhlLight light = {.shoulder = BHL_USUAL_SHOULDER};

    if (if_near && near == 0)
        return (BhlPaletteLight){light, 0};
    g_autoptr(BhlMap) map = bhl_gmm_fit(&(BhlGmm){
        .components = from,
        .posterior = bhl_posterior_mutual(from, to),
        .basis = bhl_basis_light_new(from, &light, FALSE),
        .first_sigma = 8,
        .last_sigma = 3,
        .steps = 2 * steps,
        .momentum = 0.6f,
    });
    if (!map)
        return (BhlPaletteLight){bhl_light_scaled(light, 0), 0};
    g_autoptr(BhlColours) mapped = bhl_map_colours(map, from);
    const float gap = gap_between(mapped, to);

    return (BhlPaletteLight){bhl_light_scaled(light, 0.2f + 0.8f * smoothstep(6.5f, 4, gap)),
                             near * smoothstep(5.4f, 4.2f, gap) *
                                 smoothstep(6, 3, bhl_light_surprise(&light))};
}
