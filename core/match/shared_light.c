#include "core/match/shared_light.h"

#include "core/base/arithmetic.h"
#include "core/match/basis_light.h"

/* Breaks ties between starts in favour of the usual lights. */
static float plausibility(const BhlLight *light)
{
    return 1 / (1 + bhl_light_surprise(light) / 16);
}

/* Each region votes for the light that would make it what the example shows in its place. */
static BhlLight most_voted(const BhlRegionPrior *prior, const BhlColours *source)
{
    const float exposure = 0.25f, cast = 0.08f; /* stops within which two votes agree */
    g_autoptr(BhlColours) votes = bhl_colours_new(BHL_REGIONS);
    g_autoptr(BhlColours) in_place = bhl_light_linear(prior->overlay->colours);
    BhlLight lights[BHL_REGIONS];
    float most = 0;
    int best = 0;

    for (int i = 0; i < BHL_REGIONS; i++) {
        lights[i] = bhl_light_between(source, i, in_place, i);
        const float *stops = lights[i].stops;
        votes->c[0][i] = stops[1] / exposure;
        votes->c[1][i] = (stops[0] - stops[1]) / cast;
        votes->c[2][i] = (stops[2] - stops[1]) / cast;
        votes->weight[i] = prior->source_shared[i] * prior->in_place[i];
    }
    for (int i = 0; i < BHL_REGIONS; i++) {
        float support = 0;
#pragma omp simd reduction(+ : support)
        for (int j = 0; j < BHL_REGIONS; j++)
            support += votes->weight[j] / squaref(1 + bhl_squared_distance(votes, i, votes, j) / 4);
        support *= plausibility(&lights[i]);
        if (support > most) {
            most = support;
            best = i;
        }
    }
    return lights[best];
}

/* A sitter's own shadow and bounce change a backdrop by about a tenth of a stop, so a smaller
 * change is mostly error, and is left unmade. A perfectly even backdrop in the example, such as a
 * clipped one, is to be met more nearly, unless the source's is white already. */
static float significance(const BhlRegionPrior *prior, const BhlLight *light,
                          const BhlRegionFit *fit)
{
    const float shadow = 0.1f, per_scatter = 0.075f,
                when_even = 0.2f; /* stops, and a share of them */
    const float *stops = light->stops;
    const float even =
        smoothstep(0.1f, 0, prior->example->texture[prior->example->likeliest]) *
        smoothstep(99.6f, 99, prior->source->colours->c[0][prior->source->likeliest]);
    const float noise = (shadow + per_scatter * fit->scatter) * (1 - (1 - when_even) * even);
    const float size = squaref((stops[0] + stops[1] + stops[2]) / 3) +
                       squaref(stops[0] - stops[2]) + squaref(stops[0] + stops[2] - 2 * stops[1]);

    return squaref(size) / (squaref(size) + squaref(squaref(noise)));
}

/* The sum of three errors, in dE00. The camera's unknown curve costs about a tenth of the change. A
 * backdrop that scatters by 3 Lab units after the fit leaves as much on the subject. A clipped
 * channel hides its gain, which matters most when the other channels show that the light did
 * change. */
static float expected_error(const BhlRegionPrior *prior, const BhlLight *light,
                            const BhlRegionFit *fit)
{
    const BhlRegions *source = prior->source;
    g_autoptr(BhlColours) lit = bhl_light_recorded(light, source->colours);
    g_autoptr(BhlColours) linear = bhl_light_linear(source->colours);
    float change = 0, subject = 1e-9f, clipped = 0, shared = 1e-9f;

    for (int i = 0; i < BHL_REGIONS; i++) {
        const float weight = lit->weight[i] * (0.02f + bhl_region_is_subject(source, i));
        change += weight * sqrtf(bhl_squared_distance(lit, i, source->colours, i));
        subject += weight;
        for (int k = 0; k < 3; k++)
            clipped += prior->source_shared[i] * (linear->c[k][i] > BHL_CLIPPED) / 3;
        shared += prior->source_shared[i];
    }
    clipped /= shared;
    /* A target is met or not, whatever its texture. */
    const float scatter = prior->example->flat ? 0 : fit->scatter;
    return 0.1f * change / subject + squaref(scatter) / 3 + clipped * (1.5f + 8 * (1 - clipped));
}

/* Of no change, the winner of the vote and the light between the two backdrops, the one that
 * explains most. The last serves where a subject stands on the left of one frame and the right of
 * the other. */
static BhlLight best_start(const BhlRegionPrior *prior, BhlPosterior *posterior,
                           const BhlRegionFit *fit)
{
    const float sigma = 3;
    g_autoptr(BhlColours) source = bhl_light_linear(prior->source->colours),
                          example = bhl_light_linear(prior->example->colours);
    g_autoptr(BhlColours) steps = bhl_colours_new(BHL_REGIONS);
    const BhlLight starts[] = {
        {.shoulder = BHL_USUAL_SHOULDER},
        most_voted(prior, source),
        bhl_light_between(source, prior->source->likeliest, example, prior->example->likeliest),
    };
    float most = 0;
    gsize best = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autoptr(BhlColours) means = bhl_light_recorded(&starts[i], prior->source->colours);
        posterior->step(posterior, means, sigma, steps);
        if (fit->support * plausibility(&starts[i]) > most) {
            most = fit->support * plausibility(&starts[i]);
            best = i;
        }
    }
    return starts[best];
}

gboolean bhl_shared_light(const BhlRegionPrior *prior, int steps, BhlSharedLight *found)
{
    const gboolean target = prior->example->flat;
    BhlRegionFit fit;
    BhlPosterior *posterior = bhl_posterior_regions(prior, &fit);
    BhlLight light = best_start(prior, posterior, &fit);
    /* All of an uneven sweep is to reach a target, so its darker parts must not become outliers. */
    g_autoptr(BhlMap) map = bhl_gmm_fit(&(BhlGmm){
        .components = prior->source->colours,
        .posterior = posterior,
        .basis = bhl_basis_light_new(prior->source->colours, &light, target),
        .first_sigma = target ? 4 : 10,
        .last_sigma = target ? 3 : 0.8f,
        .steps = steps,
    });

    *found = (BhlSharedLight){bhl_light_scaled(light, significance(prior, &light, &fit)),
                              expected_error(prior, &light, &fit)};
    return map != NULL;
}
