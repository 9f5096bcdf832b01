#include "core/edm/features.h"

#include "core/base/pages.h"
#include "core/base/parallel.h"
#include "core/edm/kernels.h"

constexpr int LINE = 16; /* floats in a cache line */
constexpr int MIX_RUN = 1536;

BhlFeatures *bhl_features_new(int width, int height, int channels)
{
    const gsize count = (gsize)width * height;
    /* An odd number of lines, so that the planes do not compete for the same places in a cache. */
    const gsize stride = LINE * (((count + LINE - 1) / LINE) | 1);
    BhlFeatures *features = g_new(BhlFeatures, 1);

    *features = (BhlFeatures){
        width, height, channels, stride, bhl_pages_alloc(sizeof(float) * stride * channels), NULL};
    for (int k = 0; k < channels; k++)
        memset(bhl_features_plane(features, k) + count, 0, sizeof(float) * (stride - count));
    return features;
}

BhlFeatures *bhl_features_dup(const BhlFeatures *features)
{
    BhlFeatures *copy = bhl_features_new(features->width, features->height, features->channels);

    memcpy(copy->values, features->values, sizeof(float) * copy->stride * copy->channels);
    copy->weight = g_memdup2(features->weight, sizeof(float) * bhl_features_count(features));
    return copy;
}

void bhl_features_free(BhlFeatures *features)
{
    g_aligned_free(features->values);
    g_free(features->weight);
    g_free(features);
}

void bhl_features_replace(BhlFeatures **features, BhlFeatures *next)
{
    g_clear_pointer(features, bhl_features_free);
    *features = next;
}

void bhl_features_blend(BhlFeatures *sum, float keep, const BhlFeatures *term, float share)
{
    for (gsize i = 0; i < sum->stride * sum->channels; i++)
        sum->values[i] = keep * sum->values[i] + share * term->values[i];
}

double bhl_features_total_weight(const BhlFeatures *features)
{
    const int n = bhl_features_count(features);
    double total = 0;

    if (!features->weight)
        return n;
#pragma omp simd reduction(+ : total)
    for (int i = 0; i < n; i++)
        total += features->weight[i];
    return total;
}

typedef struct {
    const BhlFeatures *features;
    const BhlConvolution *mix;
} Mixing;

static void mix_run(gconstpointer state, int run)
{
    const Mixing *mixing = state;
    const BhlFeatures *features = mixing->features;
    const int start = run * MIX_RUN, n = MIN(MIX_RUN, bhl_features_count(features) - start);
    const gsize stride = n + BHL_FEATURE_SLACK;
    g_autofree float *before = g_new(float, stride * features->channels);

    for (int k = 0; k < features->channels; k++) {
        memcpy(before + k * stride, bhl_features_plane(features, k) + start, sizeof(float) * n);
        memset(before + k * stride + n, 0, sizeof(float) * BHL_FEATURE_SLACK);
    }
    bhl_edm_kernels()->convolve(mixing->mix, before, stride, 0, features->values + start,
                                features->stride, n);
}

void bhl_features_mix(BhlFeatures *features, const BhlConvolution *mix, int threads)
{
    bhl_parallel(threads, (bhl_features_count(features) + MIX_RUN - 1) / MIX_RUN, mix_run,
                 &(Mixing){features, mix});
}
