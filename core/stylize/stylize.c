#include "core/stylize/stylize.h"

#include "core/base/error.h"

#include <math.h>

enum {
    COARSEST = BHL_LEVELS - 1,
    CELL = 1 << COARSEST /* pixels along one position of the coarsest level */
};

typedef struct {
    const BhlStylizeOptions *options;
    const BhlStyle *styles;
    int style_count;
    int steps, steps_done;
    BhlChannelMoments *skips[BHL_SKIPS]; /* summed while encoding; the cascade has none */
} Run;

static void run_clear(Run *run)
{
    for (int level = 0; level < BHL_SKIPS; level++)
        g_free(run->skips[level]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static void copy_mirrored(const BhlFeatures *from, const float *plane, const BhlFeatures *to,
                          float *out)
{
    for (int y = 0; y < to->height; y++)
        for (int x = 0; x < to->width; x++)
            *out++ = plane[bhl_mirror(y, from->height) * from->width + bhl_mirror(x, from->width)];
}

/* Crops, or extends by mirroring. */
static BhlFeatures *reframe(const BhlFeatures *picture, int width, int height)
{
    BhlFeatures *out = bhl_features_new(width, height, picture->channels);

    for (int k = 0; k < picture->channels; k++)
        copy_mirrored(picture, bhl_features_plane(picture, k), out, bhl_features_plane(out, k));
    if (picture->weight) {
        out->weight = g_new(float, bhl_features_count(out));
        copy_mirrored(picture, picture->weight, out, out->weight);
    }
    return out;
}

static int whole_cells(int length)
{
    return MAX((length + CELL - 1) / CELL, 2) * CELL;
}

/* Pooling would drop an odd row or column. */
static BhlFeatures *extend(const BhlFeatures *picture)
{
    return reframe(picture, whole_cells(picture->width), whole_cells(picture->height));
}

/* Each position of a level weighs as much as the pixels under it. */
static void take_weights(BhlFeatures *features, int level, const BhlFeatures *picture)
{
    if (!picture->weight)
        return;
    features->weight = g_new0(float, bhl_features_count(features));
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            features->weight[(y >> level) * features->width + (x >> level)] +=
                picture->weight[y * picture->width + x];
}

static float strength_at(const Run *run, int level)
{
    return run->options->levels >> level & 1 ? run->options->strength : 0;
}

/* Encodes a style, or without one the content. The skip connections take the blend
 * (1 - strength) * content's moments + strength * sum of weight * style's moments. */
static BhlFeatures *encode(const Run *run, int level, const BhlFeatures *picture,
                           const BhlStyle *style)
{
    const BhlNetwork *encoder = &run->options->model->encoders[level];
    const int threads = run->options->threads;
    BhlFeatures *features = bhl_stage_run(&encoder->stages[0], picture, threads);

    for (int i = 1, skip = 0; i < encoder->count; i++) {
        bhl_features_replace(&features, bhl_stage_run(&encoder->stages[i], features, threads));
        if (skip < BHL_SKIPS && run->skips[skip] && i == bhl_skip_stages[skip].encoder) {
            const float strength = strength_at(run, skip);
            take_weights(features, skip, picture);
            bhl_adain_add_moments(run->skips[skip++],
                                  style ? strength * style->weight : 1 - strength, features,
                                  threads);
        }
    }
    take_weights(features, level, picture);
    return features;
}

static gboolean step(Run *run, GError **error)
{
    const BhlStylizeOptions *options = run->options;

    return !options->progress || options->progress(options->progress_state,
                                                   (double)++run->steps_done / run->steps, error);
}

/* Encoding the content and decoding, and for each style encoding and matching. */
static int steps_per_level(int style_count)
{
    return 2 + 2 * style_count;
}

static gboolean match(Run *run, int level, BhlFeatures *content, const BhlStyle *style,
                      GError **error)
{
    g_autoptr(BhlFeatures) picture = extend(style->picture);
    g_autoptr(BhlFeatures) features = encode(run, level, picture, style);

    return step(run, error) &&
           run->options->layer(content, features, run->options->threads, error) && step(run, error);
}

/* features = (1 - strength) * features + strength * sum of weight * layer(features, style) */
static gboolean blend_styles(Run *run, int level, BhlFeatures *features, GError **error)
{
    const float strength = strength_at(run, level);

    if (run->style_count == 1 && strength == 1)
        return match(run, level, features, run->styles, error);
    g_autoptr(BhlFeatures) sum = NULL;
    for (int i = 0; i < run->style_count; i++) {
        g_autoptr(BhlFeatures) matched = bhl_features_dup(features);
        if (!match(run, level, matched, &run->styles[i], error))
            return FALSE;
        if (sum)
            bhl_features_blend(sum, 1, matched, run->styles[i].weight);
        else {
            sum = g_steal_pointer(&matched);
            bhl_features_blend(sum, run->styles[i].weight, features, 0);
        }
    }
    bhl_features_blend(features, 1 - strength, sum, strength);
    return TRUE;
}

static BhlFeatures *encode_and_match(Run *run, int level, const BhlFeatures *picture,
                                     GError **error)
{
    g_autoptr(BhlFeatures) features = encode(run, level, picture, NULL);

    if (!step(run, error) || !blend_styles(run, level, features, error))
        return NULL;
    return g_steal_pointer(&features);
}

/* Undoes extend(). */
static BhlFeatures *crop_result(const BhlFeatures *result, const BhlFeatures *content,
                                GError **error)
{
    for (gsize i = 0; i < result->stride * result->channels; i++)
        if (!isfinite(result->values[i])) {
            bhl_refuse(error, "the model's values overflow");
            return NULL;
        }
    return reframe(result, content->width, content->height);
}

static gboolean run_level(Run *run, int level, BhlFeatures **picture, GError **error)
{
    const BhlStylizeOptions *options = run->options;
    g_autoptr(BhlFeatures) features = encode_and_match(run, level, *picture, error);

    if (!features)
        return FALSE;
    BhlFeatures *next =
        bhl_network_run(&options->model->decoders[level], features, options->threads);
    next->weight = g_steal_pointer(&(*picture)->weight);
    bhl_features_replace(picture, next);
    return step(run, error);
}

BhlFeatures *bhl_stylize_cascade(const BhlStylizeOptions *options, const BhlFeatures *content,
                                 const BhlStyle *styles, int style_count, GError **error)
{
    Run run = {options, styles, style_count,
               __builtin_popcount(options->levels) * steps_per_level(style_count)};
    g_autoptr(BhlFeatures) picture = extend(content);

    for (int level = COARSEST; level >= 0; level--)
        if (options->levels >> level & 1 && !run_level(&run, level, &picture, error))
            return NULL;
    return crop_result(picture, content, error);
}

BhlFeatures *bhl_hourglass_decode(const BhlNetwork *decoder, const BhlFeatures *features,
                                  BhlChannelMoments *const skips[BHL_SKIPS],
                                  const BhlFeatures *picture, int threads)
{
    BhlFeatures *out = bhl_stage_run(&decoder->stages[0], features, threads);

    for (int i = 1, skip = BHL_SKIPS - 1; i < decoder->count; i++) {
        bhl_features_replace(&out, bhl_stage_run(&decoder->stages[i], out, threads));
        if (skip >= 0 && i == bhl_skip_stages[skip].decoder) {
            take_weights(out, skip, picture);
            bhl_adain(out, skips[skip--], threads);
        }
    }
    return out;
}

BhlFeatures *bhl_stylize_hourglass(const BhlStylizeOptions *options, const BhlFeatures *content,
                                   const BhlStyle *styles, int style_count, GError **error)
{
    const BhlNetwork *decoder = &options->model->hourglass;
    g_auto(Run) run = {options, styles, style_count, steps_per_level(style_count)};
    g_autoptr(BhlFeatures) picture = extend(content);

    for (int level = 0; level < BHL_SKIPS; level++)
        run.skips[level] = g_new0(
            BhlChannelMoments, decoder->stages[bhl_skip_stages[level].decoder].convolution.outputs);
    g_autoptr(BhlFeatures) features = encode_and_match(&run, COARSEST, picture, error);
    if (!features)
        return NULL;
    g_autoptr(BhlFeatures) result =
        bhl_hourglass_decode(decoder, features, run.skips, picture, options->threads);
    return step(&run, error) ? crop_result(result, content, error) : NULL;
}
