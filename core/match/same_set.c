#include "core/match/same_set.h"

#include "core/match/basis_light.h"

/* One frame's regions, with colours that may have been changed, and with weights to suit. */
typedef struct {
    const BhlRegions *regions;
    const BhlColours *colours;
} View;

/* How near two regions must be to count as one material: in the units of bhl_without_shading(), and
 * of texture. */
typedef struct {
    float lightness, colour, texture;
} Tolerance;

static const Tolerance same_backdrop = {1.2f, 1.5f, 0.4f};
static const Tolerance same_material = {2, 2, 0.5f};
/* Skin of any tone has one hue, and so do white, grey and black. */
static const Tolerance same_hue = {12, 3, 9};

/* The share of from, by weight, that has a like region in to. */
static float covered(View from, const float *weight, View to, Tolerance tolerance)
{
    g_autoptr(BhlColours) a = bhl_without_shading(from.colours),
                          b = bhl_without_shading(to.colours);
    const float per_lightness = 1 / squaref(tolerance.lightness),
                per_colour = 1 / squaref(tolerance.colour),
                per_texture = 1 / squaref(tolerance.texture);
    float sum = 0, total = 1e-3f;

    for (int i = 0; i < BHL_REGIONS; i++) {
        float least = G_MAXFLOAT;
#pragma omp simd reduction(min : least)
        for (int j = 0; j < BHL_REGIONS; j++)
            least = minf(least, per_lightness * squaref(a->c[0][i] - b->c[0][j]) +
                                    per_colour * (squaref(a->c[1][i] - b->c[1][j]) +
                                                  squaref(a->c[2][i] - b->c[2][j])) +
                                    per_texture *
                                        squaref(from.regions->texture[i] - to.regions->texture[j]) +
                                    (b->weight[j] > 0 ? 0 : 1e3f));
        sum += weight[i] * expf(-least / 2);
        total += weight[i];
    }
    return sum / total;
}

/* The backdrop alone cannot tell a warm light from beige paper, but the subject can: this is how
 * much more of it has a hue of the other frame's subject with that light than without. */
static float subject_support(View source, View lit, View example)
{
    g_autoptr(BhlColours) subject = bhl_colours_dup(example.colours);
    float weight[BHL_REGIONS];

    for (int i = 0; i < BHL_REGIONS; i++) {
        weight[i] = source.colours->weight[i] * bhl_region_is_subject(source.regions, i);
        subject->weight[i] *= bhl_region_is_subject(example.regions, i);
    }
    example.colours = subject;
    return covered(lit, weight, example, same_hue) - covered(source, weight, example, same_hue);
}

BhlSetEvidence bhl_set_evidence(const BhlRegionPrior *prior, const BhlLight *light)
{
    const BhlRegions *from = prior->source, *to = prior->example;
    g_autoptr(BhlColours) colours = bhl_light_recorded(light, from->colours);
    const View source = {from, from->colours}, lit = {from, colours}, example = {to, to->colours};
    const float forward = covered(lit, from->border, example, same_backdrop);
    /* A flat example is a target for the backdrop, and says nothing of its texture. */
    const float border = to->flat
                             ? maxf(forward, from->plainness)
                             : sqrtf(forward * covered(example, to->border, lit, same_backdrop));
    const float support = subject_support(source, lit, example);
    /* Between a card and a target there is no other backdrop to mistake. */
    const float surprise =
        bhl_light_surprise(light) * exp2f(-4 * support) / (to->flat && from->flat ? 4 : 1);
    const float light_only = smoothstep(11, 6, surprise) * smoothstep(-0.5f, -0.25f, support);

    /* Unrelated pictures seldom share 0.4 of their borders, and frames of one set seldom under
     * 0.55. A black-and-white example of a colour frame asks for more than light. */
    return (BhlSetEvidence){
        .shared = smoothstep(0.4f, 0.54f, border),
        .plausible = light_only * !(to->colourless && !to->flat && !from->colourless),
        .belief = 0.2f + 0.8f * smoothstep(36, 18, surprise),
    };
}

/* Parts of one scene mostly cover over 0.35 of each other, and unrelated pictures under 0.25. */
float bhl_same_materials(const BhlRegionPrior *prior, const BhlLight *light)
{
    g_autoptr(BhlColours) colours = bhl_light_recorded(light, prior->source->colours);
    const View lit = {prior->source, colours}, example = {prior->example, prior->example->colours};

    return smoothstep(0.25f, 0.35f,
                      sqrtf(covered(lit, colours->weight, example, same_material) *
                            covered(example, example.colours->weight, lit, same_material)));
}
