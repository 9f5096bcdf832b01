/* Match and light, on drawn sets: a backdrop, a sitter in a garment, and perhaps a chart. */
#include "core/analysis/chart.h"
#include "core/colour/space.h"
#include "core/fit/fit.h"
#include "tests/core/dead_leaves.h"
#include "tests/suite.h"

#include <complex.h>
#include <math.h>

constexpr int SIDE = 256;

/* Colours are linear sRGB. */
typedef struct {
    float backdrop[3], skin[3], garment[3];
    float zoom, shift; /* of the sitter */
    int person;        /* seeds the detail of the face and the folds */
    float vignette;
    float complex chart_at, chart_step; /* in frames; a step of 0 is no chart */
} Set;

#define GREY {0.45f, 0.45f, 0.46f}
#define DARK_SKIN {0.09f, 0.05f, 0.035f}
#define PALE_SKIN {0.62f, 0.4f, 0.31f}
#define ORANGE {0.8f, 0.2f, 0.03f}
#define PURPLE {0.12f, 0.04f, 0.3f}

static const guint8 chart[BHL_CHART_PATCHES][3] = {
    {115, 82, 68},   {194, 150, 130}, {98, 122, 157}, {87, 108, 67},   {133, 128, 177},
    {103, 189, 170}, {214, 126, 44},  {80, 91, 166},  {193, 90, 99},   {94, 60, 108},
    {157, 188, 64},  {224, 163, 46},  {56, 61, 150},  {70, 148, 73},   {175, 54, 60},
    {231, 199, 31},  {187, 86, 149},  {8, 133, 161},  {243, 243, 242}, {200, 200, 200},
    {160, 160, 160}, {122, 122, 121}, {85, 85, 85},   {52, 52, 52},
};

static BhlSpace srgb;
static BhlChoice choice;

/* 1 on the face, 2 on the garment, and 0 elsewhere. */
static int part_at(const Set *set, int i)
{
    const int row = i / SIDE;
    const float x = ((float)(i % SIDE) / SIDE - 0.5f - set->shift) / set->zoom,
                y = ((float)row / SIDE - 0.4f) / set->zoom;

    return hypotf(x / 0.14f, y / 0.2f) < 1 ? 1 : hypotf(x / 0.33f, (y - 0.6f) / 0.4f) < 1 ? 2 : 0;
}

static gboolean draw_chart(const Set *set, float complex at, float colour[3])
{
    const float complex cell = set->chart_step ? (at - set->chart_at) / set->chart_step : -9;
    const float u = crealf(cell), v = cimagf(cell), column = roundf(u), row = roundf(v);

    if (u < -0.8f || u > 5.8f || v < -0.8f || v > 3.8f)
        return FALSE;
    const gboolean on_patch = column >= 0 && column < 6 && row >= 0 && row < 4 &&
                              fabsf(u - column) < 0.4f && fabsf(v - row) < 0.4f;
    for (int k = 0; k < 3; k++)
        colour[k] =
            on_patch ? 0.8f * powf(chart[(int)(6 * row + column)][k] / 255.0f, 2.2f) : 0.01f;
    return TRUE;
}

/* A change of light ahead of a film-like curve, which is not the curve that the fit assumes. */
typedef struct {
    float gains[3], saturation, contrast;
} Camera;

static const Camera right = {{1, 1, 1}, 1, 1};
static const Camera drifts[] = {
    {{0.75f, 0.65f, 0.52f}, 1, 1}, {{1.05f, 1.2f, 1.45f}, 1, 1}, {{0.55f, 0.7f, 0.95f}, 1, 1}};

