#include "core/match/posterior_regions.h"

#include "core/base/arithmetic.h"
#include "core/mixture/kernels.h"

typedef struct {
    BhlPosterior rule;
    const BhlRegionPrior *prior;
    BhlRegionFit *fit;
    BhlColours *elsewhere, *in_place; /* the data, without shading */
    float densities[BHL_REGIONS * BHL_REGIONS];
} RegionPosterior;

/* A region whose very detail is in both frames is shared, backdrop or not. Each material counts
 * about once, so that a large recoloured garment cannot outvote the face and the hair. */
static float weight_by_detail(const BhlOverlay *overlay, const BhlColours *z, int region)
{
    const float material = 14; /* Lab units */
    const float same =
        smoothstep(0.6f, 0.9f, overlay->same[region] / (overlay->detail[region] + 0.1f));
    float area = 0.02f; /* of that material, as a share of the frame */

    if (same == 0)
        return 0;
#pragma omp simd reduction(+ : area)
    for (int j = 0; j < BHL_REGIONS; j++)
        area +=
            z->weight[j] / squaref(1 + bhl_squared_distance(z, region, z, j) / squaref(material));
    return same * 0.15f / area;
}

/* A flat example would explain anything that was bright enough, so only the backdrop's own material
 * is set against it, without the subject's edges and shadows. */
static float weight_for_target(const BhlRegions *source, const BhlColours *z, int region)
{
    const float material = 4; /* Lab units, without shading */
    const int backdrop = source->likeliest;

    return source->backdrop[region] *
           bhl_textures_agree(source->texture[region], source->texture[backdrop]) *
           smoothstep(2 * material, material, sqrtf(bhl_squared_distance(z, region, z, backdrop)));
}

BhlRegionPrior *bhl_region_prior_new(const BhlRegions *source, const BhlRegions *example,
                                     const BhlOverlay *overlay)
{
    const float reach = 5; /* regions: how far a part of the set is likely to have moved */
    /* A flat example is a target for a backdrop of any texture. */
    const float textured = !example->flat;
    BhlRegionPrior *prior = g_new(BhlRegionPrior, 1);
    g_autoptr(BhlColours) z = bhl_without_shading(source->colours);
    float total = 0;

    prior->source = source;
    prior->example = example;
    prior->overlay = overlay;
    for (int i = 0; i < BHL_REGIONS; i++) {
        const float shared =
            example->flat ? weight_for_target(source, z, i)
                          : maxf(powf(source->backdrop[i], 0.7f), weight_by_detail(overlay, z, i));
        prior->source_shared[i] = shared * minf(z->weight[i] * BHL_REGIONS, 1);
        prior->example_shared[i] = example->backdrop[i] * example->colours->weight[i];
        prior->in_place[i] =
            overlay->colours->weight[i] *
            bhl_textures_agree(textured * source->texture[i], textured * overlay->texture[i]);
        total += prior->example_shared[i];
    }
    for (int i = 0; i < BHL_REGIONS; i++) {
        prior->example_shared[i] /= total;
#pragma omp simd
        for (int j = 0; j < BHL_REGIONS; j++) {
            const int across = i % BHL_REGIONS_SIDE - j % BHL_REGIONS_SIDE,
                      down = i / BHL_REGIONS_SIDE - j / BHL_REGIONS_SIDE;
            prior->affinity[i * BHL_REGIONS + j] =
                bhl_textures_agree(textured * source->texture[i], textured * example->texture[j]) /
                (1 + (across * across + down * down) / squaref(reach));
        }
    }
    return prior;
}

static void regions_step(BhlPosterior *rule, const BhlColours *means, float sigma,
                         const BhlColours *steps)
{
    RegionPosterior *self = (RegionPosterior *)rule;
    const BhlRegionPrior *prior = self->prior;
    const BhlColours *in_place = prior->overlay->colours;
    /* Prior weights, beside 1 for the region in the same place. */
    const float elsewhere = 0.4f, outlier = 0.2f;
    /* Neighbouring regions err together, so all count as this many. The variance is in Lab units.
     */
    const float independent = 120, least_variance = 0.4f;
    g_autoptr(BhlColours) z = bhl_without_shading(means);
    BhlColours data = *prior->example->colours;
    float *densities = self->densities, total = 1e-20f, found = 1e-20f, squares = 0;

    data.weight = (float *)prior->example_shared;
    bhl_mixture_kernels()->gaussians(z, self->elsewhere, sigma, densities);
    for (int i = 0; i < BHL_REGIONS * BHL_REGIONS; i++)
        densities[i] *= prior->affinity[i];
    bhl_mixture_kernels()->posterior_means(densities, means, &data, steps);
    for (int i = 0; i < BHL_REGIONS; i++) {
        const float miss = bhl_squared_distance(z, i, self->in_place, i);
        const float here = prior->in_place[i] / squaref(1 + miss / squaref(2 * sigma));
        const float mass = here + elsewhere * steps->weight[i] + 1e-20f;
        for (int k = 0; k < 3; k++)
            steps->c[k][i] += here / mass * (in_place->c[k][i] - means->c[k][i] - steps->c[k][i]);
        steps->weight[i] = prior->source_shared[i] * mass / (mass + outlier);
        total += prior->source_shared[i];
        found += steps->weight[i];
        squares += steps->weight[i] * (here * miss + (mass - here) * squaref(sigma)) / mass;
    }
    *self->fit = (BhlRegionFit){found / total, sqrtf(squares / found)};
    for (int i = 0; i < BHL_REGIONS; i++)
        steps->weight[i] *= independent / total / (squares / found + least_variance);
}

static void regions_free(gpointer data)
{
    RegionPosterior *self = data;

    g_free(self->elsewhere);
    g_free(self->in_place);
    g_free(self);
}

BhlPosterior *bhl_posterior_regions(const BhlRegionPrior *prior, BhlRegionFit *fit)
{
    RegionPosterior *self = g_new(RegionPosterior, 1);

    self->rule = (BhlPosterior){regions_step, regions_free};
    self->prior = prior;
    self->fit = fit;
    self->elsewhere = bhl_without_shading(prior->example->colours);
    self->in_place = bhl_without_shading(prior->overlay->colours);
    return &self->rule;
}
