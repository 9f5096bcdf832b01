/* The rules that visit the whole palette. A wide Gaussian draws every mean inwards, even when the
 * data are the means themselves, so both subtract the step that they would take in that case. */
#include "core/mixture/posterior.h"

#include "core/base/arithmetic.h"
#include "core/base/linalg.h"
#include "core/mixture/kernels.h"

constexpr int SINKHORN_ROUNDS = 4;

typedef struct {
    BhlPosterior rule;
    const BhlColours *palette;
    float scales[BHL_MAX_PALETTE], own_scales[BHL_MAX_PALETTE]; /* balanced weights */
    float pushes[BHL_MAX_PALETTE]; /* that keep lightness from being clipped */
    float densities[];
} Dense;

static BhlPosterior *dense_new(BhlPosterior rule, const BhlColours *components,
                               const BhlColours *palette)
{
    Dense *dense =
        g_malloc(sizeof *dense + sizeof(float) * components->n * MAX(components->n, palette->n));

    g_assert(components->n <= BHL_MAX_PALETTE && palette->n <= BHL_MAX_PALETTE);
    dense->rule = rule;
    dense->palette = palette;
    memset(dense->pushes, 0, sizeof dense->pushes);
    memcpy(dense->scales, palette->weight, sizeof(float) * palette->n);
    memcpy(dense->own_scales, components->weight, sizeof(float) * components->n);
    return &dense->rule;
}

static BhlColours reweighted(const BhlColours *colours, float *weight)
{
    BhlColours view = *colours;

    view.weight = weight;
    return view;
}

static void subtract(const BhlColours *steps, const BhlColours *own)
{
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < steps->n; i++)
            steps->c[k][i] -= own->c[k][i];
}

/* Sinkhorn's scaling, v_j <- q_j / (sum_i p_i K_ij / sum_k K_ik v_k)^exponent, for the densities K
 * and the weights p of the means and q of the data. It starts from the last step's scales. An
 * exponent under 1 leaves it a little unbalanced, so that a stray colour on either side cannot drag
 * the rest after it. */
static void balance(Dense *dense, const BhlColours *means, const BhlColours *data, float sigma,
                    float *scales, const BhlColours *pulls)
{
    const BhlColours scaled = reweighted(data, scales);
    const float tether =
        90; /* Lab units: a colour much further than this from all others goes unserved */
    const float exponent = 1 / (1 + squaref(sigma / tether));
    float column_sums[BHL_MAX_PALETTE];

    bhl_mixture_kernels()->gaussians(means, data, sigma, dense->densities);
    for (int round = SINKHORN_ROUNDS; round > 0; round--) {
        float total = 0;
        bhl_mixture_kernels()->sinkhorn_step(dense->densities, means, &scaled, column_sums);
#pragma omp simd reduction(+ : total)
        for (int j = 0; j < data->n; j++) {
            scales[j] =
                data->weight[j] * fast_exp2(-exponent * fast_log2(maxf(column_sums[j], 1e-30f)));
            total += scales[j];
        }
        for (int j = 0; j < data->n; j++)
            scales[j] = maxf(scales[j] / total, 1e-15f);
    }
    bhl_mixture_kernels()->posterior_means(dense->densities, means, &scaled, pulls);
}

static void balanced_step(BhlPosterior *rule, const BhlColours *means, float sigma,
                          const BhlColours *steps)
{
    Dense *dense = (Dense *)rule;
    g_autoptr(BhlColours) own = bhl_colours_new(means->n);
    const float longest = 7; /* Lab units in one step, so that a far colour cannot fling a mean */
    const float push_rate = 0.7f; /* of the dual ascent that keeps lightness from 0 to 100 */

    balance(dense, means, dense->palette, sigma, dense->scales, steps);
    balance(dense, means, means, sigma, dense->own_scales, own);
    subtract(steps, own);
    for (int i = 0; i < means->n; i++) {
        float squared = squaref(steps->c[0][i]) + squaref(steps->c[1][i]) + squaref(steps->c[2][i]);
        for (int k = 0; k < 3; k++)
            steps->c[k][i] /= sqrtf(1 + squared / (longest * longest));
        steps->weight[i] = means->weight[i];
        /* A stiff map overshoots the ends of the palette, where white and black would be clipped.
         */
        const float l = means->c[0][i], side = l > 50 ? 1 : -1;
        dense->pushes[i] = maxf(dense->pushes[i] + push_rate * (fabsf(l - 50) - 50), 0);
        steps->c[0][i] -= side * dense->pushes[i];
    }
}

BhlPosterior *bhl_posterior_balanced(const BhlColours *components, const BhlColours *palette)
{
    return dense_new((BhlPosterior){balanced_step, g_free}, components, palette);
}

static void pull_both_ways(Dense *dense, const BhlColours *means, const BhlColours *data,
                           float sigma, const BhlColours *pulls)
{
    const float outlier =
        1e-5f * sigma * sigma; /* the density of a colour that the other side lacks */
    g_autoptr(BhlColours) back = bhl_colours_new(means->n);
    float cover[BHL_MAX_PALETTE] = {};

    bhl_mixture_kernels()->gaussians(means, data, sigma, dense->densities);
    bhl_mixture_kernels()->posterior_means(dense->densities, means, data, pulls);
    bhl_rows_add_transposed((BhlRows){dense->densities, means->n, data->n, data->n}, means->weight,
                            cover);
    for (int j = 0; j < data->n; j++)
        cover[j] = data->weight[j] / (cover[j] + outlier);
    const BhlColours shared = reweighted(data, cover);
    bhl_mixture_kernels()->posterior_means(dense->densities, means, &shared, back);

    const float cap = 6; /* the most times its own weight that the data can pull a mean with */
    for (int i = 0; i < means->n; i++) {
        float forward = pulls->weight[i] / (pulls->weight[i] + outlier);
        float backward = back->weight[i] / (1 + back->weight[i] / cap),
              mass = forward + backward + 1e-20f;
        for (int k = 0; k < 3; k++)
            pulls->c[k][i] = (forward * pulls->c[k][i] + backward * back->c[k][i]) / mass;
        pulls->weight[i] = means->weight[i] * mass;
    }
}

static void mutual_step(BhlPosterior *rule, const BhlColours *means, float sigma,
                        const BhlColours *steps)
{
    g_autoptr(BhlColours) own = bhl_colours_new(means->n);

    Dense *dense = (Dense *)rule;
    pull_both_ways(dense, means, dense->palette, sigma, steps);
    pull_both_ways(dense, means, means, sigma, own);
    subtract(steps, own);
    const float independent = 40; /* the colours of a palette count as this many measurements */
    const float trust = independent / (sigma * sigma);
    for (int i = 0; i < means->n; i++)
        steps->weight[i] *= trust;
}

BhlPosterior *bhl_posterior_mutual(const BhlColours *components, const BhlColours *palette)
{
    return dense_new((BhlPosterior){mutual_step, g_free}, components, palette);
}
