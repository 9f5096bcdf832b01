#include "core/match/match.h"

#include "core/map/blend.h"
#include "core/match/calibration.h"
#include "core/match/palette_light.h"
#include "core/match/same_set.h"
#include "core/match/same_things.h"
#include "core/match/shared_light.h"

/* Fewer landmarks than this line up in any two pictures. */
constexpr int LEAST_SUPPORT = 3;
/* Landmarks on a sitter who has moved would pull a still backdrop out of register, so they must
 * raise the overlay's agreement by this much before they place the backdrop. */
constexpr float WORTH_ALIGNING = 0.1f;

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
        if (comparison->by_landmarks->agreement > maxf(overlay->agreement, 0) + WORTH_ALIGNING)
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

static BhlMatch match_charts(const BhlColours *source, const BhlColours *example, BhlMatchGoal goal,
                             int steps)
{
    float error;
    BhlMap *map = bhl_calibrate(source, example, goal != BHL_MATCH_LIGHT, steps, &error);

    return (BhlMatch){map, map != NULL, confidence_of(error)};
}

/* A match to black and white leaves no trace of colour, and a grey frame stays grey. */
static gboolean is_to_be_grey(const BhlRegionPrior *prior, BhlMatchGoal goal)
{
    return prior->example->colourless &&
           (prior->source->colourless || (goal != BHL_MATCH_LIGHT && !prior->example->flat));
}

/* Mixes up to three maps: the grade as far as the same things are seen, the light of the backdrop
 * as far as one is shared, and the light of the palettes for the rest. */
static BhlMatch match_frames(BhlAnalysis *source, BhlAnalysis *example, BhlMatchGoal goal,
                             int steps)
{
    const float palette_error = 3; /* dE00: what is usually left between two parts of a scene */
    g_auto(Comparison) comparison = {};

    if (!compare(&comparison, source, example, steps))
        return (BhlMatch){};
    const BhlRegionPrior *prior = comparison.prior;
    const BhlLight light = comparison.light.light;
    const BhlSameThings things = comparison.by_landmarks
                                     ? bhl_same_things(comparison.by_landmarks, comparison.support,
                                                       prior->source, light, steps)
                                     : (BhlSameThings){};
    const float graded = goal == BHL_MATCH_LIGHT ? 0 : things.weight,
                chroma = !is_to_be_grey(prior, goal);
    /* One scene proves itself, whatever its light. */
    const float shared = maxf(comparison.set.shared, things.same_scene);
    const float belief =
        goal == BHL_MATCH_LIGHT ? 1 : maxf(comparison.set.belief, things.same_scene);
    const float unshared = prior->example->flat ? 0 : 1 - shared;
    BhlBlend *blend = bhl_blend_new();
    BhlMatch match = {&blend->map, shared * maxf(comparison.set.plausible, things.same_scene),
                      shared * belief * confidence_of(comparison.light.error)};

    bhl_blend_add(blend, (BhlBlendPart){things.map, graded, 0, chroma});
    bhl_blend_add(blend, (BhlBlendPart){bhl_light_map_new(bhl_light_scaled(light, belief)),
                                        (1 - graded) * (1 - unshared), 0, chroma});
    if (unshared > 0) {
        const BhlPaletteLight palettes =
            bhl_palette_light(bhl_analysis_cells(source), bhl_analysis_cells(example),
                              goal == BHL_MATCH_IF_ONE_SET && shared == 0, steps);
        const float same_scene =
            palettes.same_scene > 0
                ? unshared * palettes.same_scene * bhl_same_materials(prior, &palettes.light)
                : 0;
        bhl_blend_add(blend, (BhlBlendPart){bhl_light_map_new(palettes.light),
                                            (1 - graded) * unshared, 0, chroma});
        /* Any two grey pictures have one palette. */
        match.same_set += same_scene * !prior->example->colourless;
        match.confidence += same_scene * confidence_of(palette_error);
    }
    match.confidence += graded * (confidence_of(things.error) - match.confidence);
    return match;
}

BhlMatch bhl_match(BhlAnalysis *source, BhlAnalysis *example, BhlMatchGoal goal, int steps)
{
    /* The example is asked first, since one example serves many frames. */
    const BhlColours *to = bhl_analysis_chart(example),
                     *from = to ? bhl_analysis_chart(source) : NULL;
    const BhlMatch match =
        from ? match_charts(from, to, goal, steps) : match_frames(source, example, goal, steps);

    if (match.map)
        match.map->exact = 1;
    return match;
}