static BhlSamples *shoot(const Set *set, Camera camera)
{
    g_autoptr(BhlSamples) detail = leaves(set->person, 0, 0, 1);
    g_autoptr(GRand) noise = g_rand_new_with_seed(set->person);
    BhlSamples *samples = bhl_samples_new(SIDE, SIDE);

    for (int i = 0; i < SIDE * SIDE; i++) {
        const int part = part_at(set, i), row = i / SIDE;
        const float complex at = (i % SIDE + I * row) / (float)SIDE;
        const float relief = detail->lab->c[0][row * detail->height / SIDE * detail->width +
                                               i % SIDE * detail->width / SIDE];
        const float shade = (part ? 0.7f + relief / 170
                                  : 1 - set->vignette * powf(cabsf(at - 0.5f - 0.5f * I), 2)) *
                            g_rand_double_range(noise, 0.99, 1.01);
        float colour[3];
        if (!draw_chart(set, at, colour))
            for (int k = 0; k < 3; k++)
                colour[k] = shade * (part == 1 ? set->skin
                                     : part    ? set->garment
                                               : set->backdrop)[k];
        const float grey = (colour[0] + 2 * colour[1] + colour[2]) / 4;
        for (int k = 0; k < 3; k++) {
            const float x =
                camera.gains[k] * fmaxf(grey + camera.saturation * (colour[k] - grey), 0);
            samples->lab->c[k][i] = powf(fminf(tanhf(x) / tanhf(1), 1), camera.contrast);
        }
        samples->lab->weight[i] = 1.0f / (SIDE * SIDE);
    }
    bhl_space_linear_to_lab(&srgb, samples->lab);
    return samples;
}

static BhlSamples *flat(float lightness)
{
    BhlSamples *samples = bhl_samples_new(8, 8);

    for (int i = 0; i < 64; i++) {
        samples->lab->c[0][i] = lightness;
        samples->lab->weight[i] = 1.0f / 64;
    }
    return samples;
}

static BhlColours *transfer(BhlSamples *source, BhlSamples *example, BhlIntent intent)
{
    g_autoptr(BhlMap) map = bhl_fit(source, &(BhlExample){example, 1}, 1,
                                    &(BhlFitOptions){intent, 20, 0.5, 0.5}, &choice, NULL);

    ck_assert_ptr_nonnull(map);
    return bhl_map_colours(map, source->lab);
}

/* The mean distance in Lab units, on one part of the set. */
static double error_on(const Set *set, int part, const BhlColours *a, const BhlColours *b)
{
    double sum = 0;
    int count = 0;

    for (int i = 0; i < a->n; i++)
        if (part_at(set, i) == part) {
            sum += sqrtf(bhl_squared_distance(a, i, b, i));
            count++;
        }
    return sum / count;
}

/* Pairs of a frame and its hero. */
static const Set pairs[][2] = {
    {{GREY, DARK_SKIN, ORANGE, 1, 0, 1, 0.5f}, {GREY, PALE_SKIN, PURPLE, 1, 0, 2, 0.5f}},
    {{GREY, PALE_SKIN, PURPLE, 1, 0, 2, 0.5f}, {GREY, DARK_SKIN, ORANGE, 1, 0, 1, 0.5f}},
    /* Nearly the same skin, and the same garment. */
    {{GREY, DARK_SKIN, PURPLE, 1, 0, 1, 0.5f},
     {GREY, {0.12f, 0.065f, 0.04f}, PURPLE, 1, 0, 2, 0.5f}},
    /* A close-up, and a sitter at the side. */
    {{GREY, DARK_SKIN, ORANGE, 2, 0, 1, 0.2f}, {GREY, PALE_SKIN, PURPLE, 0.7f, 0.2f, 2, 0.2f}},
    /* A backdrop of skin's colour, and a blue one. */
    {{{0.5f, 0.33f, 0.25f}, DARK_SKIN, PURPLE, 1, 0, 1, 0.5f},
     {{0.5f, 0.33f, 0.25f}, PALE_SKIN, ORANGE, 1, 0, 2, 0.5f}},
    {{{0.08f, 0.16f, 0.35f}, PALE_SKIN, ORANGE, 1, 0, 1, 0.5f},
     {{0.08f, 0.16f, 0.35f}, DARK_SKIN, PURPLE, 1, 0, 2, 0.5f}},
    /* One photograph in two colourways. */
    {{GREY, PALE_SKIN, ORANGE, 1, 0, 1, 0.5f}, {GREY, PALE_SKIN, PURPLE, 1, 0, 1, 0.5f}},
    {{GREY, PALE_SKIN, {0.05f, 0.05f, 0.3f}, 1, 0, 1, 0.5f},
     {GREY, PALE_SKIN, PURPLE, 1, 0, 1, 0.5f}},
};

