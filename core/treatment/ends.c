#include "core/treatment/ends.h"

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
    /* Lab units that the palette may add to what the treatment makes of black and white. */
    const float most_tint[2] = {3.5f, 5}, most_fade = 5;
    const float deepest_fade = 20; /* the lightest black that bhl_bound_curves() allows */
    const float fade =
        soft_limit(maxf(treatment->terms[0][0], 0), deepest_fade) + trust * most_fade;
    BhlEnds ends = bhl_ends_of(example);

    ends.lab[BHL_BLACK_END][0] = maxf(minf(ends.lab[BHL_BLACK_END][0], fade), MARGIN);
    ends.lab[BHL_WHITE_END][0] = 100 - MARGIN;
    for (int end = 0; end < 2; end++) {
        float base[2], rest[2];
        for (int k = 0; k < 2; k++) {
            base[k] = interpolate(treatment->terms[k + 1], BHL_TONE_KNOTS - 1, end ? 0.95f : 0.03f);
            rest[k] = mean_near(example, k + 1, end ? 85 : 15) - base[k];
        }
        const float kept =
            soft_factor(squaref(lengthf(rest[0], rest[1]) / (reach * most_tint[end])));
        for (int k = 0; k < 2; k++)
            ends.lab[end][k + 1] = base[k] + kept * rest[k];
    }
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
    /* Lab units: rounding and JPEG move an end by less than the first. */
    const float same = 0.8f, different = 2.2f, slack = 4;
    float support = 0, consent = 1;

    for (int end = 0; end < 2; end++) {
        float way[3];
        way_to(ends, wanted, end, way);
        const float match = smoothstep(different, same, lengthf(way[0], lengthf(way[1], way[2])));
        const float say = nearness(ends, wanted, end, slack);
        support = maxf(support, say * match);
        consent *= 1 - say * (1 - match);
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
