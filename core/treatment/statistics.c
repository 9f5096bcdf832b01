/* A change to the features needs new weights: run scripts/refit-treatment. */
#include "core/treatment/statistics.h"

#include "core/base/arithmetic.h"

constexpr int BINS = 128;     /* of a histogram */
constexpr int TONE_BINS = 50; /* of lightness */
constexpr int HUES = 8;

/* The quantities that have a histogram, each scaled to run from 0 to 1. The last are the colour's
 * extent along four axes of the a-b plane. */
enum {
    LIGHTNESS,
    RED,
    CHROMA = RED + 3,
    AXIS,
    QUANTITIES = AXIS + HUES / 2
};

/* The weighted sums that are kept for each bin of lightness. */
enum {
    MASS,
    SUM_L,
    SUM_A,
    SUM_B,
    SUM_LL,
    SUM_LA,
    SUM_LB,
    SUM_CC,
    GREY_MASS, /* these three favour the colours near grey */
    GREY_A,
    GREY_B,
    REACH, /* for each hue, of an exponential of the extent towards it: a soft maximum */
    SUMS = REACH + HUES
};

/* The same for each hue, over the colours that lie near it, the vivid ones counting most. */
enum {
    HUE_MASS,
    HUE_L,
    HUE_ACROSS,
    HUE_SUMS
};

constexpr int HALF_CHROMA = 25; /* Lab units: what compressed() takes to one half */
/* Lab units: a colour of this chroma counts a quarter as much as grey. */
constexpr int GREY_CHROMA = 8;
constexpr double SCARCE = 0.002; /* the share of a picture below which a mean fades to 0 */

static const float hue_cos[HUES] = {1, 0.70711f, 0, -0.70711f, -1, -0.70711f, 0, 0.70711f};
static const float hue_sin[HUES] = {0, 0.70711f, 1, 0.70711f, 0, -0.70711f, -1, -0.70711f};

typedef struct {
    double of[SUMS];
} Sums;

typedef struct {
    float histograms[QUANTITIES][BINS];
    Sums tones[TONE_BINS];
    double hues[HUES][HUE_SUMS];
} Totals;

/* From -1 to 1. A cast of a few units says more than the exact chroma of a vivid object. */
static inline float compressed(float extent)
{
    return extent / (fabsf(extent) + HALF_CHROMA);
}

static void add_hues(Totals *totals, const BhlColours *lab, const float *chroma)
{
    const float least_cosine = 0.7f; /* so that each hue's share ends at the next hue */

    for (int h = 0; h < HUES; h++) {
        float mass = 0, lightness = 0, across = 0;
#pragma omp simd reduction(+ : mass, lightness, across)
        for (int i = 0; i < lab->n; i++) {
            const float a = lab->c[1][i], b = lab->c[2][i];
            const float weight =
                lab->weight[i] *
                maxf(hue_cos[h] * a + hue_sin[h] * b - least_cosine * chroma[i], 0);
            mass += weight;
            lightness += weight * (lab->c[0][i] - 50);
            across += weight * (hue_cos[h] * b - hue_sin[h] * a);
        }
        totals->hues[h][HUE_MASS] += mass;
        totals->hues[h][HUE_L] += lightness;
        totals->hues[h][HUE_ACROSS] += across;
    }
}

static void add_block(Totals *totals, const BhlSpace *srgb, const BhlColours *lab)
{
    const float sharpness = 14; /* of the soft maximum, in powers of 2 */
    float values[QUANTITIES][BHL_BLOCK], reach[HUES][BHL_BLOCK], chroma[BHL_BLOCK];
    const BhlColours rgb = {lab->n, {values[RED], values[RED + 1], values[RED + 2]}, NULL};

    bhl_colours_copy(&rgb, lab);
    bhl_space_lab_to_linear(srgb, &rgb);
    bhl_space_from_linear(srgb, &rgb);
#pragma omp simd
    for (int i = 0; i < lab->n; i++) {
        chroma[i] = sqrtf(squaref(lab->c[1][i]) + squaref(lab->c[2][i]));
        values[LIGHTNESS][i] = lab->c[0][i] / 100;
        values[CHROMA][i] = compressed(chroma[i]);
    }
    for (int h = 0; h < HUES / 2; h++)
#pragma omp simd
        for (int i = 0; i < lab->n; i++) {
            const float extent = compressed(hue_cos[h] * lab->c[1][i] + hue_sin[h] * lab->c[2][i]);
            values[AXIS + h][i] = (extent + 1) / 2;
            reach[h][i] = fast_exp2(sharpness * extent);
            reach[h + HUES / 2][i] = 1 / reach[h][i];
        }
    for (int q = 0; q < QUANTITIES; q++) {
        int bins[BHL_BLOCK];
#pragma omp simd
        for (int i = 0; i < lab->n; i++)
            bins[i] = nearest_level(values[q][i], BINS - 1);
        for (int i = 0; i < lab->n; i++)
            totals->histograms[q][bins[i]] += lab->weight[i];
    }
    for (int i = 0; i < lab->n; i++) {
        const double w = lab->weight[i], l = lab->c[0][i], a = lab->c[1][i], b = lab->c[2][i];
        const double grey = w / squaref(1 + squaref(chroma[i] / GREY_CHROMA));
        const double terms[REACH] = {
            w,    w * l,    w * a,    w * b, w * l * l, w * l * a, w * l * b, w * (a * a + b * b),
            grey, grey * a, grey * b,
        };
        double *sums = totals->tones[nearest_level(values[LIGHTNESS][i], TONE_BINS - 1)].of;
#pragma GCC unroll 16
        for (int s = 0; s < REACH; s++)
            sums[s] += terms[s];
#pragma GCC unroll 8
        for (int h = 0; h < HUES; h++)
            sums[REACH + h] += w * reach[h][i];
    }
    add_hues(totals, lab, chroma);
}

