#include "core/treatment/ends.h"

#include "core/treatment/bounds.h"
#include "core/treatment/soft.h"

/* Units of lightness that the ends keep from pure black and white, which can have no tint. */
constexpr float MARGIN = 2.5f;

/* Units of lightness from an end of the scale. */
static float depth_of(const BhlColours *colours, int i, int end)
{
    return end == BHL_WHITE_END ? 100 - colours->c[0][i] : colours->c[0][i];
}

/* The depth within which a share of the picture lies, with each colour spread over a few units. */
static float depth_at(const BhlColours *colours, int end, float share)
{
    float low = -5, high = 105;

    while (high - low > 0.02f) {
        const float middle = (low + high) / 2;
        float within = 0;
#pragma omp simd reduction(+ : within)
        for (int i = 0; i < colours->n; i++)
            within +=
                colours->weight[i] * clampf((middle - depth_of(colours, i, end)) / 4 + 0.5f, 0, 1);
        *(within < share ? &low : &high) = middle;
    }
    return low;
}

/* The mean colours of the darkest and of the lightest tones. */
static BhlEnds ends_of(const BhlColours *colours)
{
    const float share = 0.015f; /* the extreme colours, which count fully */
    const float halving = 1.7f; /* units of lightness beyond them that halve a colour's weight */
    BhlEnds ends;

    for (int end = 0; end < 2; end++) {
        const float edge = depth_at(colours, end, share);
        double sums[3] = {}, mass = 0;
        for (int i = 0; i < colours->n; i++) {
            const double weight =
                colours->weight[i] * fast_exp2(minf(edge - depth_of(colours, i, end), 0) / halving);
            mass += weight;
            for (int k = 0; k < 3; k++)
                sums[k] += weight * colours->c[k][i];
        }
        for (int k = 0; k < 3; k++)
            ends.lab[end][k] = sums[k] / mass;
    }
    return ends;
}

/* The mean of one channel over the shadows or the highlights, or over all if there are none. */
static float mean_near(const BhlColours *colours, int k, float lightness)
{
    const float width = 40, elsewhere = 0.02f;
    float sum = 0, mass = 0;

    for (int i = 0; i < colours->n; i++) {
        const float weight = colours->weight[i] *
                             (elsewhere + maxf(1 - fabsf(colours->c[0][i] - lightness) / width, 0));
        sum += weight * colours->c[k][i];
        mass += weight;
    }
    return sum / mass;
}

BhlEnds bhl_ends_wanted(const BhlColours *example, const BhlTreatment *treatment, float reach,
                        float trust)
{
    const float added_fade = 5; /* units of lightness, beyond the treatment's black */
    const float fade = treatment->terms[0][0] + trust * added_fade;
    const float tones[2] = {15, 85};          /* the lightness of shadows and of highlights */
    const float end_reach[2] = {0.5f, 0.72f}; /* any tint shows in black and white */
    g_autoptr(BhlColours) greys = bhl_colours_new(2), tinted = bhl_colours_new(2);
    BhlEnds ends = ends_of(example);

    greys->c[0][BHL_BLACK_END] = MARGIN;
    greys->c[0][BHL_WHITE_END] = 100 - MARGIN;
    g_autoptr(BhlColours) treated = bhl_colours_dup(greys);
    bhl_treatment_apply(treatment, treated);
    for (int k = 1; k < 3; k++)
        for (int end = 0; end < 2; end++)
            tinted->c[k][end] = mean_near(example, k, tones[end]) - treated->c[k][end];
    for (int end = 0; end < 2; end++) {
        const BhlColours grey = bhl_colours_view(greys, end, 1),
                         tint = bhl_colours_view(tinted, end, 1);
        bhl_bound_palette(end_reach[end] * reach, &grey, &grey, &tint);
    }
    for (int k = 1; k < 3; k++)
        for (int end = 0; end < 2; end++)
            ends.lab[end][k] = treated->c[k][end] + tinted->c[k][end];
    /* A tinted black needs some lightness, or one of its channels would be clipped. */
    float *black = ends.lab[BHL_BLACK_END];
    black[0] = maxf(minf(black[0], fade), MARGIN + 0.4f * lengthf(black[1], black[2]));
    ends.lab[BHL_WHITE_END][0] = 100 - MARGIN;
    return ends;
}

/* The way to the wanted end. A white is never raised, since that is a matter of exposure. */
static void way_to(const BhlEnds *ends, const BhlEnds *wanted, int end, float way[3])
{
    for (int k = 0; k < 3; k++)
        way[k] = wanted->lab[end][k] - ends->lab[end][k];
    if (end == BHL_WHITE_END)
        way[0] = minf(way[0], 0);
}

/* Falls from 1 to 0 as an end strays by more than slack Lab units from what could be a black or a
 * white, and is rather a navy suit or a sky. */
