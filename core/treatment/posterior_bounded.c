#include "core/treatment/posterior_bounded.h"

#include "core/base/linalg.h"
#include "core/mixture/posterior.h"
#include "core/treatment/bounds.h"
#include "core/treatment/soft.h"

typedef struct {
    BhlPosterior rule;
    BhlPosterior *balanced;
    const BhlColours *components;
    BhlColours *treated, *palette;
    BhlColours *unbounded; /* where the balanced rule alone would have taken the components */
    float *likeness;       /* see likeness_of() */
    float reach;
} Bounded;

/* For each colour, a row of weights that sum to 1, over the colours that may be the same material
 * in other light. */
static float *likeness_of(const BhlColours *colours)
{
    const float halving[3] = {30, 5, 5}; /* the difference in each channel that halves a weight */
    const int n = colours->n;
    float *rows = g_new(float, (gsize)n *n);

    for (int i = 0; i < n; i++) {
        float *row = rows + i * n, total = 0;
        for (int j = 0; j < n; j++) {
            float distance = 0;
            for (int k = 0; k < 3; k++)
                distance += squaref((colours->c[k][i] - colours->c[k][j]) / halving[k]);
            total += row[j] = colours->weight[j] * fast_exp2(-distance);
        }
        for (int j = 0; j < n; j++)
            row[j] /= total;
    }
    return rows;
}

/* The balanced rule would share a mottled backdrop out among all the palette's hues. Each material
 * goes as a whole instead, and the differences within it shrink as it loses chroma. */
static void move_materials(const Bounded *bounded, const BhlColours *out)
{
    const float dull = 5; /* Lab units: the chroma below which a change of it hardly counts */
    const BhlColours *treated = bounded->treated;
    const BhlRows likeness = {bounded->likeness, out->n, out->n, out->n};
    g_autoptr(BhlColours) from = bhl_colours_new(out->n);

    memcpy(out->c[0], treated->c[0], sizeof(float) * out->n);
    for (int k = 1; k < 3; k++) {
        bhl_rows_times(likeness, treated->c[k], from->c[k]);
        bhl_rows_times(likeness, bounded->unbounded->c[k], out->c[k]);
    }
    for (int i = 0; i < out->n; i++) {
        const float scale = minf((lengthf(out->c[1][i], out->c[2][i]) + dull) /
                                     (lengthf(from->c[1][i], from->c[2][i]) + dull),
                                 1);
        for (int k = 1; k < 3; k++)
            out->c[k][i] += scale * (treated->c[k][i] - from->c[k][i]);
    }
}

static void bounded_step(BhlPosterior *rule, const BhlColours *means, float sigma,
                         const BhlColours *steps)
{
    Bounded *bounded = (Bounded *)rule;

    bounded->balanced->step(bounded->balanced, bounded->unbounded, sigma, steps);
    for (int k = 1; k < 3; k++)
        for (int i = 0; i < means->n; i++)
            bounded->unbounded->c[k][i] += steps->c[k][i];
    move_materials(bounded, steps);
    bhl_bound_palette(bounded->reach, bounded->components, bounded->treated, steps);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < means->n; i++)
            steps->c[k][i] -= means->c[k][i];
}

static void bounded_free(gpointer data)
{
    Bounded *bounded = data;

    bounded->balanced->free(bounded->balanced);
    g_free(bounded->treated);
    g_free(bounded->palette);
    g_free(bounded->unbounded);
    g_free(bounded->likeness);
    g_free(bounded);
}

/* Lightness only serves to pair shadows with shadows, whatever the exposures, and counts for less
 * than colour. Also sets mean. */
static BhlColours *with_standard_lightness(const BhlColours *colours, double mean[3])
{
    const double deviation = 4, least_variance = 25;
    BhlColours *standard = bhl_colours_dup(colours);
    double covariance[9];

    bhl_colours_moments(colours, mean, covariance);
    for (int i = 0; i < colours->n; i++)
        standard->c[0][i] =
            50 + deviation * (colours->c[0][i] - mean[0]) / sqrt(covariance[0] + least_variance);
    return standard;
}

BhlPosterior *bhl_posterior_bounded(const BhlColours *components, const BhlColours *treated,
                                    const BhlColours *palette, float reach)
{
    Bounded *bounded = g_new(Bounded, 1);
    double from[3], to[3];

    *bounded = (Bounded){
        .rule = {bounded_step, bounded_free},
        .components = components,
        .treated = bhl_colours_dup(treated),
        .palette = with_standard_lightness(palette, to),
        .unbounded = with_standard_lightness(treated, from),
        .likeness = likeness_of(components),
        .reach = reach,
    };
    bounded->balanced = bhl_posterior_balanced(components, bounded->palette);
    for (int k = 1; k < 3; k++)
        for (int i = 0; i < treated->n; i++)
            bounded->unbounded->c[k][i] += to[k] - from[k];
    return &bounded->rule;
}
