/* A chain of convolutions, in the manner of VGG. */
#pragma once

#include "core/edm/features.h"

constexpr int BHL_MAX_STAGES = 10;

typedef enum {
    BHL_RESIZE_NONE,
    BHL_RESIZE_POOL,     /* the greatest of each 2 x 2 block */
    BHL_RESIZE_DOUBLE,   /* each value becomes a 2 x 2 block */
    BHL_RESIZE_BILINEAR, /* doubling by linear interpolation between the centres of positions */
} BhlResize;

/* Resizes, then convolves with mirrored borders. */
typedef struct {
    BhlResize resize;
    BhlConvolution convolution;
} BhlStage;

typedef struct {
    int count;
    BhlStage stages[BHL_MAX_STAGES];
} BhlNetwork;

/* The results have no weights. Pooling needs an even width and height. */
BhlFeatures *bhl_stage_run(const BhlStage *stage, const BhlFeatures *in, int threads);
BhlFeatures *bhl_network_run(const BhlNetwork *network, const BhlFeatures *in, int threads);
