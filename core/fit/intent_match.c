/* The presets that undo a difference of light and grade, whatever the framing. */
#include "core/fit/pair.h"

#include "core/base/arithmetic.h"
#include "core/map/blend.h"
#include "core/mixture/correspondences.h"
#include "core/mixture/grade.h"
#include "core/mixture/posterior.h"

enum {
    LOCAL_KNOTS = 10
};

BhlMap *bhl_preset_match_places(const BhlPair *pair, float *evidence)
{
    g_autoptr(BhlAlignment) alignment =
        bhl_align(bhl_analysis_landmarks(pair->source), bhl_analysis_landmarks(pair->example));
    const float support = smoothstep(3, 5, alignment->support);

    *evidence = 0;
    if (support == 0)
        return NULL;
    g_autoptr(BhlCorrespondences) correspondences = bhl_correspondences_find(
        bhl_analysis_thumbnail(pair->source), bhl_analysis_thumbnail(pair->example), alignment);
    if (!correspondences)
        return NULL;
    *evidence = support * smoothstep(BHL_CHANCE_AGREEMENT, 0.12f, correspondences->agreement) *
                smoothstep(1.5f, 3, alignment->support * correspondences->agreement);
    if (*evidence == 0)
        return NULL;

    g_autoptr(BhlCells) cells = bhl_cells_new(correspondences->components);
    g_autoptr(BhlColours) knots = bhl_palette(cells, LOCAL_KNOTS, 0.5f, NULL);
    BhlMap *map = bhl_gmm_fit(&(BhlGmm){
        .components = correspondences->components,
        .posterior = bhl_posterior_local(correspondences),
        .basis = bhl_grade_new(correspondences->components, knots),
        .first_sigma = 4.5f,
        .last_sigma = 0.8f,
        .steps = (pair->iterations + 1) / 2,
        .momentum = 0.4f,
    });
    /* Two smooth pictures can share their shading, but then no grade explains their colours. */
    if (map)
        *evidence *= smoothstep(0.3f, 0.6f,
                                alignment->support /
                                    squaref(bhl_correspondences_residual(correspondences, map)));
    return map;
}

BhlMap *bhl_preset_match_colours(const BhlPair *pair, float *evidence)
{
    const BhlRange *source = bhl_analysis_range(pair->source),
                   *example = bhl_analysis_range(pair->example);
    BhlMap *map = bhl_gmm_fit(&(BhlGmm){
        .components = source->colours,
        .posterior = bhl_posterior_mutual(source->colours, example->colours),
        .basis = bhl_grade_new(source->colours, NULL),
        .first_sigma = 5,
        .last_sigma = 2.2f,
        .steps = pair->iterations,
        .momentum = 0.7f,
    });

    *evidence = 0;
    if (!map)
        return NULL;
    g_autoptr(BhlColours) mapped = bhl_map_colours(map, source->colours);
    const BhlKinship kinship = bhl_range_kinship(source, mapped, example);
    BhlBlend *blend = bhl_blend_new();

    bhl_blend_add(blend, (BhlBlendPart){map, kinship.belief, 0, 1});
    bhl_blend_add(blend, (BhlBlendPart){NULL, 1 - kinship.belief, 0, 1});
    *evidence = kinship.evidence;
    return &blend->map;
}

BhlMap *bhl_intent_match(const BhlPair *pair, float *confidence)
{
    return bhl_preset_match_colours(pair, confidence);
}
