/* A picture of any number of channels, one plane each: colours, or a network's responses. */
#pragma once

#include "core/edm/kernels.h"

typedef struct {
    int width, height, channels;
    gsize stride; /* floats from one plane to the next */
    float *values;
    float *weight; /* of each position in the statistics; NULL weighs them alike */
} BhlFeatures;

/* The values are not set. */
BhlFeatures *bhl_features_new(int width, int height, int channels);
BhlFeatures *bhl_features_dup(const BhlFeatures *features);
void bhl_features_free(BhlFeatures *features);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlFeatures, bhl_features_free)

/* Frees *features, and puts next, which may have been made from it, in its place. */
void bhl_features_replace(BhlFeatures **features, BhlFeatures *next);
double bhl_features_total_weight(const BhlFeatures *features);
/* sum = keep * sum + share * term */
void bhl_features_blend(BhlFeatures *sum, float keep, const BhlFeatures *term, float share);

/* Applies in place a convolution whose side is 1, and which keeps the number of channels. */
void bhl_features_mix(BhlFeatures *features, const BhlConvolution *mix, int threads);

static inline int bhl_features_count(const BhlFeatures *features)
{
    return features->width * features->height;
}

static inline float *bhl_features_plane(const BhlFeatures *features, int channel)
{
    return features->values + channel * features->stride;
}

static inline float bhl_features_weight(const BhlFeatures *features, gsize position)
{
    return features->weight ? features->weight[position] : 1;
}

/* The first three channels, sharing their memory. */
static inline BhlColours bhl_features_colours(const BhlFeatures *features)
{
    return (BhlColours){
        bhl_features_count(features),
        {features->values, bhl_features_plane(features, 1), bhl_features_plane(features, 2)},
        features->weight};
}

/* Folds any index into 0 .. n - 1 without repeating the edge: -1 gives 1, and n gives n - 2. */
static inline int bhl_mirror(int index, int n)
{
    if (index >= 0 && index < n)
        return index;
    const int period = MAX(2 * n - 2, 1), folded = ABS(index) % period;
    return folded < n ? folded : period - folded;
}
