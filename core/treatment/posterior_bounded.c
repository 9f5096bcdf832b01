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

typedef struct {
    double mean[3], covariance[9];
} Moments;

/* Lightness only serves to pair shadows with shadows, whatever the exposures, and counts for less
 * than colour. a and b are scaled about their mean, which becomes centre's. */
static BhlColours *standardised(const BhlColours *colours, const Moments *own, double scale,
                                const Moments *centre)
{
    const double deviation = 6, least_variance = 25;
    const double scales[3] = {deviation / sqrt(own->covariance[0] + least_variance), scale, scale};
    const double means[3] = {50, centre->mean[1], centre->mean[2]};
    BhlColours *standard = bhl_colours_dup(colours);

    for (int k = 0; k < 3; k++)
        for (int i = 0; i < colours->n; i++)
            standard->c[k][i] = means[k] + scales[k] * (colours->c[k][i] - own->mean[k]);
    return standard;
}

/* A mean distance, which a small lamp sways far less than a variance. */
static double colour_spread(const BhlColours *colours, const Moments *moments)
{
    double spread = 1;

    for (int i = 0; i < colours->n; i++)
        spread += colours->weight[i] *
                  hypot(colours->c[1][i] - moments->mean[1], colours->c[2][i] - moments->mean[2]);
    return spread;
}

BhlPosterior *bhl_posterior_bounded(const BhlColours *components, const BhlColours *treated,
                                    const BhlColours *palette, float reach)
{
    /* Spread over a far wider palette, the faint differences in a grey suit would become hues. */
    const double most_spreading = 3;
    Bounded *bounded = g_new(Bounded, 1);
    Moments from, to;

    bhl_colours_moments(treated, from.mean, from.covariance);
    bhl_colours_moments(palette, to.mean, to.covariance);
    const double scale =
        most_spreading * colour_spread(treated, &from) / colour_spread(palette, &to);
    *bounded = (Bounded){
        .rule = {bounded_step, bounded_free},
        .components = components,
        .treated = bhl_colours_dup(treated),
        .palette = standardised(palette, &to, fmin(scale, 1), &to),
        .unbounded = standardised(treated, &from, 1, &to),
        .reach = reach,
    };
    bounded->balanced = bhl_posterior_balanced(components, bounded->palette);
    return &bounded->rule;
}