static float quantile(const float histogram[BINS], float rank)
{
    int bin = 0;

    for (; bin < BINS - 1 && histogram[bin] < rank; bin++)
        rank -= histogram[bin];
    return (bin - 0.5f + rank / maxf(histogram[bin], rank)) / (BINS - 1);
}

/* The sum of squares of a and b about their lines of regression on lightness. */
static double residual(const Sums *sums)
{
    const double *s = sums->of, mass = s[MASS] + 1e-20;
    const double ll = s[SUM_LL] - s[SUM_L] * s[SUM_L] / mass + 0.01 * mass;
    const double la = s[SUM_LA] - s[SUM_L] * s[SUM_A] / mass;
    const double lb = s[SUM_LB] - s[SUM_L] * s[SUM_B] / mass;

    return fmax(s[SUM_CC] - (s[SUM_A] * s[SUM_A] + s[SUM_B] * s[SUM_B]) / mass -
                    (la * la + lb * lb) / ll,
                0);
}

static void sums_add(Sums *sums, double share, const Sums *more)
{
    for (int s = 0; s < SUMS; s++)
        sums->of[s] += share * more->of[s];
}

/* The tones within width units of a lightness, under a triangular window. */
static Sums tones_near(const Totals *totals, float lightness, float width)
{
    Sums sums = {};

    for (int bin = 0; bin < TONE_BINS; bin++) {
        const float share = 1 - fabsf(100.0f * bin / (TONE_BINS - 1) - lightness) / width;
        if (share > 0)
            sums_add(&sums, share, &totals->tones[bin]);
    }
    return sums;
}

/* The tones between two ranks of lightness. */
static Sums tones_between(const Totals *totals, double first, double last)
{
    Sums sums = {};
    double below = 0;

    for (int bin = 0; bin < TONE_BINS; bin++) {
        const double mass = totals->tones[bin].of[MASS];
        const double inside = fmin(below + mass, last) - fmax(below, first);
        if (inside > 0)
            sums_add(&sums, inside / mass, &totals->tones[bin]);
        below += mass;
    }
    return sums;
}

/* A logarithm, so that a monochrome stands well apart from a merely muted picture. */
static float log_scatter(double squares, double mass)
{
    const float noise = 0.7f; /* Lab units: what 8-bit JPEG leaves in a monochrome */

    return logf(noise + sqrt(squares / mass));
}

static float *put_quantiles(const Totals *totals, float *out)
{
    const float tone_ranks[] = {0.002f, 0.01f, 0.03f, 0.1f,  0.25f, 0.5f,
                                0.75f,  0.9f,  0.97f, 0.99f, 0.998f};
    const float colour_ranks[] = {0.003f, 0.03f, 0.2f, 0.5f, 0.8f, 0.97f, 0.997f};

    for (gsize r = 0; r < G_N_ELEMENTS(tone_ranks); r++) {
        const float lightness = *out++ = quantile(totals->histograms[LIGHTNESS], tone_ranks[r]);
        for (int q = RED; q < CHROMA; q++)
            *out++ = quantile(totals->histograms[q], tone_ranks[r]) - lightness;
    }
    for (gsize r = 0; r < G_N_ELEMENTS(colour_ranks); r++)
        for (int q = CHROMA; q < QUANTITIES; q++)
            *out++ = quantile(totals->histograms[q], colour_ranks[r]);
    return out;
}

