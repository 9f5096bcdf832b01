#include "core/treatment/ends.h"

#include "core/treatment/bounds.h"
#include "core/treatment/soft.h"

/* Units of lightness that the ends keep from pure black and white, which can have no tint. */
#define MARGIN 2.5f

BhlEnds bhl_ends_of(const BhlColours *colours)
{
    const double depth = 2.5; /* units of lightness, over which a colour's weight falls by e */
    BhlEnds ends;

    for (int end = 0; end < 2; end++) {
        double sums[3] = {0}, mass = 0;
        for (int i = 0; i < colours->n; i++) {
            const double weight =
                colours->weight[i] * exp((end ? 1 : -1) * (colours->c[0][i] - 50) / depth);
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
    BhlEnds ends = bhl_ends_of(example);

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

/* Falls from 1 to 0 as an end strays by more than slack Lab units from what could be one. */
static float nearness(const BhlEnds *ends, const BhlEnds *wanted, int end, float slack)
{
    const float *lab = ends->lab[end], *goal = wanted->lab[end];
    const float dullest_white = 88, fading = 5;
    const float tone = end == BHL_WHITE_END ? dullest_white - lab[0] : lab[0] - goal[0];
    const float tint = minf(lengthf(lab[1] - goal[1], lab[2] - goal[2]), lengthf(lab[1], lab[2]));

    return smoothstep(slack + fading, slack, tone) * smoothstep(slack + fading, slack, tint);
}

float bhl_ends_agreement(const BhlEnds *ends, const BhlEnds *wanted)
{
    /* Lab units: what rounding and JPEG move an end by. Whites agree by chance more often than
     * blacks, as their lightness is free, so by themselves they must agree more closely. */
    const float noise = 0.7f, alone[2] = {0.7f, 0.35f}, slack = 4;
    float support = 0, consent = 1;

    for (int end = 0; end < 2; end++) {
        float way[3];
        way_to(ends, wanted, end, way);
        const float distance = lengthf(way[0], lengthf(way[1], way[2]));
        const float say = nearness(ends, wanted, end, slack);
        support = maxf(support, say * smoothstep(2.2f * alone[end], alone[end], distance));
        consent *= 1 - say * smoothstep(1.5f * noise, 4 * noise, distance);
    }
    return support * consent;
}

void bhl_ends_in_reach(const BhlEnds *ends, const BhlEnds *wanted, float shares[2])
{
    const float slack = 8;

    for (int end = 0; end < 2; end++)
        shares[end] = nearness(ends, wanted, end, slack);
}

void bhl_ends_correct(BhlTreatment *treatment, const BhlEnds *source, const BhlEnds *now,
                      const BhlEnds *wanted, const float shares[2])
{
    /* Units of lightness over which a correction fades. A long one changes the contrast least. */
    const float tone_span = 45, tint_span = 20;

    for (int end = 0; end < 2; end++) {
        float way[3];
        way_to(now, wanted, end, way);
        for (int knot = 0; knot < BHL_TONE_KNOTS; knot++) {
            const float inwards =
                (end ? -1 : 1) * (100.0f * knot / (BHL_TONE_KNOTS - 1) - source->lab[end][0]);
            treatment->terms[0][knot] +=
                shares[end] * way[0] * squaref(clampf(1 - inwards / tone_span, 0, 1.1f));
            for (int k = 1; k < 3; k++)
                treatment->terms[k][knot] +=
                    shares[end] * way[k] * smoothstep(tint_span, 0, inwards);
        }
    }
}
