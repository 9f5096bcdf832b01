#include "core/mixture/kernels.h"

#include "core/base/arithmetic.h"

/* 2^x, until it nears the floor of a float; beyond that it falls slowly, so that a mean far from
 * all data is still drawn to the nearest. */
static inline float falloff(float x)
{
    return fast_exp2(maxf(x, -30 + 0.04f * x));
}

static void gaussians(const BhlColours *means, const BhlColours *data, float sigma,
                      float *densities)
{
    const float *l = data->c[0], *a = data->c[1], *b = data->c[2];
    const float rate = (float)(-0.5 / G_LN2) / (sigma * sigma);
    const int n = data->n;

    for (int i = 0; i < means->n; i++, densities += n) {
        const float ml = means->c[0][i], ma = means->c[1][i], mb = means->c[2][i];
#pragma omp simd
        for (int j = 0; j < n; j++)
            densities[j] =
                falloff(rate * (squaref(l[j] - ml) + squaref(a[j] - ma) + squaref(b[j] - mb)));
    }
}

static void sinkhorn_step(const float *densities, const BhlColours *means, const BhlColours *data,
                          float *column_sums)
{
    const float *weight = data->weight;
    const int n = data->n;

    memset(column_sums, 0, sizeof(float) * n);
    for (int i = 0; i < means->n; i++, densities += n) {
        float total = 0;
#pragma omp simd reduction(+ : total)
        for (int j = 0; j < n; j++)
            total += weight[j] * densities[j];
        const float share = means->weight[i] / maxf(total, 1e-30f);
#pragma omp simd
        for (int j = 0; j < n; j++)
            column_sums[j] += share * densities[j];
    }
}

static void posterior_means(const float *densities, const BhlColours *means, const BhlColours *data,
                            const BhlColours *pulls)
{
    const float *l = data->c[0], *a = data->c[1], *b = data->c[2], *weight = data->weight;
    const int n = data->n;

    for (int i = 0; i < means->n; i++, densities += n) {
        float total = 0, sl = 0, sa = 0, sb = 0;
#pragma omp simd reduction(+ : total, sl, sa, sb)
        for (int j = 0; j < n; j++) {
            float share = weight[j] * densities[j];
            total += share;
            sl += share * l[j];
            sa += share * a[j];
            sb += share * b[j];
        }
        const float scale = 1 / maxf(total, 1e-36f);
        pulls->c[0][i] = sl * scale - means->c[0][i];
        pulls->c[1][i] = sa * scale - means->c[1][i];
        pulls->c[2][i] = sb * scale - means->c[2][i];
        pulls->weight[i] = total;
    }
}

static inline float knot_weight(float squared_distance, float sharpness)
{
    return squaref(1 / (1 + sharpness * squared_distance));
}

static void knot_weights(const BhlColours *knots, float sharpness, const float colour[3],
                         float *weights)
{
    const float *l = knots->c[0], *a = knots->c[1], *b = knots->c[2];
    const float cl = colour[0], ca = colour[1], cb = colour[2];
    float total = 0;

#pragma omp simd reduction(+ : total)
    for (int j = 0; j < knots->n; j++) {
        weights[j] =
            knot_weight(squaref(l[j] - cl) + squaref(a[j] - ca) + squaref(b[j] - cb), sharpness);
        total += weights[j];
    }
    const float scale = 1 / total;
    for (int j = 0; j < knots->n; j++)
        weights[j] *= scale;
}

static void add_field(const BhlColours *knots, float sharpness, const BhlColours *values,
                      const BhlColours *colours, const BhlColours *sums)
{
    const float *l = colours->c[0], *a = colours->c[1], *b = colours->c[2];
    const int n = colours->n;
    float total[BHL_BLOCK] = {};
    BhlBlock sum = {};

    for (int j = 0; j < knots->n; j++) {
        const float kl = knots->c[0][j], ka = knots->c[1][j], kb = knots->c[2][j];
        const float vl = values->c[0][j], va = values->c[1][j], vb = values->c[2][j];
#pragma omp simd
        for (int i = 0; i < n; i++) {
            float w = knot_weight(squaref(l[i] - kl) + squaref(a[i] - ka) + squaref(b[i] - kb),
                                  sharpness);
            total[i] += w;
            sum.c[0][i] += w * vl;
            sum.c[1][i] += w * va;
            sum.c[2][i] += w * vb;
        }
    }
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < n; i++)
            sums->c[k][i] += sum.c[k][i] / total[i];
}

static void local_posterior_means(const BhlColours *means, const BhlColours *neighbours,
                                  float sigma, const BhlColours *pulls, float *spreads)
{
    const int n = means->n;
    const float sharpness = 1 / (4 * sigma * sigma);
    const BhlColours m = *means, p = *pulls;

    g_assert(neighbours->weight);
    for (int i = 0; i < n; i++)
        p.c[0][i] = p.c[1][i] = p.c[2][i] = p.weight[i] = spreads[i] = 0;
    for (int start = 0; start < neighbours->n; start += n) {
        const BhlColours at = bhl_colours_view(neighbours, start, n);
#pragma omp simd
        for (int i = 0; i < n; i++) {
            float dl = at.c[0][i] - m.c[0][i], da = at.c[1][i] - m.c[1][i],
                  db = at.c[2][i] - m.c[2][i];
            float squared = dl * dl + da * da + db * db, near = 1 / (1 + sharpness * squared);
            float weight = at.weight[i] * near * near * near;
            p.c[0][i] += weight * dl;
            p.c[1][i] += weight * da;
            p.c[2][i] += weight * db;
            p.weight[i] += weight;
            spreads[i] += weight * squared;
        }
    }
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float scale = 1 / maxf(p.weight[i], 1e-20f);
        p.c[0][i] *= scale;
        p.c[1][i] *= scale;
        p.c[2][i] *= scale;
        spreads[i] = maxf(
            spreads[i] * scale - squaref(p.c[0][i]) - squaref(p.c[1][i]) - squaref(p.c[2][i]), 0);
    }
}

const BhlMixtureKernels BHL_IN_TIER(bhl_mixture_kernels) = {
    .gaussians = gaussians,
    .sinkhorn_step = sinkhorn_step,
    .posterior_means = posterior_means,
    .knot_weights = knot_weights,
    .add_field = add_field,
    .local_posterior_means = local_posterior_means,
};
