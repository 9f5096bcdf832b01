#include "core/treatment/mood.h"

#include "core/treatment/soft.h"

typedef struct {
    BhlMap map;
    const BhlTreatment *treatment;
} Start;

static void start_apply(const BhlMap *map, const BhlColours *colours)
{
    bhl_treatment_apply(((const Start *)map)->treatment, colours);
}

BhlMap *bhl_mood_start(const BhlMood *mood)
{
    Start *start = g_new(Start, 1);

    *start = (Start){{start_apply, g_free}, &mood->treatment};
    return &start->map;
}

/* inwards is 1 for black, and -1 for white. */
static void tint_end(BhlEndTint tint, float inwards, const BhlColours *origin,
                     const BhlColours *moved)
{
    const float span = 20;     /* units of lightness over which the shift fades */
    const float overshoot = 3; /* Lab units: lets the mean reach the goal, though some lag */
    const float length = lengthf(tint.shift[0], tint.shift[1]) + 1e-6f;
    const float x = tint.shift[0] / length, y = tint.shift[1] / length;
    const BhlColours was = *origin, is = *moved;

#pragma omp simd
    for (int i = 0; i < is.n; i++) {
        const float lack = (tint.goal[0] - is.c[1][i]) * x + (tint.goal[1] - is.c[2][i]) * y;
        const float move = clampf(lack + overshoot, 0, length) *
                           smoothstep(span, 0, inwards * (was.c[0][i] - tint.lightness));
        is.c[1][i] += move * x;
        is.c[2][i] += move * y;
    }
}

static void mood_apply(const BhlMap *map, const BhlColours *colours)
{
    const BhlMood *mood = (const BhlMood *)map;
    const int n = colours->n;
    BhlBlock blocks[2];
    const BhlColours treated = bhl_block_view(&blocks[0], n), moved = bhl_block_view(&blocks[1], n);

    bhl_colours_copy(&treated, colours);
    bhl_treatment_apply(&mood->treatment, &treated);
    bhl_colours_copy(&moved, mood->mixture ? colours : &treated);
    if (mood->mixture) {
        mood->mixture->apply(mood->mixture, &moved);
        /* The fit heard only the common colours; this holds the rest, such as a distant face. */
        bhl_bound_palette(mood->reach, colours, &treated, &moved);
        bhl_hold_blue(&treated, &moved);
        tint_end(mood->end_tints[0], 1, colours, &moved);
        tint_end(mood->end_tints[1], -1, colours, &moved);
    }
    bhl_bound_skin(&mood->treatment, mood->skin, colours, &moved);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < n; i++)
            colours->c[k][i] += mood->amount * (moved.c[k][i] - colours->c[k][i]);
    for (int k = 1; k < 3 && mood->toning.share > 0; k++)
        for (int i = 0; i < n; i++)
            colours->c[k][i] +=
                mood->toning.share *
                (interpolate(mood->toning.tint[k - 1], BHL_TONE_KNOTS - 1, colours->c[0][i] / 100) -
                 colours->c[k][i]);
}

static void mood_free(gpointer mood)
{
    g_clear_pointer(&((BhlMood *)mood)->mixture, bhl_map_free);
    g_free(mood);
}

BhlMood *bhl_mood_new(void)
{
    BhlMood *mood = g_new(BhlMood, 1);

    *mood = (BhlMood){.map = {mood_apply, mood_free}, .amount = 1};
    return mood;
}
