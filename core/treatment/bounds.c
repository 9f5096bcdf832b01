/* The bounds are in Lab units. They were set by looking at portraits of every skin tone, as about
 * the most that still leaves each material looking like itself. */
#include "core/treatment/bounds.h"

#include "core/map/skin.h"
#include "core/treatment/soft.h"

constexpr float MOST_LIGHTNESS = 7.0f; /* that skin of any tone gains or loses */

/* A displacement in a and b, or a direction. */
typedef struct {
    float a, b;
} Move;

/* How far a colour may move against a direction, with it, and to either side. */
typedef struct {
    float back, forth, aside;
} Room;

/* Each axis is bounded by itself, so that a move slides along the bounds that it meets. */
static inline Move within(Move move, Move axis, Room room, float reach)
{
    const float along = move.a * axis.a + move.b * axis.b;
    const float forth = soft_limit(along, reach * (along < 0 ? room.back : room.forth));
    const float aside = soft_limit(move.b * axis.a - move.a * axis.b, reach * room.aside);

    return (Move){forth * axis.a - aside * axis.b, forth * axis.b + aside * axis.a};
}

static inline Move between(Move from, Move to, float share)
{
    return (Move){from.a + share * (to.a - from.a), from.b + share * (to.b - from.b)};
}

/* Daylight and lamps vary between blue and amber, at a hue of 75 degrees. The eye takes such a tint
 * for light, but a green or magenta one for a fault. */
static const Move amber = {0.259f, 0.966f};

/* Greys must be free to take a tint, so this leaves out those that are too dull for skin of their
 * lightness. Dark skin has little chroma. It takes in the vivid colours of skin's hues, which
 * warm light gives to faces. */
static inline float skin_share(float l, float a, float b)
{
    const float along = skin_along(a, b), dullest = minf(0.18f * l, 9);
    const float vividest = 44, scale = vividest / maxf(along, vividest);

    return skin_membership(l, scale * along, scale * skin_across(a, b)) *
           smoothstep(-5, 4, along - dullest);
}

/* Hair, dark suits and white dresses show any tint, so middle greys have the most room. */
static inline Room room_of_grey(float l)
{
    const float middle = smoothstep(5, 35, l) * smoothstep(88, 52, l);

    return (Room){5.5f + 7 * middle, 6.5f + 12 * middle, 3 + 4.5f * middle};
}

/* Hues next to skin's move little further than it, or a yellow wall would part from its shadows. */
static inline float warmth(float chroma, Move hue)
{
    return smoothstep(0.5f, 0.8f, skin_along(hue.a, hue.b)) * smoothstep(8, 30, chroma);
}

/* A dull colour may become grey, but no more vivid, nor of another hue. A vivid one keeps some of
 * its chroma. */
static inline Room room_of_colour(float chroma, float warm, float free)
{
    const float vivid = chroma * smoothstep(5, 25, chroma);

    return (Room){(1 - 0.45f * warm) * (1.15f * chroma - 0.3f * vivid),
                  (0.7f - 0.45f * warm) * vivid, free * (0.6f - 0.46f * warm) * vivid};
}

/* Around a hue of 287 degrees. */
static inline float blueness(Move hue)
{
    return smoothstep(0.78f, 0.94f, 0.292f * hue.a - 0.956f * hue.b);
}

/* A red that dulls or turns is rust or pink, and a navy is black or teal, so these have only a part
 * of their room. Red is at a hue of 27 degrees. */
static inline float freedom(float l, float chroma, Move hue)
{
    const float red =
        smoothstep(0.88f, 0.96f, 0.891f * hue.a + 0.454f * hue.b) * smoothstep(22, 42, chroma);
    const float navy = blueness(hue) * smoothstep(3, 10, chroma) * smoothstep(42, 20, l);

    return 1 - 0.55f * maxf(red, navy);
}

static inline Room room_of_skin(float chroma)
{
    return (Room){4 + 0.38f * chroma, maxf(15 - 0.25f * chroma, 3), 1.6f + 0.06f * chroma};
}

void bhl_bound_palette(float reach, const BhlColours *origin, const BhlColours *treated,
                       const BhlColours *moved)
{
    const BhlColours was = *origin, from = *treated, to = *moved;

#pragma omp simd
    for (int i = 0; i < to.n; i++) {
        const float l = was.c[0][i], a = from.c[1][i], b = from.c[2][i];
        const float chroma = lengthf(a, b) + 1e-6f;
        const Move hue = {a / chroma, b / chroma}, move = {to.c[1][i] - a, to.c[2][i] - b};
        const float free = freedom(l, chroma, hue), scale = reach * free;
        const float warm = warmth(chroma, hue);
        /* Other colours change as colours, and take what is left of the move as a tint. */
        const Move change = within(move, hue, room_of_colour(chroma, warm, free), scale);
        const Move tint =
            within((Move){move.a - change.a, move.b - change.b}, amber, room_of_grey(l),
                   scale * free * (1 - 0.5f * maxf(warm, smoothstep(20, 50, chroma))));
        const Move as_skin = within(move, (Move){SKIN_COS, SKIN_SIN}, room_of_skin(chroma), scale);
        const Move kept = between((Move){change.a + tint.a, change.b + tint.b}, as_skin,
                                  skin_share(l, was.c[1][i], was.c[2][i]));
        to.c[1][i] = a + kept.a;
        to.c[2][i] = b + kept.b;
    }
}