static float *put_tint(const Sums *sums, double mass, float *out)
{
    *out++ = compressed(sums->of[SUM_A] / mass);
    *out++ = compressed(sums->of[SUM_B] / mass);
    *out++ = log_scatter(residual(sums), mass);
    return out;
}

static float *put_tones(const Totals *totals, float *out)
{
    const double ranks[] = {0, 0.004, 0.03, 0.15, 0.5, 0.85, 0.97, 0.996, 1};

    for (gsize r = 1; r < G_N_ELEMENTS(ranks); r++) {
        const Sums sums = tones_between(totals, ranks[r - 1], ranks[r]);
        out = put_tint(&sums, ranks[r] - ranks[r - 1], out);
    }
    for (int lightness = 10; lightness < 100; lightness += 20) {
        const Sums sums = tones_near(totals, lightness, 15);
        out = put_tint(&sums, sums.of[MASS] + SCARCE, out);
        *out++ = sqrt(sums.of[MASS]);
        *out++ = sqrt(sums.of[GREY_MASS] / (sums.of[MASS] + SCARCE));
        *out++ = compressed(sums.of[GREY_A] / (sums.of[GREY_MASS] + SCARCE));
        *out++ = compressed(sums.of[GREY_B] / (sums.of[GREY_MASS] + SCARCE));
    }
    for (int lightness = 11; lightness < 100; lightness += 26) {
        const Sums sums = tones_near(totals, lightness, 20);
        for (int h = 0; h < HUES; h++)
            *out++ = log((sums.of[REACH + h] + SCARCE / 10) / (sums.of[MASS] + SCARCE / 10));
    }
    return out;
}

static float *put_hues(const Totals *totals, float *out)
{
    const double scarce = 10 * SCARCE; /* a vivid colour has about ten times its mass here */

    for (int h = 0; h < HUES; h++) {
        const double *sums = totals->hues[h], mass = sums[HUE_MASS] + scarce;
        *out++ = log(mass);
        *out++ = sums[HUE_L] / mass;
        *out++ = compressed(sums[HUE_ACROSS] / mass);
    }
    return out;
}

/* Each knot is read from the line of regression of the tones around it. */
static void measure_tint(const Totals *totals, BhlStatistics *statistics)
{
    const double least_variance = 2; /* of lightness: keeps the line of a single tone level */

    for (int knot = 0; knot < BHL_TONE_KNOTS; knot++) {
        const float at = 100.0f * knot / (BHL_TONE_KNOTS - 1);
        const Sums wide = tones_near(totals, at, 60);
        Sums sums = tones_near(totals, at, 10);
        sums_add(&sums, SCARCE, &wide);
        const double *s = sums.of, mass = s[MASS] + 1e-20, lightness = s[SUM_L] / mass;
        const double variance = s[SUM_LL] / mass - lightness * lightness + least_variance;
        const float offset = at - lightness, presence = smoothstep(40, 5, fabsf(offset));
        for (int k = 0; k < 2; k++) {
            const double mean = s[SUM_A + k] / mass;
            const double slope = (s[SUM_LA + k] / mass - lightness * mean) / variance;
            statistics->tint[k][knot] = presence * (mean + slope * clampf(offset, -5, 5));
        }
    }
}

void bhl_statistics(const BhlSpace *srgb, const BhlColours *lab, BhlStatistics *statistics)
{
    Totals totals = {};
    double squares = 0, scatter = 0, entropy = 0;

    for (int start = 0; start < lab->n; start += BHL_BLOCK) {
        const BhlColours part = bhl_colours_view(lab, start, BHL_BLOCK);
        add_block(&totals, srgb, &part);
    }
    for (int bin = 0; bin < TONE_BINS; bin++) {
        const Sums *sums = &totals.tones[bin];
        squares += sums->of[SUM_CC];
        scatter += residual(sums);
        entropy -= sums->of[MASS] * log(sums->of[MASS] + 1e-20);
    }
    statistics->chroma = sqrt(squares);
    statistics->scatter = sqrt(scatter);
    statistics->tonal_width = exp(entropy) * 100 / TONE_BINS;
    statistics->darkest = 100 * quantile(totals.histograms[LIGHTNESS], 0.01f);
    statistics->lightest = 100 * quantile(totals.histograms[LIGHTNESS], 0.99f);
    measure_tint(&totals, statistics);

    float *out =
        put_hues(&totals, put_tones(&totals, put_quantiles(&totals, statistics->features)));
    *out++ = log_scatter(squares, 1);
    *out++ = log_scatter(scatter, 1);
    *out++ = entropy;
    g_assert(out == statistics->features + BHL_FEATURES);
}
