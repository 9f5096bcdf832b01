/* What a picture's colours say of its treatment, whatever it shows. */
#pragma once

#include "core/colour/space.h"

constexpr int BHL_FEATURES = 197;
constexpr int BHL_TONE_KNOTS = 11; /* of a curve over lightness: one for each 10 units */

typedef struct {
    float features[BHL_FEATURES]; /* the inputs of the estimate; see estimate.h */
    /* The mean a and b at each lightness, fading to grey where the picture has no such tone. */
    float tint[2][BHL_TONE_KNOTS];
    /* Root mean squares, in Lab units: of chroma, and of the part that lightness does not predict.
     */
    float chroma, scatter;
    /* The width, in units of lightness, of an even histogram with the same entropy. */
    float tonal_width;
    float darkest, lightest; /* the lightness of its first and last percentiles */
} BhlStatistics;

/* The weights of lab sum to 1. */
void bhl_statistics(const BhlSpace *srgb, const BhlColours *lab, BhlStatistics *statistics);
