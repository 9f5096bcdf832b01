#include "core/fit/fit.h"

#include "core/base/arithmetic.h"
#include "core/base/error.h"
#include "core/fit/pair.h"
#include "core/map/blend.h"

/* One example's part in the blend. */
typedef struct {
    BhlBlend *blend;
    BhlPair pair;
    BhlBlendPart model; /* what its maps have in common */
    gboolean failed;
} Share;

static void add_map(Share *share, BhlMap *map, float weight)
{
    BhlBlendPart part = share->model;

    part.map = map;
    part.weight *= weight;
    share->failed = share->failed || (!map && weight > 0);
    bhl_blend_add(share->blend, part);
}

static int darkest_first(const void *a, const void *b)
{
    const float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

/* contrast is the spread of lightness without its tails, so that a page of text counts as flat. */
static void measure(BhlAnalysis *analysis, float *contrast, float *chroma)
{
    enum {
        CELLS = 64
    };
    const float tail = 0.1f;
    g_autoptr(BhlColours) palette = bhl_palette(bhl_analysis_cells(analysis), CELLS, 0.2f, NULL);
    float tones[CELLS][2], below = 0;
    double mean[3], covariance[9];

    bhl_colours_moments(palette, mean, covariance);
    *chroma = sqrt(covariance[4] + covariance[8] + mean[1] * mean[1] + mean[2] * mean[2]);
    for (int i = 0; i < palette->n; i++) {
        tones[i][0] = palette->c[0][i];
        tones[i][1] = palette->weight[i];
    }
    qsort(tones, palette->n, sizeof *tones, darkest_first);
    *contrast = 0;
    for (int i = 1; i < palette->n; i++) {
        below += tones[i - 1][1];
        *contrast += (tones[i][0] - tones[i - 1][0]) / 3 *
                     smoothstep(tail / 2, 2 * tail, minf(below, 1 - below));
    }
}

/* A flat example has no tones to give, so it tints the source. A grey one leaves no trace of
 * colour. */
static BhlBlendPart model_part(const BhlPair *pair, float weight)
{
    float contrast, chroma, example_contrast, example_chroma;

    measure(pair->source, &contrast, &chroma);
    measure(pair->example, &example_contrast, &example_chroma);
    return (BhlBlendPart){
        .weight = weight,
        .keep_lightness = 0.85f *
                          smoothstep(0.3f, 0.1f, (example_contrast + 0.5f) / (contrast + 0.5f)) *
                          smoothstep(6, 2, example_contrast),
        .chroma = maxf(smoothstep(0.1f, 0.5f, example_chroma),
                       smoothstep(0.5f, 0.9f, example_chroma / maxf(chroma, 0.1f))),
    };
}

/* Returns the evidence that both pictures show one set. Where that is partial the maps are mixed,
 * so that a series of frames has no jump in it. */
static float add_match(Share *share, gboolean or_look)
{
    float by_place = 0, by_colour = 0;
    BhlMap *map = bhl_preset_match_places(&share->pair, &by_place);

    add_map(share, map, by_place);
    if (by_place == 1)
        return 1;
    map = bhl_preset_match_colours(&share->pair, &by_colour);
    add_map(share, map, (1 - by_place) * (or_look ? by_colour : 1));
    if (or_look && by_colour < 1)
        add_map(share, bhl_intent_look(&share->pair, NULL), (1 - by_place) * (1 - by_colour));
    return by_place + (1 - by_place) * by_colour;
}

static float add_intent(Share *share, BhlIntent intent)
{
    if (intent == BHL_INTENT_AUTO || intent == BHL_INTENT_MATCH)
        return add_match(share, intent == BHL_INTENT_AUTO);
#define FUNCTION_OF(NAME, name, by_frame) [BHL_INTENT_##NAME] = bhl_intent_##name,
    static BhlIntentFunction *const functions[] = {BHL_INTENTS(FUNCTION_OF)};
    float confidence = 1;

    add_map(share, functions[intent](&share->pair, &confidence), 1);
    return confidence;
}

static BhlChoice choice_of(BhlIntent intent, double evidence)
{
    evidence = CLAMP(evidence, 0, 1);
    if (intent != BHL_INTENT_AUTO)
        return (BhlChoice){intent, evidence};
    return evidence > 0.5 ? (BhlChoice){BHL_INTENT_MATCH, evidence}
                          : (BhlChoice){BHL_INTENT_LOOK, 1 - evidence};
}

BhlMap *bhl_fit(BhlSamples *source, const BhlExample *examples, int example_count,
                const BhlFitOptions *options, BhlChoice *choice, GError **error)
{
    BhlBlend *blend = bhl_blend_new();
    g_autoptr(BhlMap) map = &blend->map;
    gboolean failed = FALSE;
    double evidence = 0;

    for (int i = 0; i < example_count && !failed; i++) {
        const BhlPair pair = {bhl_analyse(source), bhl_analyse(examples[i].samples),
                              options->iterations, options->smoothness, options->palette};
        Share share = {blend, pair, model_part(&pair, examples[i].weight), FALSE};
        evidence += examples[i].weight * add_intent(&share, options->intent);
        failed = share.failed;
    }
    if (failed)
        g_set_error(error, BHL_ERROR, BHL_ERROR_FAILED,
                    "the fit found no solution; try another intent, or more smoothness");
    *choice = choice_of(options->intent, evidence);
    return failed ? NULL : g_steal_pointer(&map);
}

BhlChoice bhl_choose(BhlSamples *source, const BhlExample *examples, int example_count)
{
    BhlChoice choice;
    G_GNUC_UNUSED g_autoptr(BhlMap) map = bhl_fit(
        source, examples, example_count, &(BhlFitOptions){BHL_INTENT_AUTO, 20, 0.5}, &choice, NULL);

    return choice;
}
