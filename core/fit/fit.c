#include "core/fit/fit.h"

#include "core/base/error.h"
#include "core/fit/pair.h"
#include "core/map/blend.h"
#include "core/match/match.h"

#define FUNCTION_OF(NAME, name, by_frame) [BHL_INTENT_##NAME] = bhl_intent_##name,
static BhlIntentFunction *const functions[BHL_INTENT_COUNT] = {BHL_INTENTS(FUNCTION_OF)};

/* Sums over the examples, by their weights. */
typedef struct {
    double same_set, confidence;
} Evidence;

static BhlChoice auto_choice(Evidence evidence)
{
    return evidence.same_set > 0.5
               ? (BhlChoice){BHL_INTENT_MATCH, CLAMP(evidence.confidence, 0, 1)}
               : (BhlChoice){BHL_INTENT_MOOD, CLAMP(1 - evidence.same_set, 0, 1)};
}

static BhlMatch weigh_match(const BhlPair *pair, double weight, Evidence *evidence)
{
    const BhlMatch match =
        bhl_match(pair->source, pair->example, BHL_MATCH_IF_ONE_SET, bhl_pair_match_steps(pair));

    evidence->same_set += weight * match.same_set;
    evidence->confidence += weight * match.confidence;
    return match;
}

static gboolean add_map(BhlBlend *blend, BhlMap *map, float weight)
{
    if (map)
        bhl_blend_add(blend, (BhlBlendPart){map, weight, 0, 1});
    return map != NULL;
}

/* Where the evidence of one set is partial, match and mood are mixed, so that a series of frames
 * has no jump in it. */
static gboolean add_auto(BhlBlend *blend, const BhlPair *pair, double weight, Evidence *evidence)
{
    const BhlMatch match = weigh_match(pair, weight, evidence);

    add_map(blend, match.map, weight * match.same_set);
    return match.same_set == 1 ||
           add_map(blend, bhl_intent_mood(pair, &(float){1}), weight * (1 - match.same_set));
}

static gboolean add_intent(BhlBlend *blend, BhlIntent intent, const BhlPair *pair, double weight,
                           Evidence *evidence)
{
    float confidence = 1;
    BhlMap *map = functions[intent](pair, &confidence);

    evidence->confidence += weight * confidence;
    return add_map(blend, map, weight);
}

BhlMap *bhl_fit(BhlSamples *source, const BhlExample *examples, int example_count,
                const BhlFitOptions *options, BhlChoice *choice, GError **error)
{
    const gboolean automatic = options->intent == BHL_INTENT_AUTO;
    BhlBlend *blend = bhl_blend_new();
    g_autoptr(BhlMap) map = &blend->map;
    Evidence evidence = {};

    for (int i = 0; i < example_count; i++) {
        const BhlPair pair = {bhl_analyse(source), bhl_analyse(examples[i].samples),
                              options->iterations, options->smoothness, options->palette};
        if (!(automatic
                  ? add_auto(blend, &pair, examples[i].weight, &evidence)
                  : add_intent(blend, options->intent, &pair, examples[i].weight, &evidence))) {
            g_set_error(error, BHL_ERROR, BHL_ERROR_FAILED,
                        "the fit found no solution; try another intent, or more smoothness");
            return NULL;
        }
    }
    *choice = automatic ? auto_choice(evidence)
                        : (BhlChoice){options->intent, CLAMP(evidence.confidence, 0, 1)};
    return g_steal_pointer(&map);
}

BhlChoice bhl_choose(BhlSamples *source, const BhlExample *examples, int example_count)
{
    const int iterations = 20; /* enough for the evidence to settle */
    Evidence evidence = {};

    for (int i = 0; i < example_count; i++) {
        const BhlPair pair = {bhl_analyse(source), bhl_analyse(examples[i].samples), iterations};
        [[maybe_unused]] g_autoptr(BhlMap) map =
            weigh_match(&pair, examples[i].weight, &evidence).map;
    }
    return auto_choice(evidence);
}
