#include "core/treatment/posterior_bounded.h"

#include "core/mixture/posterior.h"
#include "core/treatment/bounds.h"

#include <math.h>

typedef struct {
    BhlPosterior rule;
    BhlPosterior *balanced;
    const BhlColours *components;
    BhlColours *treated, *palette;
    BhlColours *unbounded; /* where the balanced rule alone would have taken the components */
    float reach;
} Bounded;

static void bounded_step(BhlPosterior *rule, const BhlColours *means, float sigma,
                         const BhlColours *steps)
{
    Bounded *bounded = (Bounded *)rule;

    bounded->balanced->step(bounded->balanced, bounded->unbounded, sigma, steps);
    for (int i = 0; i < means->n; i++) {
        steps->c[0][i] = bounded->treated->c[0][i];
        for (int k = 1; k < 3; k++)
            steps->c[k][i] = bounded->unbounded->c[k][i] += steps->c[k][i];
    }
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
    g_free(bounded);
}

/* Lightness only serves to pair shadows with shadows, whatever the exposures, and counts for less
 * than colour. Also sets mean. */
static BhlColours *with_standard_lightness(const BhlColours *colours, double mean[3])
{
    const double deviation = 6, least_variance = 25;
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
        .reach = reach,
    };
    bounded->balanced = bhl_posterior_balanced(components, bounded->palette);
    for (int k = 1; k < 3; k++)
        for (int i = 0; i < treated->n; i++)
            bounded->unbounded->c[k][i] += to[k] - from[k];
    return &bounded->rule;
}