static float nearness(const BhlEnds *ends, const BhlEnds *wanted, int end, float slack)
{
    const float *lab = ends->lab[end], *goal = wanted->lab[end];
    const float dullest_white = 88;
    const float tone = end == BHL_WHITE_END ? dullest_white - lab[0] : lab[0] - goal[0];
    const float tint = minf(lengthf(lab[1] - goal[1], lab[2] - goal[2]), lengthf(lab[1], lab[2]));

    return smoothstep(2.2f * slack, slack, tone) * smoothstep(2.2f * slack, slack, tint);
}

float bhl_ends_agreement(const BhlColours *source, const BhlEnds *wanted)
{
    const BhlEnds own = ends_of(source), *ends = &own;
    const float slack = 4;
    const float has_white = nearness(ends, wanted, BHL_WHITE_END, slack);
    float to_black[3], to_white[3];

    way_to(ends, wanted, BHL_BLACK_END, to_black);
    way_to(ends, wanted, BHL_WHITE_END, to_white);
    const float black_tint = lengthf(to_black[1], to_black[2]);
    const float black = lengthf(to_black[0], black_tint);
    const float white = lengthf(to_white[0], lengthf(to_white[1], to_white[2]));
    /* The bounds can keep either end from its goal, so one may agree closely and the other roughly.
     * The distances, in Lab units, are those that under 1% of unrelated pairs meet by chance. */
    const float by_black =
        smoothstep(1.6f, 0.7f, black) *
        (1 - has_white * smoothstep(1, 3, white) * smoothstep(0.3f, 0.7f, black));
    const float by_white =
        has_white * smoothstep(0.7f, 0.35f, white) * smoothstep(7, 3.5f, black_tint);

    return maxf(by_black, by_white);
}

void bhl_ends_add_headroom(BhlTreatment *treatment, float reach)
{
    float *white = &treatment->terms[0][BHL_TONE_KNOTS - 1];
    const float drop = maxf(*white + MARGIN * reach, 0);

    white[0] -= drop;
    white[-1] -= drop / 2;
}

/* The ends as they will be seen, for a tint near black or white is partly lost to the gamut. */
static BhlEnds mapped_ends(const BhlMood *mood, const BhlColours *colours, const BhlSpace *srgb)
{
    g_autoptr(BhlColours) origin = bhl_colours_dup(colours);
    g_autoptr(BhlColours) mapped = bhl_map_colours(&mood->map, colours);

    bhl_space_lab_to_linear(srgb, origin);
    bhl_space_lab_to_linear(srgb, mapped);
    bhl_space_limit(srgb, 0, origin, mapped);
    bhl_space_linear_to_lab(srgb, mapped);
    return ends_of(mapped);
}

/* Lifts the tone curve at the lightness of an end, and less towards the other. */
static void lift_end(BhlTreatment *treatment, int end, float lightness, float lift)
{
    const float span = 45; /* units of lightness: a long fade changes the contrast least */

    for (int knot = 0; knot < BHL_TONE_KNOTS; knot++) {
        const float inwards =
            (end == BHL_WHITE_END ? -1 : 1) * (100.0f * knot / (BHL_TONE_KNOTS - 1) - lightness);
        treatment->terms[0][knot] += lift * squaref(clampf(1 - inwards / span, 0, 1.1f));
    }
}

void bhl_ends_set(BhlMood *mood, const BhlTreatment *unbounded, const BhlColours *source,
                  const BhlEnds *wanted, float weight, const BhlSpace *srgb)
{
    const int rounds = 6;
    /* Lab units. An end that the bounds hold would otherwise be pushed further in every round. */
    const float slack = 8, most_tint = 12;
    const BhlEnds own = ends_of(source);
    float shares[2], shifts[2][3] = {};

    for (int round = 1; round <= rounds; round++) {
        const BhlEnds now = mapped_ends(mood, source, srgb);
        mood->treatment = *unbounded;
        for (int end = 0; end < 2; end++) {
            float way[3], *shift = shifts[end];
            if (round == 1)
                shares[end] = nearness(&now, wanted, end, slack);
            way_to(&now, wanted, end, way);
            for (int k = 0; k < 3; k++)
                shift[k] += shares[end] * way[k];
            const float kept = most_tint / maxf(lengthf(shift[1], shift[2]), most_tint);
            for (int k = 0; k < 3; k++)
                shift[k] *= (k ? kept : 1) * (round == rounds ? weight : 1);
            lift_end(&mood->treatment, end, own.lab[end][0], shift[0]);
            mood->end_tints[end] = (BhlEndTint){
                own.lab[end][0], {shift[1], shift[2]}, {wanted->lab[end][1], wanted->lab[end][2]}};
        }
        bhl_bound_curves(&mood->treatment);
    }
}
