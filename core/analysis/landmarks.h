/* Light and dark blobs at several sizes, described by the pattern of lightness around them. Neither
 * a change of framing nor one of grade alters them much. */
#pragma once

#include "core/analysis/samples.h"

constexpr int BHL_MAX_LANDMARKS = 400;
constexpr int BHL_PATTERN_SIDE = 6;
constexpr int BHL_PATTERN_SIZE = BHL_PATTERN_SIDE * BHL_PATTERN_SIDE;

typedef struct {
    float x, y, size; /* in samples */
} BhlLandmark;

typedef struct {
    int n;
    BhlLandmark at[BHL_MAX_LANDMARKS];
    float patterns[BHL_MAX_LANDMARKS][BHL_PATTERN_SIZE]; /* of mean 0 and length 1 */
} BhlLandmarks;

BhlLandmarks *bhl_landmarks_find(const BhlSamples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlLandmarks, g_free)
