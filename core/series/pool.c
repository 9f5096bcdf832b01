#include "core/series/pool.h"

#include "core/map/blend.h"

#include <math.h>

constexpr int POOLED_SAMPLES = 65536; /* as many as one frame has, so that the fit costs the same */

#define BY_FRAME(NAME, name, by_frame) [BHL_INTENT_##NAME] = (by_frame),
static const gboolean is_by_frame[BHL_INTENT_COUNT] = {BHL_INTENTS(BY_FRAME)};

static int compare_contents(const void *a, const void *b)
{
    const BhlSamples *first = *(BhlSamples *const *)a, *second = *(BhlSamples *const *)b;
    const gsize bytes = first->lab->n * sizeof(float);
    int order = first->width != second->width ? first->width - second->width
                                              : first->height - second->height;

    for (int k = 0; k < 3 && !order; k++)
        order = memcmp(first->lab->c[k], second->lab->c[k], bytes);
    return order ? order : memcmp(first->lab->weight, second->lab->weight, bytes);
}

/* An order that the frames' contents decide, so that even sums round alike. */
static BhlSamples **in_order(BhlSeries series)
{
    BhlSamples **frames = g_memdup2(series.frames, series.count * sizeof(BhlSamples *));

    qsort(frames, series.count, sizeof(BhlSamples *), compare_contents);
    return frames;
}

/* The heaviest sample of a block of the frame stands for the block, with the weight of all. */
static void take_block(const BhlSamples *frame, int side, int cell, const BhlColours *all, int at)
{
    const int left = cell % side * frame->width / side, top = cell / side * frame->height / side;
    const int right = MAX((cell % side + 1) * frame->width / side, left + 1);
    const int bottom = MAX((cell / side + 1) * frame->height / side, top + 1);
    const float *weight = frame->lab->weight;
    int chosen = (top + bottom) / 2 * frame->width + (left + right) / 2;

    for (int y = top; y < bottom; y++)
        for (int i = y * frame->width + left; i < y * frame->width + right; i++) {
            all->weight[at] += weight[i];
            chosen = weight[i] > weight[chosen] ? i : chosen;
        }
    for (int k = 0; k < 3; k++)
        all->c[k][at] = frame->lab->c[k][chosen];
}

/* A column of square tiles, one for each frame, in which neighbours stay neighbours. */
static BhlSamples *pool(BhlSamples *const *frames, int count)
{
    const int side = (int)sqrt((double)POOLED_SAMPLES / count);
    BhlSamples *pooled = bhl_samples_new(side, side * count);

    for (int i = 0; i < count; i++) {
        BhlColours tile = bhl_colours_view(pooled->lab, i * side * side, side * side);
        for (int cell = 0; cell < tile.n; cell++)
            take_block(frames[i], side, cell, pooled->lab, i * tile.n + cell);
        bhl_colours_normalise(&tile);
    }
    bhl_colours_normalise(pooled->lab);
    return pooled;
}

BhlChoice bhl_series_choose(BhlSeries series, const BhlExample *examples, int example_count)
{
    g_autofree BhlSamples **frames = in_order(series);
    double votes[BHL_INTENT_COUNT] = {}, confidence[BHL_INTENT_COUNT] = {};
    BhlIntent best = BHL_INTENT_AUTO;

    for (int i = 0; i < series.count; i++) {
        const BhlChoice choice = bhl_choose(frames[i], examples, example_count);
        confidence[choice.intent] += choice.confidence / series.count;
        /* A vote counts for 1, and up to twice that when it is sure. */
        votes[choice.intent] += 1 + choice.confidence;
        best = votes[choice.intent] > votes[best] ? choice.intent : best;
    }
    return (BhlChoice){best, MIN(confidence[best], 1)};
}

/* An intent that undoes what is particular to a frame has nothing to find in a pool. */
static BhlMap *mean_of_fits(BhlSeries series, const BhlExample *examples, int example_count,
                            const BhlFitOptions *options, BhlChoice *choice, GError **error)
{
    BhlBlend *blend = bhl_blend_new();
    g_autoptr(BhlMap) mean = &blend->map;
    double confidence = 0, exact = 0;

    for (int i = 0; i < series.count; i++) {
        BhlMap *map = bhl_fit(series.frames[i], examples, example_count, options, choice, error);
        if (!map)
            return NULL;
        confidence += choice->confidence;
        exact += map->exact;
        bhl_blend_add(blend,
                      (BhlBlendPart){.map = map, .weight = 1.0f / series.count, .chroma = 1});
    }
    choice->confidence = confidence / series.count;
    mean->exact = (float)(exact / series.count);
    return g_steal_pointer(&mean);
}

BhlMap *bhl_series_fit(BhlSeries series, const BhlExample *examples, int example_count,
                       const BhlFitOptions *options, BhlChoice *choice, GError **error)
{
    if (series.count == 1)
        return bhl_fit(series.frames[0], examples, example_count, options, choice, error);

    g_autofree BhlSamples **frames = in_order(series);
    const BhlChoice voted = options->intent == BHL_INTENT_AUTO
                                ? bhl_series_choose(series, examples, example_count)
                                : (BhlChoice){options->intent, 1};
    BhlFitOptions settled = *options;
    settled.intent = voted.intent;
    g_autoptr(BhlSamples) pooled = is_by_frame[voted.intent] ? NULL : pool(frames, series.count);
    BhlMap *map = pooled ? bhl_fit(pooled, examples, example_count, &settled, choice, error)
                         : mean_of_fits((BhlSeries){frames, series.count}, examples, example_count,
                                        &settled, choice, error);

    choice->confidence = MIN(choice->confidence, voted.confidence);
    return map;
}
