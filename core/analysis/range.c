#include "core/analysis/range.h"

#include "core/base/arithmetic.h"
#include "core/mixture/kernels.h"

static void find_texture(const BhlSamples *samples, const int *owners, float *texture)
{
    const float *l = samples->lab->c[0], *weight = samples->lab->weight;
    const int below = samples->height > 1 ? samples->width : 1;
    float totals[BHL_RANGE_CELLS] = {0};

    for (int i = 0; i + below < samples->lab->n; i += 3) {
        const float seen = minf(weight[i], minf(weight[i + 1], weight[i + below]));
        texture[owners[i]] +=
            seen * fast_log2(1 + fabsf(l[i + 1] - l[i]) + fabsf(l[i + below] - l[i]));
        totals[owners[i]] += seen;
    }
    for (int j = 0; j < BHL_RANGE_CELLS; j++)
        texture[j] /= totals[j] + 1e-12f;
}

BhlRange *bhl_range_new(const BhlSamples *samples, const BhlCells *cells)
{
    BhlRange *range = g_new0(BhlRange, 1);
    g_autofree int *owners = g_new0(int, samples->lab->n);
    BhlColours *colours = range->colours = bhl_palette(cells, BHL_RANGE_CELLS, 0.45f, owners);

    /* The root of the share, but no more for a speck than it deserves. */
    for (int i = 0; i < colours->n; i++)
        colours->weight[i] /= sqrtf(colours->weight[i] + 0.002f);
    bhl_colours_normalise(colours);
    find_texture(samples, owners, range->texture);
    return range;
}

void bhl_range_free(BhlRange *range)
{
    g_free(range->colours);
    g_free(range);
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

static float mean_move(const BhlColours *from, const BhlColours *to)
{
    float sum = 0;

    for (int i = 0; i < from->n; i++)
        sum += from->weight[i] * sqrtf(bhl_squared_distance(from, i, to, i));
    return sum;
}

typedef struct {
    float lightness, chroma;
} Spread;

static Spread spread_of(const BhlColours *colours)
{
    double mean[3], covariance[9];

    bhl_colours_moments(colours, mean, covariance);
    return (Spread){sqrt(covariance[0]), sqrt(covariance[4] + covariance[8])};
}

/* The cosine between two densities of colour. */
static float coincidence(const BhlColours *a, const BhlColours *b)
{
    const BhlColours *sets[3][2] = {{a, b}, {a, a}, {b, b}};
    const int most = MAX(a->n, b->n);
    g_autoptr(BhlColours) pulls = bhl_colours_new(most);
    g_autofree float *densities = g_new(float, (gsize)most *most);
    double products[3] = {0};

    for (int s = 0; s < 3; s++) {
        bhl_mixture_kernels()->gaussians(sets[s][0], sets[s][1], 4, densities);
        bhl_mixture_kernels()->posterior_means(densities, sets[s][0], sets[s][1], pulls);
        for (int i = 0; i < sets[s][0]->n; i++)
            products[s] += sets[s][0]->weight[i] * pulls->weight[i];
    }
    return products[0] / sqrt(products[1] * products[2]);
}

static float mean_texture(const BhlRange *range)
{
    float sum = 0;

    for (int i = 0; i < range->colours->n; i++)
        sum += range->colours->weight[i] * range->texture[i];
    return sum;
}

/* In one set a colour lies on the same thing in both frames, be that a backdrop or hair. */
static float texture_mismatch(const BhlRange *source, const BhlColours *mapped,
                              const BhlRange *example)
{
    const BhlColours *palette = example->colours;
    float mismatch = 0;

    for (int i = 0; i < mapped->n; i++) {
        float sum = 0, total = 1e-30f;
#pragma omp simd reduction(+ : sum, total)
        for (int j = 0; j < palette->n; j++) {
            const float near =
                palette->weight[j] /
                squaref(squaref(1 + bhl_squared_distance(mapped, i, palette, j) / 16));
            sum += near * example->texture[j];
            total += near;
        }
        mismatch += mapped->weight[i] * fabsf(sum / total - source->texture[i]);
    }
    return mismatch;
}

BhlKinship bhl_range_kinship(const BhlRange *source, const BhlColours *mapped,
                             const BhlRange *example)
{
    const float move = mean_move(source->colours, mapped), gap = mean_gap(example->colours, mapped);
    const Spread before = spread_of(source->colours), after = spread_of(mapped),
                 wanted = spread_of(example->colours);
    /* Log odds, by logistic regression on same-set and unrelated pairs. One set needs little
     * change, least of all in saturation, after which its colours cover the example's and cluster
     * where those do. A narrow palette is covered too easily to say much. */
    const float odds = 3.9f - 3.3f * logf(move + 3) -
                       3.7f * fabsf(logf((after.chroma + 1) / (before.chroma + 1))) -
                       3.1f * logf(gap + 0.5f) -
                       1.5f * logf(1.02f - coincidence(mapped, example->colours)) -
                       4.3f * logf(texture_mismatch(source, mapped, example) + 0.1f) +
                       2.25f * logf(hypotf(wanted.lightness, wanted.chroma) + 1);

    /* Busy frames of one set nearly always align, and these did not. */
    const float busy = clampf(minf(mean_texture(source), mean_texture(example)) - 1.5f, 0, 2);
    /* Framing alone moves colours by about the gap, so a smaller change is mostly error. */
    const float significance = 1 / (1 + powf(gap / (move + 0.01f), 3));

    return (BhlKinship){clampf((odds - 1.5f * busy - 0.3f) / 3, 0, 1),
                        significance * (0.2f + 0.8f * smoothstep(-7, -1, odds))};
}
