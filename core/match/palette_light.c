#include "core/match/palette_light.h"

#include "core/match/basis_light.h"
#include "core/mixture/posterior.h"

enum {
    CELLS = 128
};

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
        for (int j = 0; j < to->n; j++)
            least = minf(least, bhl_squared_distance(from, i, to, j));
        sum += from->weight[i] * sqrtf(least);
    }
    return sum;
}

BhlLight bhl_palette_light(const BhlCells *source, const BhlCells *example, int steps)
{
    g_autoptr(BhlColours) from = palette_of(source), to = palette_of(example);
    BhlLight light = {.shoulder = BHL_USUAL_SHOULDER};
    g_autoptr(BhlMap) map = bhl_gmm_fit(&(BhlGmm){
        .components = from,
        .posterior = bhl_posterior_mutual(from, to),
        .basis = bhl_basis_light_new(from, &light, FALSE),
        .first_sigma = 8,
        .last_sigma = 3,
        .steps = 2 * steps,
        .momentum = 0.6f,
    });
    g_autoptr(BhlColours) mapped = bhl_map_colours(map, from);
    /* In Lab units: parts of one scene end about 4 apart, and most unrelated pictures beyond 6. */
    const float gap = (mean_gap(mapped, to) + mean_gap(to, mapped)) / 2;

    return bhl_light_scaled(light, map ? 0.2f + 0.8f * smoothstep(6.5f, 4, gap) : 0);
}
