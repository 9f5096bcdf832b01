/* Adaptive instance normalisation (AdaIN; Huang and Belongie, 2017). */
#pragma once

#include "core/edm/features.h"

/* Of one channel, by the weights of its positions. */
typedef struct {
    double mean, deviation;
} BhlChannelMoments;

/* Adds share times each channel's moments to its entry in sums. */
void bhl_adain_add_moments(BhlChannelMoments *sums, double share, const BhlFeatures *features,
                           int threads);
/* In each channel, x becomes (x - mean) * wanted deviation / deviation + wanted mean. */
void bhl_adain(BhlFeatures *features, const BhlChannelMoments *wanted, int threads);
