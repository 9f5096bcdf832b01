/* Axes on which features are uncorrelated and of unit variance. */
#pragma once

#include "core/edm/features.h"

/* ZCA: of all whitenings it turns the features least, so that a channel means the same in two
 * pictures. Directions in which the features do not vary go to 0, and come back as the mean. */
typedef struct {
    BhlConvolution whiten, colour;
} BhlFrame;

/* Fails for features that are not finite. */
BhlFrame *bhl_frame_new(const BhlFeatures *features, int threads, GError **error);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlFrame, g_free)

/* The weighted mean of each channel, and their covariance. */
void bhl_features_moments(const BhlFeatures *features, int threads, double *mean,
                          double *covariance);
