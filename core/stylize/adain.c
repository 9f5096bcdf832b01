#include "core/stylize/adain.h"

#include "core/base/parallel.h"

#include <math.h>

/* Added to each variance, so that a nearly constant channel is not magnified; most are over 10.
 * The hourglass was trained with this value. */
static const double variance_floor = 0.01;

static BhlChannelMoments moments_of(const BhlFeatures *features, int channel)
{
    const float *values = bhl_features_plane(features, channel), *weight = features->weight;
    const int n = bhl_features_count(features);
    const double total = bhl_features_total_weight(features);
    double sum = 0, squares = 0;

#pragma omp simd reduction(+ : sum, squares)
    for (int i = 0; i < n; i++) {
        const double weighted = weight ? (double)weight[i] * values[i] : values[i];
        sum += weighted;
        squares += weighted * values[i];
    }
    const double mean = sum / total, variance = fmax(squares / total - mean * mean, 0);
    return (BhlChannelMoments){mean, sqrt(variance + variance_floor)};
}

typedef struct {
    const BhlFeatures *features;
    BhlChannelMoments *sums;
    double share;
} Measuring;

static void add_channel(gconstpointer state, int channel)
{
    const Measuring *measuring = state;
    const BhlChannelMoments own = moments_of(measuring->features, channel);

    measuring->sums[channel].mean += measuring->share * own.mean;
    measuring->sums[channel].deviation += measuring->share * own.deviation;
}

void bhl_adain_add_moments(BhlChannelMoments *sums, double share, const BhlFeatures *features,
                           int threads)
{
    if (share > 0)
        bhl_parallel(threads, features->channels, add_channel, &(Measuring){features, sums, share});
}

typedef struct {
    const BhlFeatures *features;
    const BhlChannelMoments *wanted;
} Normalising;

static void normalise_channel(gconstpointer state, int channel)
{
    const Normalising *normalising = state;
    const BhlChannelMoments own = moments_of(normalising->features, channel);
    const BhlChannelMoments wanted = normalising->wanted[channel];
    const float scale = wanted.deviation / own.deviation, shift = wanted.mean - scale * own.mean;
    float *values = bhl_features_plane(normalising->features, channel);
    const int n = bhl_features_count(normalising->features);

    for (int i = 0; i < n; i++)
        values[i] = scale * values[i] + shift;
}

void bhl_adain(BhlFeatures *features, const BhlChannelMoments *wanted, int threads)
{
    bhl_parallel(threads, features->channels, normalise_channel, &(Normalising){features, wanted});
}
