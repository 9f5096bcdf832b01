/* The preset that takes the example's treatment, and as much of its palette as the source can bear.
 * docs/mood.md gives the method. */
#include "core/fit/pair.h"

#include "core/metrics/distances.h"
#include "core/mixture/field.h"
#include "core/treatment/bounds.h"
#include "core/treatment/ends.h"
#include "core/treatment/mood.h"
#include "core/treatment/posterior_bounded.h"
#include "core/treatment/reading.h"
#include "core/treatment/remainder.h"
#include "core/treatment/soft.h"

/* An example is the same for every frame, so the noise of fewer samples causes no flicker. */
constexpr int EXAMPLE_SAMPLES = 24000;

/* Bends the tone curve a little towards the example's key and contrast; its ends stay. */
static void add_key(BhlTreatment *treatment, const BhlReading *source, const BhlReading *example,
                    float reach)
{
    const float key_share = 0.2f, most_key = 2.4f; /* units of lightness */
    const float contrast_share = 0.5f, most_contrast = 0.12f, least_variance = 25;
    double from[3], to[3], spread_from[9], spread_to[9];

    bhl_colours_moments(source->cells, from, spread_from);
    bhl_colours_moments(example->cells, to, spread_to);
    const float ratio = sqrt((spread_to[0] + least_variance) / (spread_from[0] + least_variance));
    const float key = soft_limit(key_share * (to[0] - from[0]), reach * most_key);
    const float contrast = soft_limit(contrast_share * (ratio - 1), reach * most_contrast);
    for (int knot = 0; knot < BHL_TONE_KNOTS; knot++) {
        const float tone = knot / (BHL_TONE_KNOTS - 1.0f);
        treatment->terms[0][knot] +=
            4 * tone * (1 - tone) * (key + contrast * soft_limit(100 * tone - from[0], 30));
    }
}

static BhlMap *fit_mixture(const BhlPair *pair, const BhlMood *mood, const BhlReading *source,
                           const BhlReading *example)
{
    const float overreach = 1.8f; /* makes up for what the field's smoothing loses */
    const float stiffness = 0.2f; /* less than a look's, as the moves are bounded already */
    BhlMap *start = bhl_mood_start(mood);
    g_autoptr(BhlColours) treated = bhl_map_colours(start, source->cells);

    return bhl_gmm_fit(&(BhlGmm){
        .components = source->cells,
        .start = start,
        .posterior =
            bhl_posterior_bounded(source->cells, treated, example->cells, overreach * mood->reach),
        .basis = bhl_field_new(bhl_analysis_samples(pair->source), bhl_analysis_cells(pair->source),
                               source->cells, start, BHL_EDGES_SAME,
                               stiffness * bhl_pair_stiffness(pair)),
        .first_sigma = 20,
        .last_sigma = 7,
        .steps = (pair->iterations + 1) / 2,
    });
}

BhlMap *bhl_intent_mood(const BhlPair *pair, [[maybe_unused]] float *confidence)
{
    BhlMood *mood = bhl_mood_new();
    g_autoptr(BhlMap) map = &mood->map;
    BhlSpace srgb;

    bhl_space_init_srgb(&srgb);
    g_auto(BhlReading) source = bhl_reading(pair->source, G_MAXINT, &srgb);
    g_auto(BhlReading) example = bhl_reading(pair->example, EXAMPLE_SAMPLES, &srgb);
    mood->toning = bhl_toning(bhl_analysis_samples(pair->example), &example.statistics,
                              &example.treatment, &srgb);
    const float palette = 2 * pair->palette * (1 - mood->toning.share);
    BhlTreatment treatment =
        bhl_treatment_remainder(&source.treatment, &example.treatment, source.cells);

    /* A strong treatment is most of its picture's mood, and leaves less for the palette to add. */
    const float graded = smoothstep(4, 11, bhl_treatment_size(&example.treatment, source.cells));
    const float most_paling = 0.3f; /* of skin's chroma, short of a true monochrome */
    /* Water and sky can pass for a loss of saturation under a cast, but they are not muted. */
    mood->skin.saturation = 1 - graded * smoothstep(22, 12, example.statistics.chroma) *
                                    minf(1 - bhl_treatment_saturation(&treatment), most_paling);
    mood->skin.graded = graded;
    mood->reach = palette * (1 - 0.8f * graded);
    add_key(&treatment, &source, &example, palette * example.trust * (1 - graded));
    bhl_ends_add_headroom(&treatment, mood->reach);
    mood->treatment = treatment;
    bhl_bound_curves(&mood->treatment);
    if (mood->reach > 1e-3f) {
        bhl_bound_curves(&example.treatment);
        const BhlEnds wanted =
            bhl_ends_wanted(example.fine, &example.treatment, mood->reach, example.trust);
        mood->mixture = fit_mixture(pair, mood, &source, &example);
        if (!mood->mixture)
            return NULL;
        /* The ends are the palette's doing, so they fade out with it. */
        const float weight = smoothstep(0, 0.4f, palette);
        bhl_ends_set(mood, &treatment, source.fine, &wanted, weight, &srgb);
        mood->amount = 1 - weight * bhl_ends_agreement(source.fine, &wanted);
    }
    /* Nothing is done to a source that has the example's very colours. */
    const float unlike = smoothstep(0.1f, 3, bhl_frechet(source.cells, example.cells));
    mood->amount *= unlike;
    mood->toning.share *= maxf(unlike, smoothstep(0.3f, 0.1f, example.statistics.chroma));
    return g_steal_pointer(&map);
}
