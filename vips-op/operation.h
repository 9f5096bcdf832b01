/* What the front, which declares the operations, hands to the engine, which runs them. */
#pragma once

#include "vips-op/bhl.h"
#include "vips-op/common/libvips.h"

enum {
    BHL_MAX_EXAMPLES = 4
};

/* The arguments of all operations. Each declares the ones it takes in front/operations.c. */
typedef struct {
    VipsOperation parent;

    VipsImage *source;
    VipsImage *examples[BHL_MAX_EXAMPLES];
    double weights[BHL_MAX_EXAMPLES];
    VipsImage *source_mask;
    VipsImage *example_mask;

    VipsBhlIntent intent;
    int iterations;
    double smoothness;
    double palette;
    double keep_lightness;
    double keep_skin;
    double keep_white;

    VipsImage *look;
    char *look_profile;
    double strength;
    double keep_grain;
    VipsImage *mask;
    gboolean stream;

    char *model;
    char *levels;
    int working_size;

    VipsImage *result;
    VipsRefString *report;
    double ssim;
    double psnr;
    double wasserstein;
    double frechet;

    VipsImage *out;
    char *chosen;
    double confidence;
    double fit_time;
} BhlOperation;

/* The engine exports one of these for each operation, named NICKNAME_build. */
#define BHL_EXPORT __attribute__((visibility("default")))
typedef gboolean BhlBuild(BhlOperation *operation, GError **error);
