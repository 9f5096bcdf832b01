#include "core/match/calibration.h"

#include "core/analysis/chart.h"
#include "core/match/basis_grade.h"
#include "core/match/basis_light.h"

/* In Lab units: from the miss of a poor start, down to that of a patch with glare or a finger on
 * it. */
constexpr int FIRST_SIGMA = 20;
constexpr int LAST_SIGMA = 4;

typedef struct {
    BhlPosterior rule;
    const BhlColours *patches;
} PatchPosterior;

/* A patch is read to about half a Lab unit, and Cauchy's tails let a spoilt one go. */
static void patch_step(BhlPosterior *rule, const BhlColours *means, float sigma,
                       const BhlColours *steps)
{
    const BhlColours *patches = ((PatchPosterior *)rule)->patches;

    for (int i = 0; i < means->n; i++) {
        for (int k = 0; k < 3; k++)
            steps->c[k][i] = patches->c[k][i] - means->c[k][i];
        steps->weight[i] = 4 / (1 + bhl_squared_distance(means, i, patches, i) / squaref(sigma));
    }
}

static BhlMap *fit(const BhlColours *source, const BhlColours *example, BhlMap *start,
                   BhlBasis *basis, int steps)
{
    const PatchPosterior posterior = {{patch_step, g_free}, example};

    return bhl_gmm_fit(&(BhlGmm){
        .components = source,
        .start = start,
        .posterior = g_memdup2(&posterior, sizeof posterior),
        .basis = basis,
        .first_sigma = FIRST_SIGMA,
        .last_sigma = LAST_SIGMA,
        .steps = steps,
    });
}

BhlMap *bhl_calibrate(const BhlColours *source, const BhlColours *example, gboolean whole,
                      int steps, float *error)
{
    g_autoptr(BhlColours) from = bhl_light_linear(source), to = bhl_light_linear(example);
    BhlLight light = bhl_light_between(from, BHL_CHART_LIGHT_GREY, to, BHL_CHART_LIGHT_GREY);
    g_autoptr(BhlMap) fitted =
        fit(source, example, NULL, bhl_basis_light_new(source, &light, FALSE), steps);
    BhlMap *map = fitted ? bhl_light_map_new(light) : NULL;

    /* The skin tones, foliage and sky of the first row are the colours that most need to be exact.
     */
    const BhlColours knots = bhl_colours_view(source, 0, BHL_CHART_COLUMNS);
    if (map && whole)
        map = fit(source, example, map, bhl_grade_new(source, &knots), steps);
    g_autoptr(BhlColours) mapped = bhl_map_colours(map, source);
    /* A unit of dE00 is about 1.5 Lab units over a chart's colours. */
    *error = 0;
    for (int i = 0; i < source->n; i++)
        *error += sqrtf(bhl_squared_distance(mapped, i, example, i)) / source->n / 1.5f;
    return map;
}
