/* Axes on which features are uncorrelated and of unit variance. */
#pragma once

#include "core/edm/features.h"

/* ZCA, for mean m and covariance C: whiten(x) = C^-1/2 (x - m), and colour(z) = C^1/2 z + m. Of all
 * whitenings it turns the features least, so that a channel means the same in two pictures.
 * Directions in which the features do not vary go to 0, and come back as the mean. */
typedef struct {
    BhlConvolution whiten, colour;
} BhlWhitening;

/* Fails for features that are not finite. */
BhlWhitening *bhl_whitening_new(const BhlFeatures *features, int threads, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlWhitening, g_free)

/* The weighted mean of each channel, and their covariance. */
void bhl_features_moments(const BhlFeatures *features, int threads, double *mean,
                          double *covariance);
