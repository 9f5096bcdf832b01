#include "core/analysis/regions.h"

/* Light scales L + 16, a and b alike. The larger offset keeps noise in shadows from growing, and
 * the numerator leaves a middle grey in Lab units. */
static inline float per_brightness(float lightness)
{
    return 80 / (maxf(lightness, 0) + 30);
}

float bhl_region_finish(const BhlRegionSums *sums, BhlColours *colours, int region)
{
    const float noise = 1.5f; /* Lab units: finer differences of texture are the camera's */
    const float weight = maxf(sums->weight, 1e-20f);

    colours->weight[region] = sums->weight;
    for (int k = 0; k < 3; k++)
        colours->c[k][region] = sums->sum[k] / weight;
    const float variance = sums->squares / weight - squaref(colours->c[0][region]);
    return log2f(1 + sqrtf(maxf(variance, 0)) * per_brightness(colours->c[0][region]) / noise);
}

BhlColours *bhl_without_shading(const BhlColours *lab)
{
    const float shading = 2.5f; /* how much more a material varies in lightness than in colour */
    BhlColours *out = bhl_colours_dup(lab);

    for (int i = 0; i < lab->n; i++) {
        out->c[0][i] /= shading;
        out->c[1][i] *= per_brightness(lab->c[0][i]);
        out->c[2][i] *= per_brightness(lab->c[0][i]);
    }
    return out;
}

/* A subject stands in the middle and on the bottom edge. This is 1 in the top corners. */
static float border_prior(int region)
{
    const float reach = 0.12f; /* of the frame */
    const int row = region / BHL_REGIONS_SIDE;
    const float x = (float)(region % BHL_REGIONS_SIDE) / (BHL_REGIONS_SIDE - 1),
                y = (float)row / (BHL_REGIONS_SIDE - 1), side = minf(x, 1 - x);

    return maxf(expf(-side / reach) * (1 - 0.8f * y), expf(-y / reach) * (1 - side));
}

static void find_backdrop(BhlRegions *regions)
{
    const float material = 5; /* Lab units: how far one backdrop's colours stray */
    g_autoptr(BhlColours) z = bhl_without_shading(regions->colours);
    float total = 0, most = 0;

    for (int i = 0; i < BHL_REGIONS; i++)
        total += regions->border[i] = border_prior(i) * z->weight[i];
    for (int i = 0; i < BHL_REGIONS; i++)
        regions->border[i] /= total;
    for (int i = 0; i < BHL_REGIONS; i++) {
        float cover = 0;
#pragma omp simd reduction(+ : cover)
        for (int j = 0; j < BHL_REGIONS; j++)
            cover += regions->border[j] *
                     fast_exp2(-0.72f * bhl_squared_distance(z, i, z, j) / squaref(material) -
                               0.5f * squaref(regions->texture[i] - regions->texture[j]));
        regions->cover[i] = cover;
        regions->plainness = maxf(regions->plainness, (z->weight[i] > 0) * cover);
        regions->backdrop[i] = (z->weight[i] > 0) * (cover + 0.01f) * (0.15f + border_prior(i));
        most = maxf(most, regions->backdrop[i]);
    }
    for (int i = 0; i < BHL_REGIONS; i++) {
        regions->backdrop[i] /= most;
        if (regions->backdrop[i] * z->weight[i] >
            regions->backdrop[regions->likeliest] * z->weight[regions->likeliest])
            regions->likeliest = i;
    }
}

BhlRegions *bhl_regions_new(const BhlSamples *samples)
{
    const BhlColours *lab = samples->lab;
    BhlRegions *regions = g_new0(BhlRegions, 1);
    BhlRegionSums sums[BHL_REGIONS] = {};

    for (int y = 0, i = 0; y < samples->height; y++)
        for (int x = 0; x < samples->width; x++, i++)
            bhl_region_add(&sums[bhl_region_at(samples, x, y)], lab->weight[i],
                           (float[]){lab->c[0][i], lab->c[1][i], lab->c[2][i]});
    regions->colours = bhl_colours_new(BHL_REGIONS);
    for (int i = 0; i < BHL_REGIONS; i++)
        regions->texture[i] = bhl_region_finish(&sums[i], regions->colours, i);
    find_backdrop(regions);

    double mean[3], covariance[9];
    bhl_colours_moments(lab, mean, covariance);
    /* In Lab units. A card is lit within 3; even a black bag, photographed in colour, has 0.3 of
     * chroma. */
    regions->flat = covariance[0] + covariance[4] + covariance[8] < squaref(3);
    regions->colourless =
        covariance[4] + covariance[8] + squaref(mean[1]) + squaref(mean[2]) < squaref(0.15f);
    return regions;
}

void bhl_regions_free(BhlRegions *regions)
{
    g_free(regions->colours);
    g_free(regions);
}