START_TEST(a_frame_that_was_right_is_left_alone)
{
    g_autoptr(BhlSamples) frame = shoot(&pairs[_i][0], right), hero = shoot(&pairs[_i][1], right);
    g_autoptr(BhlColours) out = transfer(frame, hero, BHL_INTENT_AUTO);

    ck_assert_int_eq(choice.intent, BHL_INTENT_MATCH);
    ck_assert_double_gt(choice.confidence, 0.8);
    for (int part = 0; part < 3; part++)
        ck_assert_double_lt(error_on(pairs[_i], part, out, frame->lab), 0.5);
}

START_TEST(drift_is_undone_whoever_sits)
{
    const Set *set = pairs[_i / 3];
    g_autoptr(BhlSamples) truth = shoot(set, right), hero = shoot(set + 1, right);
    g_autoptr(BhlSamples) frame = shoot(set, drifts[_i % 3]);
    g_autoptr(BhlColours) out = transfer(frame, hero, BHL_INTENT_AUTO);

    ck_assert_int_eq(choice.intent, BHL_INTENT_MATCH);
    ck_assert_double_lt(error_on(set, 0, out, truth->lab), 1);
    ck_assert_double_lt(error_on(set, 1, out, truth->lab),
                        0.4 * error_on(set, 1, frame->lab, truth->lab));
}

START_TEST(another_backdrop_is_another_set)
{
    g_autoptr(BhlSamples) frame = shoot(&pairs[0][0], right),
                          other = shoot(&pairs[5][1], drifts[_i]);

    g_free(transfer(frame, other, BHL_INTENT_AUTO));
    ck_assert_int_eq(choice.intent, BHL_INTENT_MOOD);
}

START_TEST(only_match_takes_a_grade_and_only_of_the_same_things)
{
    const Camera graded = {{0.9f, 1, 1}, 0.6f, 1.2f};
    g_autoptr(BhlSamples) frame = shoot(pairs[1], right), hero = shoot(pairs[1], graded);
    g_autoptr(BhlColours) matched = transfer(frame, hero, BHL_INTENT_MATCH);
    g_autoptr(BhlColours) lit = transfer(frame, hero, BHL_INTENT_LIGHT);

    ck_assert_double_lt(error_on(pairs[1], 2, matched, hero->lab), 1);
    ck_assert_double_gt(error_on(pairs[1], 2, lit, hero->lab), 5);
}

START_TEST(white_takes_the_sweep_to_white_and_the_product_with_it)
{
    const Set packshot = {{1, 1, 1}, DARK_SKIN, PURPLE, 1, 0, 1, 0.05f};
    g_autoptr(BhlSamples) truth = shoot(&packshot, right),
                          frame = shoot(&packshot, drifts[2 * (_i % 2)]);
    g_autoptr(BhlSamples) white = flat(100);
    g_autoptr(BhlColours) out = transfer(frame, white, _i < 2 ? BHL_INTENT_LIGHT : BHL_INTENT_AUTO);

    for (int i = 0; i < out->n; i += 97)
        if (!part_at(&packshot, i))
            ck_assert_double_gt(out->c[0][i], 99);
    ck_assert_double_lt(error_on(&packshot, 1, out, truth->lab),
                        0.4 * error_on(&packshot, 1, frame->lab, truth->lab));
}

