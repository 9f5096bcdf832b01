/* What the front, which declares the operations, hands to the engine, which runs them. */
#pragma once

#include "vips-op/bhl.h"
#include "vips-op/common/libvips.h"

constexpr int BHL_MAX_EXAMPLES = 4;
constexpr int BHL_USUAL_ITERATIONS = 20;
constexpr double BHL_USUAL_SMOOTHNESS = 0.5;

/* Left, top, width and height. Each is so many pixels plus a share of the picture's side. */
typedef struct {
    double pixels[4], share[4];
} BhlRectangle;

/* Object data, unlike a header field, does not pass to images that are computed from this one. */
#define BHL_RECTANGLE_KEY "bhl-rectangle"

/* NULL unless mask comes from vips_bhl_rectangle(). */
static inline const BhlRectangle *bhl_rectangle_of(VipsImage *mask)
{
    return g_object_get_data(G_OBJECT(mask), BHL_RECTANGLE_KEY);
}

/* The arguments of all operations. Each declares the ones it takes in front/operations.c. */
typedef struct {
    VipsOperation parent;

    VipsImage *source;
    VipsArrayImage *sources;
    VipsImage *hero;
    VipsImage *examples[BHL_MAX_EXAMPLES];
    double weights[BHL_MAX_EXAMPLES];
    VipsImage *source_mask;
    VipsImage *example_mask;
    char *source_rect, *example_rect, *rect;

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
    double exposure, warmth, tint;
    double keep_grain;
    VipsImage *mask;
    gboolean stream;

    char *model;
    char *network, *levels;
    int working_size;

    VipsImage *result;
    VipsRefString *report;
    double ssim;
    double psnr;
    double wasserstein;
    double frechet;
    double delta_e;
    VipsArrayInt *verdicts;

    VipsImage *out;
    char *chosen;
    double confidence;
    double fit_time;
} BhlOperation;

/* The engine links to nothing in the front, where the type of intents is. */
static inline const char *bhl_intent_nickname(int intent)
{
    return vips_enum_nick(g_type_from_name("VipsBhlIntent"), intent);
}

/* A program may outlive an upgrade, and only then load the engine, whose bhl_engine_stamp must be
 * the front's own. */
typedef struct {
    char version[32];
    gsize operation_size;
} BhlStamp;
#define BHL_STAMP {BHL_VERSION, sizeof(BhlOperation)}

/* The engine exports one of these for each operation, named NICKNAME_build. */
#define BHL_EXPORT __attribute__((visibility("default")))
typedef gboolean BhlBuild(BhlOperation *operation, GError **error);

/* How a look is to be saved. Each may be 0 or NULL. */
typedef struct {
    int size;
    char *space, *kind, *title;
} BhlExport;

/* For the loaders and savers, it exports bhl_look_resample, bhl_icc_look_decode and
 * bhl_icc_look_encode. */
typedef VipsImage *BhlResample(VipsImage *look, const BhlExport *how, GError **error);
typedef VipsImage *BhlIccDecode(GBytes *bytes, GError **error);
typedef GBytes *BhlIccEncode(VipsImage *look, const BhlExport *how, GError **error);
