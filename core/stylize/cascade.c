#include "core/stylize/cascade.h"

#include "core/base/error.h"

#include <math.h>

enum {
    CELL = 1 << (BHL_LEVELS - 1) /* pixels along one position of the deepest level */
};

typedef struct {
    const BhlCascade *cascade;
    const BhlStyle *styles;
    int style_count;
    int steps, steps_done;
} Run;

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

static BhlFeatures *encode(const Run *run, int level, const BhlFeatures *picture)
{
    BhlFeatures *features =
        bhl_network_run(&run->cascade->model->encoders[level], picture, run->cascade->threads);

    if (!picture->weight)
        return features;
    features->weight = g_new0(float, bhl_features_count(features));
    for (int y = 0; y < picture->height; y++)
        for (int x = 0; x < picture->width; x++)
            features->weight[(y >> level) * features->width + (x >> level)] +=
                picture->weight[y * picture->width + x];
    return features;
}

static gboolean step(Run *run, GError **error)
{
    const BhlCascade *cascade = run->cascade;

    return !cascade->progress || cascade->progress(cascade->progress_state,
                                                   (double)++run->steps_done / run->steps, error);
}

static gboolean match(Run *run, int level, BhlFeatures *content, const BhlStyle *style,
                      GError **error)
{
    g_autoptr(BhlFeatures) picture = extend(style->picture);
    g_autoptr(BhlFeatures) features = encode(run, level, picture);

    return step(run, error) &&
           run->cascade->layer(content, features, run->cascade->threads, error) && step(run, error);
}

/* In place: a share of the content's own features, and of what each style makes of them. */
static gboolean blend_styles(Run *run, int level, BhlFeatures *features, GError **error)
{
    const float strength = run->cascade->strength;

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

static gboolean run_level(Run *run, int level, BhlFeatures **picture, GError **error)
{
    const BhlCascade *cascade = run->cascade;
    g_autoptr(BhlFeatures) features = encode(run, level, *picture);

    if (!step(run, error) || !blend_styles(run, level, features, error))
        return FALSE;
    BhlFeatures *next =
        bhl_network_run(&cascade->model->decoders[level], features, cascade->threads);
    next->weight = g_steal_pointer(&(*picture)->weight);
    bhl_features_replace(picture, next);
    return step(run, error);
}

static gboolean check_finite(const BhlFeatures *picture, GError **error)
{
    for (gsize i = 0; i < picture->stride * picture->channels; i++)
        if (!isfinite(picture->values[i]))
            return bhl_refuse(error, "the model's values overflow");
    return TRUE;
}

BhlFeatures *bhl_cascade_run(const BhlCascade *cascade, const BhlFeatures *content,
                             const BhlStyle *styles, int style_count, GError **error)
{
    Run run = {cascade, styles, style_count,
               __builtin_popcount(cascade->levels) * (2 + 2 * style_count), 0};
    g_autoptr(BhlFeatures) picture = extend(content);

    for (int level = BHL_LEVELS - 1; level >= 0; level--)
        if (cascade->levels >> level & 1 && !run_level(&run, level, &picture, error))
            return NULL;
    return check_finite(picture, error) ? reframe(picture, content->width, content->height) : NULL;
}