START_TEST(a_grey_card_balances_the_picture_and_leaves_it_in_colour)
{
    const Set set = {{0.2f, 0.2f, 0.2f}, PALE_SKIN, ORANGE, 1, 0, 1, 0};
    g_autoptr(BhlSamples) truth = shoot(&set, right), frame = shoot(&set, drifts[_i]);
    g_autoptr(BhlSamples) grey = flat(truth->lab->c[0][0]);

    for (int i = 0; i < SIDE * SIDE; i++)
        frame->lab->weight[i] = i % SIDE < 40 && i / SIDE < 40;
    bhl_colours_normalise(frame->lab);
    g_autoptr(BhlColours) out = transfer(frame, grey, BHL_INTENT_LIGHT);
    ck_assert_double_lt(error_on(&set, 0, out, truth->lab), 0.5);
    ck_assert_double_lt(error_on(&set, 1, out, truth->lab),
                        0.4 * error_on(&set, 1, frame->lab, truth->lab));
}

START_TEST(a_chart_in_both_frames_gives_a_full_calibration)
{
    const float complex steps[] = {0.05f, 0.03f * I, -0.06f + 0.01f * I, 0.04f - 0.04f * I};
    const Camera other = {{0.8f, 0.7f, 0.5f}, 0.7f, 1.15f};
    Set set = pairs[1][0], elsewhere = pairs[5][1];

    set.chart_at = 0.1f + 0.1f * I;
    set.chart_step = 0.035f;
    elsewhere.chart_at = 0.5f + 0.6f * I;
    elsewhere.chart_step = steps[_i];
    g_autoptr(BhlSamples) truth = shoot(&set, right), frame = shoot(&set, other),
                          hero = shoot(&elsewhere, right);
    g_autoptr(BhlColours) out = transfer(frame, hero, BHL_INTENT_AUTO);

    ck_assert_int_eq(choice.intent, BHL_INTENT_MATCH);
    ck_assert_double_gt(choice.confidence, 0.9);
    ck_assert_double_gt(error_on(&set, 1, frame->lab, truth->lab), 10);
    /* The face is brighter than the chart's own skin tones. */
    ck_assert_double_lt(error_on(&set, 1, out, truth->lab), 2.5);
}

START_TEST(many_colours_are_not_a_chart)
{
    g_autoptr(BhlSamples) discs = leaves(_i, 0, 0, 1);

    ck_assert_ptr_null(bhl_chart_find(discs));
}

START_TEST(a_clipped_channel_lowers_the_confidence)
{
    const Set set = {{1, 1, 1}, DARK_SKIN, PURPLE, 1, 0, 1, 0},
              other = {{1, 1, 1}, PALE_SKIN, ORANGE, 0.7f, 0, 2, 0};
    g_autoptr(BhlSamples) frame = shoot(&set, (Camera){{0.7f, 1.1f, 1.7f}, 1, 1}),
                          hero = shoot(&other, right);

    g_free(transfer(frame, hero, BHL_INTENT_AUTO));
    ck_assert_int_eq(choice.intent, BHL_INTENT_MATCH);
    ck_assert_double_lt(choice.confidence, 0.5);
}

void add_tests(TCase *tests)
{
    bhl_space_init_srgb(&srgb);
    tcase_add_loop_test(tests, a_frame_that_was_right_is_left_alone, 0, G_N_ELEMENTS(pairs));
    tcase_add_loop_test(tests, drift_is_undone_whoever_sits, 0, 3 * G_N_ELEMENTS(pairs));
    tcase_add_loop_test(tests, another_backdrop_is_another_set, 0, G_N_ELEMENTS(drifts));
    tcase_add_test(tests, only_match_takes_a_grade_and_only_of_the_same_things);
    tcase_add_loop_test(tests, white_takes_the_sweep_to_white_and_the_product_with_it, 0, 4);
    tcase_add_loop_test(tests, a_grey_card_balances_the_picture_and_leaves_it_in_colour, 0, 3);
    tcase_add_loop_test(tests, a_chart_in_both_frames_gives_a_full_calibration, 0, 4);
    tcase_add_loop_test(tests, many_colours_are_not_a_chart, 0, 8);
    tcase_add_test(tests, a_clipped_channel_lowers_the_confidence);
}
