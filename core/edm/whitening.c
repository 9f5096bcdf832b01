#include "core/edm/whitening.h"

#include "core/base/error.h"
#include "core/base/linalg.h"
#include "core/base/parallel.h"
#include "core/edm/kernels.h"

#include <math.h>

constexpr int PARTS = 16; /* summed apart and then in order, whatever the number of threads */

/* A variance under this share of the largest, or under this value, is the rounding of floats. */
static const double least_variance_share = 1e-6, least_variance = 1e-12;
/* A matrix entry this far below the largest eigenvalue's is rounding left in a dead channel. It is
 * made 0, as products with it could be denormal and very slow. */
static const double least_entry_share = 1e-10;

typedef struct {
    const BhlFeatures *features;
    double *mean, *products;
    double total_weight;
} Sums;

static double weighted_sum(const float *values, const float *weight, int n)
{
    double sum = 0;

#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += weight ? (double)weight[i] * values[i] : values[i];
    return sum;
}

static void find_mean(gconstpointer state, int channel)
{
    const Sums *sums = state;
    const BhlFeatures *features = sums->features;

    sums->mean[channel] = weighted_sum(bhl_features_plane(features, channel), features->weight,
                                       bhl_features_count(features)) /
                          sums->total_weight;
}

static void sum_part(gconstpointer state, int part)
{
    const Sums *sums = state;
    const BhlFeatures *features = sums->features;
    const int channels = features->channels, count = bhl_features_count(features);
    g_autofree double *rows = g_new(double, (gsize)channels *BHL_BLOCK);
    double root_weight[BHL_BLOCK];

    for (int start = part * BHL_BLOCK; start < count; start += PARTS * BHL_BLOCK) {
        const int n = MIN(BHL_BLOCK, count - start);
        for (int i = 0; i < n; i++)
            root_weight[i] = sqrtf(bhl_features_weight(features, start + i));
        for (int k = 0; k < channels; k++) {
            const float *values = bhl_features_plane(features, k) + start;
            const double mean = sums->mean[k];
            double *row = rows + k * BHL_BLOCK;
            for (int i = 0; i < n; i++)
                row[i] = (values[i] - mean) * root_weight[i];
            memset(row + n, 0, sizeof(double) * (BHL_BLOCK - n));
        }
        bhl_edm_kernels()->add_products(rows, channels,
                                        sums->products + part * channels * channels);
    }
}

void bhl_features_moments(const BhlFeatures *features, int threads, double *mean,
                          double *covariance)
{
    const int n = features->channels;
    g_autofree double *products = g_new0(double, (gsize)PARTS * n * n);
    const Sums sums = {features, mean, products, bhl_features_total_weight(features)};

    bhl_parallel(threads, n, find_mean, &sums);
    bhl_parallel(threads, PARTS, sum_part, &sums);
    for (int j = 0; j < n; j++)
        for (int k = 0; k <= j; k++) {
            double sum = 0;
            for (int part = 0; part < PARTS; part++)
                sum += products[(part * n + j) * n + k];
            covariance[j * n + k] = covariance[k * n + j] = sum / sums.total_weight;
        }
}

static BhlWhitening *allocate(int n)
{
    BhlWhitening *whitening = g_malloc0(sizeof *whitening + sizeof(float) * 2 * (n * n + n));
    float *whiten = (float *)(whitening + 1), *colour = whiten + n * n + n;

    whitening->whiten = (BhlConvolution){n, n, 1, whiten, whiten + n * n, -INFINITY};
    whitening->colour = (BhlConvolution){n, n, 1, colour, colour + n * n, -INFINITY};
    return whitening;
}

/* The covariance to a power, from its eigenvectors, without the directions of no variance. */
static void covariance_power(int n, const double *axes, const double *variances, double power,
                             float *matrix)
{
    const double largest = variances[n - 1];
    const double least = MAX(least_variance_share * largest, least_variance);
    const double least_entry = least_entry_share * pow(largest, power);
    g_autofree double *powers = g_new(double, n), *exact = g_new(double, (gsize)n *n);

    for (int axis = 0; axis < n; axis++)
        powers[axis] = variances[axis] > least ? pow(variances[axis], power) : 0;
    bhl_symmetric_compose(n, axes, powers, exact);
    for (int i = 0; i < n * n; i++)
        matrix[i] = fabs(exact[i]) > least_entry ? exact[i] : 0;
}

BhlWhitening *bhl_whitening_new(const BhlFeatures *features, int threads, GError **error)
{
    const int n = features->channels;
    g_autofree double *mean = g_new(double, n), *variances = g_new(double, n);
    g_autofree double *axes = g_new(double, (gsize)n *n);

    bhl_features_moments(features, threads, mean, axes);
    if (!bhl_symmetric_eigen(n, axes, variances)) {
        g_set_error(error, BHL_ERROR, BHL_ERROR_FAILED, "the features have no finite covariance");
        return NULL;
    }
    BhlWhitening *whitening = allocate(n);
    covariance_power(n, axes, variances, -0.5, whitening->whiten.weight);
    covariance_power(n, axes, variances, 0.5, whitening->colour.weight);
    for (int j = 0; j < n; j++) {
        double centre = 0;
        for (int k = 0; k < n; k++)
            centre += whitening->whiten.weight[j * n + k] * mean[k];
        whitening->whiten.bias[j] = -centre;
        whitening->colour.bias[j] = mean[j];
    }
    return whitening;
}
