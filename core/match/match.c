#include "core/match/match.h"

#include "core/map/blend.h"
#include "core/match/same_set.h"
#include "core/match/same_things.h"
#include "core/match/shared_light.h"

/* Fewer landmarks than this line up in any two pictures. */
#define LEAST_SUPPORT 3
/* Landmarks on a sitter who has moved would pull a still backdrop out of register, so they must
 * raise the overlay's agreement by this much before they place the backdrop. */
#define WORTH_ALIGNING 0.1f

typedef struct {
    float support;            /* of the landmarks */
    BhlOverlay *by_landmarks; /* NULL if they do not align */
    BhlOverlay *by_frame;
    BhlRegionPrior *prior;
    BhlSharedLight light;
    BhlSetEvidence set;
} Comparison;

static void comparison_clear(Comparison *comparison)
{
    g_clear_pointer(&comparison->by_landmarks, bhl_overlay_free);
    g_clear_pointer(&comparison->by_frame, bhl_overlay_free);
    g_free(comparison->prior);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Comparison, comparison_clear)

static gboolean compare(Comparison *comparison, BhlAnalysis *source, BhlAnalysis *example,
                        int steps)
{
    const BhlSamples *from = bhl_analysis_thumbnail(source), *to = bhl_analysis_thumbnail(example);
    g_autoptr(BhlAlignment) alignment =
        bhl_align(bhl_analysis_landmarks(source), bhl_analysis_landmarks(example));
    const BhlOverlay *overlay = comparison->by_frame = bhl_overlay_new(from, to, NULL);

    comparison->support = alignment->support;
    if (alignment->support > LEAST_SUPPORT) {
        comparison->by_landmarks = bhl_overlay_new(from, to, alignment);
        if (comparison->by_landmarks->agreement > overlay->agreement + WORTH_ALIGNING)
            overlay = comparison->by_landmarks;
    }
    comparison->prior =
        bhl_region_prior_new(bhl_analysis_regions(source), bhl_analysis_regions(example), overlay);
    if (!bhl_shared_light(comparison->prior, steps, &comparison->light))
        return FALSE;
    comparison->set = bhl_set_evidence(comparison->prior, &comparison->light.light);
    return TRUE;
}

/* An expected error of 2.5 dE00, which a client would see between two prints, gives a half. */
static float confidence_of(float error)
{
    return 1 / (1 + squaref(squaref(error / 2.5f)));
}

static BhlMatch light_as_far_as(const Comparison *comparison, float belief)
{
    const BhlSetEvidence *set = &comparison->set;

    return (BhlMatch){bhl_light_map_new(bhl_light_scaled(comparison->light.light, belief)),
                      set->shared * set->plausible,
                      set->shared * belief * confidence_of(comparison->light.error)};
}

BhlMatch bhl_match_light(BhlAnalysis *source, BhlAnalysis *example, int steps)
{
    g_auto(Comparison) comparison = {0};

    if (!compare(&comparison, source, example, steps))
        return (BhlMatch){0};
    BhlMatch match = light_as_far_as(&comparison, 1);
    match.map->exact = 1;
    return match;
}

BhlMatch bhl_match(BhlAnalysis *source, BhlAnalysis *example, int steps)
{
    g_auto(Comparison) comparison = {0};

    if (!compare(&comparison, source, example, steps))
        return (BhlMatch){0};
    const BhlSameThings things =
        comparison.by_landmarks
            ? bhl_same_things(comparison.by_landmarks, comparison.support, comparison.prior->source,
                              comparison.light.light, steps)
            : (BhlSameThings){0};
    /* One scene proves itself, whatever its light. */
    comparison.set.shared = maxf(comparison.set.shared, things.same_scene);
    comparison.set.plausible = maxf(comparison.set.plausible, things.same_scene);
    comparison.set.belief = maxf(comparison.set.belief, things.same_scene);
    BhlMatch match = light_as_far_as(&comparison, comparison.set.belief);
    BhlBlend *blend = bhl_blend_new();
    /* A grade to black and white leaves no trace of colour, and a grey frame stays grey. */
    const float chroma = !(comparison.prior->example->colourless &&
                           (things.weight == 1 || comparison.prior->source->colourless));

    bhl_blend_add(blend, (BhlBlendPart){match.map, 1 - things.weight, 0, chroma});
    bhl_blend_add(blend, (BhlBlendPart){things.map, things.weight, 0, chroma});
    blend->map.exact = 1;
    match.map = &blend->map;
    match.confidence += things.weight * (confidence_of(things.error) - match.confidence);
    return match;
}