void bhl_hold_blue(const BhlColours *treated, const BhlColours *moved)
{
    const float bulge = 0.3f; /* the bulge of a line of one apparent hue, in a, per unit of b */
    const BhlColours from = *treated, to = *moved;

#pragma omp simd
    for (int i = 0; i < to.n; i++) {
        const float a = from.c[1][i], b = from.c[2][i], chroma = lengthf(a, b) + 1e-6f;
        const float left = clampf(-to.c[2][i] / (fabsf(b) + 1e-6f), 0, 1);
        to.c[1][i] -=
            bulge * blueness((Move){a / chroma, b / chroma}) * fabsf(b) * left * (1 - left);
    }
}

void bhl_bound_skin(const BhlTreatment *treatment, BhlSkinLeeway leeway, const BhlColours *origin,
                    const BhlColours *mapped)
{
    const float most_loss = 1 - 0.61f * leeway.saturation;
    const float most_turn = 0.15f + 0.1f * leeway.graded; /* radians */
    const BhlColours was = *origin, is = *mapped;
    float curve[BHL_BLOCK] = {};

    for (int i = 0; i < is.n; i++)
        curve[i] = interpolate(treatment->terms[0], BHL_TONE_KNOTS - 1, was.c[0][i] / 100);
#pragma omp simd
    for (int i = 0; i < is.n; i++) {
        const float l = was.c[0][i], skin = skin_share(l, was.c[1][i], was.c[2][i]);
        const float was_along = skin_along(was.c[1][i], was.c[2][i]), chroma = maxf(was_along, 0);
        const float along = skin_along(is.c[1][i], is.c[2][i]);
        const float across = skin_across(is.c[1][i], is.c[2][i]);
        /* Dark skin turns red soonest, and vivid skin orange. */
        const float most_gain =
            maxf(minf(3 + 0.13f * l, 15 - 0.2f * chroma), 3) + 3 * leeway.graded;
        const float gain = soft_limit(along - was_along,
                                      along < was_along ? 0.5f + most_loss * chroma : most_gain);
        /* The 1 keeps the hue of the dullest colours from being held absurdly tight. */
        const float new_chroma = maxf(was_along + gain, 0) + 1;
        /* Chroma is gained in the usual hue, so that ruddy skin gets no redder. */
        const float same_hue =
            skin_across(was.c[1][i], was.c[2][i]) * minf(new_chroma / (chroma + 1), 1.1f);
        /* Skin that was off colour may come further, back towards the usual hue. */
        const float healing = maxf(across < same_hue ? same_hue : -same_hue, 0);
        const float turn = soft_limit(across - same_hue, most_turn * new_chroma + 0.2f * healing);
        const float d_along = skin * (was_along + gain - along);
        const float d_across = skin * (same_hue + turn - across);
        /* Never less than the tone curve, or skin would change places with the greys beside it. */
        const float lift =
            clampf(is.c[0][i] - l, minf(curve[i], -MOST_LIGHTNESS), maxf(curve[i], MOST_LIGHTNESS));

        is.c[0][i] += skin * (l + lift - is.c[0][i]);
        is.c[1][i] += SKIN_COS * d_along - SKIN_SIN * d_across;
        is.c[2][i] += SKIN_SIN * d_along + SKIN_COS * d_across;
    }
}

static void bound_tone_curve(float lifts[BHL_TONE_KNOTS])
{
    /* In multiples of MOST_LIGHTNESS. Only the ends, where there is no skin, may fade far. */
    const float widths[BHL_TONE_KNOTS] = {4, 2.2f, 1.25f, 1, 1, 1, 1, 1, 1, 1.5f, 2.5f};
    const float least_slope = 0.35f, most_slope = 1.45f, step = 100.0f / (BHL_TONE_KNOTS - 1);
    const int middle = BHL_TONE_KNOTS / 2;

    for (int knot = 0; knot < BHL_TONE_KNOTS; knot++) {
        const float l = step * knot, lift = soft_limit(lifts[knot], MOST_LIGHTNESS * widths[knot]);
        lifts[knot] = clampf(lift, (least_slope - 1) * l, (1 - least_slope) * (100 - l));
    }
    for (int way = -1; way <= 1; way += 2)
        for (int knot = middle + way; knot >= 0 && knot < BHL_TONE_KNOTS; knot += way) {
            const float inner = lifts[knot - way];
            lifts[knot] = inner + way * clampf(way * (lifts[knot] - inner),
                                               step * (least_slope - 1), step * (most_slope - 1));
        }
}

void bhl_bound_curves(BhlTreatment *treatment)
{
    bound_tone_curve(treatment->terms[0]);
    for (int knot = 0; knot < BHL_TONE_KNOTS; knot++) {
        float *a = &treatment->terms[1][knot], *b = &treatment->terms[2][knot];
        /* However strong the cross-processing, hair does not become blue or green. */
        const float cool = 11 + 16 * smoothstep(1, 5, knot);
        const Move tint = within((Move){*a, *b}, amber, (Room){cool, 45, cool}, 1);
        *a = tint.a;
        *b = tint.b;
    }
}
