#include "core/series/verdict.h"

#include "core/base/arithmetic.h"

constexpr int LEVELS = 256; /* of a channel's histogram, one Lab unit apart */
constexpr int LEAST_FRAMES = 3;

/* A frame is blank if all but this share of it, which allows for hot pixels and a pilot lamp, is
 * darker or lighter than these. L* 15 is more than three stops below middle grey. */
constexpr float BLANK_SHARE = 0.005f;
constexpr int BLACK_LIGHTNESS = 15;
constexpr int WHITE_LIGHTNESS = 97;

/* A stranger is further from its neighbours than this many times the series' own spread, so that a
 * varied series keeps its frames, and than this many Lab units, so that a very even one keeps a
 * close-up or another colourway. In real series these lie up to 24 units out, and slates from 33.
 */
constexpr float STRANGER_SPREADS = 2.0f;
constexpr float STRANGER_DISTANCE = 25.0f;

/* The cumulative distribution of each channel. */
typedef struct {
    float below[3][LEVELS];
} Marginals;

static void measure(const BhlColours *lab, Marginals *marginals)
{
    for (int k = 0; k < 3; k++) {
        double histogram[LEVELS] = {}, sum = 0;
        for (int i = 0; i < lab->n; i++)
            histogram[(int)clampf(lab->c[k][i] + (k ? LEVELS / 2 : 0) + 0.5f, 0, LEVELS - 1)] +=
                lab->weight[i];
        for (int level = 0; level < LEVELS; level++)
            marginals->below[k][level] = (float)(sum += histogram[level]);
    }
}

static gboolean is_blank(const Marginals *marginals)
{
    return marginals->below[0][BLACK_LIGHTNESS] > 1 - BLANK_SHARE ||
           marginals->below[0][WHITE_LIGHTNESS] < BLANK_SHARE;
}

/* The length of the vector of the channels' Wasserstein-1 distances, in Lab units. */
static float distance(const Marginals *a, const Marginals *b)
{
    float square = 0;

    for (int k = 0; k < 3; k++) {
        float area = 0;
        for (int level = 0; level < LEVELS; level++)
            area += fabsf(a->below[k][level] - b->below[k][level]);
        square += area * area;
    }
    return sqrtf(square);
}

static int smallest_first(const void *a, const void *b)
{
    const float first = *(const float *)a, second = *(const float *)b;

    return (first > second) - (first < second);
}

/* A frame's isolation is its distance to the nearest quarter of the others, so that a second set in
 * one shoot vouches for itself while two slates do not. The spread is the median, over frames, of
 * the median distance to the others. */
static void find_strangers(const Marginals *marginals, BhlVerdict *const *verdicts, int count)
{
    g_autofree float *row = g_new(float, count), *isolation = g_new(float, count),
                     *medians = g_new(float, count);

    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++)
            row[j] = distance(&marginals[i], &marginals[j]);
        qsort(row, count, sizeof *row, smallest_first); /* row[0] is to itself */
        isolation[i] = row[(count + 3) / 4];
        medians[i] = row[count / 2];
    }
    qsort(medians, count, sizeof *medians, smallest_first);
    const float limit = maxf(STRANGER_SPREADS * medians[(count - 1) / 2], STRANGER_DISTANCE);
    for (int i = 0; i < count; i++)
        if (isolation[i] > limit)
            *verdicts[i] = BHL_VERDICT_STRANGER;
}

void bhl_series_judge(BhlSamples *const *frames, int count, BhlVerdict *verdicts)
{
    g_autofree Marginals *marginals = g_new(Marginals, count);
    g_autofree BhlVerdict **of_sound = g_new(BhlVerdict *, count);
    int sound = 0;

    for (int i = 0; i < count; i++) {
        measure(frames[i]->lab, &marginals[sound]);
        verdicts[i] = is_blank(&marginals[sound]) ? BHL_VERDICT_BLANK : BHL_VERDICT_BELONGS;
        if (verdicts[i] == BHL_VERDICT_BELONGS)
            of_sound[sound++] = &verdicts[i];
    }
    if (sound >= LEAST_FRAMES)
        find_strangers(marginals, of_sound, sound);
}
