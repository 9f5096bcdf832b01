/* The whole fit, on pictures whose true colours are known. */
#include "core/fit/fit.h"

#include "core/fit/pair.h"
#include "core/map/bake.h"
#include "core/metrics/distances.h"
#include "tests/core/dead_leaves.h"
#include "tests/suite.h"

#include <lcms2.h>
#include <math.h>

static const BhlIntent intents[] = {BHL_INTENT_AUTO,     BHL_INTENT_LOOK,  BHL_INTENT_MATCH,
                                    BHL_INTENT_HOLISTIC, BHL_INTENT_PAPER, BHL_INTENT_LIGHT};

static BhlSpace srgb;
static BhlChoice choice;

static double delta_e(const BhlColours *a, const BhlColours *b)
{
    double sum = 0;
    int count = 0;

    for (int i = 0; i < a->n; i += 7, count++)
        sum += cmsCIE2000DeltaE(&(cmsCIELab){a->c[0][i], a->c[1][i], a->c[2][i]},
                                &(cmsCIELab){b->c[0][i], b->c[1][i], b->c[2][i]}, 1, 1, 1);
    return sum / count;
}

static void evaluate_look(gconstpointer look, const BhlColours *values)
{
    bhl_look_map_values(look, 1, values);
}

/* Passes Lab colours through a function of sRGB values. */
static BhlColours *through(BhlColourFunction *function, gconstpointer state, const BhlColours *lab)
{
    BhlColours *out = bhl_colours_dup(lab);

    for (int start = 0; start < out->n; start += BHL_BLOCK) {
        const BhlColours part = bhl_colours_view(out, start, BHL_BLOCK);
        bhl_space_lab_to_linear(&srgb, &part);
        bhl_space_from_linear(&srgb, &part);
        function(state, &part);
        bhl_space_to_lab(&srgb, &part);
    }
    return out;
}

static BhlLook *fit(BhlSamples *source, BhlSamples *example, BhlIntent intent, BhlKeep keep)
{
    g_autoptr(BhlMap) map = bhl_fit(source, &(BhlExample){example, 1}, 1,
                                    &(BhlFitOptions){intent, 20, 0.5, 0.5}, &choice, NULL);
    BhlLook *look = bhl_bake(map, &keep, &srgb);

    ck_assert_ptr_nonnull(look);
    return look;
}

static BhlColours *transfer(BhlSamples *source, BhlSamples *example, BhlIntent intent)
{
    g_autoptr(BhlLook) look = fit(source, example, intent, (BhlKeep){});

    return through(evaluate_look, look, source->lab);
}

/* Another exposure, tone curve, saturation and cast, by amount. */
static BhlSamples *graded(BhlSamples *samples, float amount)
{
    float *const *c = samples->lab->c;

    for (int i = 0; i < samples->lab->n; i++) {
        c[1][i] += amount * (0.08f * c[0][i] - 0.15f * c[1][i]);
        c[2][i] += amount * (0.1f * c[1][i] - 7 - 0.2f * c[2][i]);
        c[0][i] += amount * (3 * sinf(c[0][i] / 16) - 0.12f * c[0][i]);
    }
    return samples;
}

START_TEST(a_picture_is_its_own_example)
{
    g_autoptr(BhlSamples) source = leaves(_i, 0, 0, 1);
    g_autoptr(BhlColours) out = transfer(source, source, intents[_i % G_N_ELEMENTS(intents)]);

    ck_assert_double_le(delta_e(out, source->lab), 0.3);
}

START_TEST(the_table_agrees_with_the_map)
{
    BhlIntentFunction *const presets[] = {bhl_intent_look, bhl_intent_paper, bhl_intent_holistic};
    g_autoptr(BhlSamples) source = leaves(_i, 0, 0, 1), example = leaves(_i + 50, 0, 0, 1);
    g_autoptr(BhlMap) map = presets[_i % 3](
        &(BhlPair){bhl_analyse(source), bhl_analyse(example), 20, 0.5f}, &(float){1});
    g_autoptr(BhlLook) look = bhl_bake(map, &(BhlKeep){}, &srgb);
    g_autoptr(BhlColours) direct = bhl_map_colours(map, source->lab);
    g_autoptr(BhlColours) tabled = through(evaluate_look, look, source->lab);

    ck_assert_double_gt(delta_e(direct, source->lab), 3);
    ck_assert_double_le(delta_e(tabled, direct), 0.3);
}

START_TEST(a_look_comes_nearer_to_the_palette_than_the_holistic_map)
{
    double distances[2] = {};

    for (int seed = 0; seed < 6; seed++) {
        g_autoptr(BhlSamples) source = leaves(seed, 0, 0, 1), example = leaves(seed + 50, 0, 0, 1);
        for (int i = 0; i < 2; i++) {
            g_autoptr(BhlColours) out =
                transfer(source, example, i ? BHL_INTENT_HOLISTIC : BHL_INTENT_LOOK);
            distances[i] += bhl_sliced_wasserstein(out, example->lab);
        }
    }
    ck_assert_double_lt(distances[0], 0.8 * distances[1]);
}

START_TEST(auto_undoes_a_grade_whatever_the_framing)
{
    const float windows[][3] = {
        {0, 0, 0.75f}, {0.25f, 0.25f, 0.75f}, {1, 0.2f, -0.75f}, {0.2f, 0.1f, 0.5f}};
    const float *window = windows[_i];
    g_autoptr(BhlSamples) truth = leaves(_i, 0, 0, 0.75f),
                          source = graded(leaves(_i, 0, 0, 0.75f), 1);
    g_autoptr(BhlSamples) example = leaves(_i, window[0], window[1], window[2]);
    g_autoptr(BhlColours) out = transfer(source, example, BHL_INTENT_AUTO);

    ck_assert_int_eq(choice.intent, BHL_INTENT_MATCH);
    ck_assert_double_gt(delta_e(source->lab, truth->lab), 5);
    ck_assert_double_lt(delta_e(out, truth->lab), 0.7);
}

START_TEST(match_needs_no_overlap)
{
    g_autoptr(BhlSamples) truth = leaves(_i, 0, 0, 0.5f),
                          source = graded(leaves(_i, 0, 0, 0.5f), 1);
    g_autoptr(BhlSamples) example = leaves(_i, 0.5f, 0.5f, 0.5f);
    g_autoptr(BhlColours) out = transfer(source, example, BHL_INTENT_MATCH);

    ck_assert_double_lt(delta_e(out, truth->lab), 0.6 * delta_e(source->lab, truth->lab));
}

START_TEST(match_does_little_for_an_example_of_another_set)
{
    g_autoptr(BhlSamples) source = leaves(_i, 0, 0, 1),
                          example = graded(leaves(_i + 50, 0, 0, 0.1f), 3);
    g_autoptr(BhlColours) look = transfer(source, example, BHL_INTENT_LOOK);
    g_autoptr(BhlColours) out = transfer(source, example, BHL_INTENT_MATCH);

    ck_assert_double_lt(choice.confidence, 0.1);
    ck_assert_double_lt(delta_e(out, source->lab), 0.5 * delta_e(look, source->lab));
}

START_TEST(auto_takes_the_mood_of_an_unrelated_picture)
{
    g_autoptr(BhlSamples) source = leaves(_i, 0, 0, 1), example = leaves(_i + 50, 0, 0, 0.4f);
    g_autoptr(BhlColours) mood = transfer(source, example, BHL_INTENT_MOOD);
    g_autoptr(BhlColours) out = transfer(source, example, BHL_INTENT_AUTO);

    ck_assert_int_eq(choice.intent, BHL_INTENT_MOOD);
    ck_assert_double_lt(delta_e(out, mood), 0.3);
}

/* One colour, under a look that turns everything blue-green. */
static cmsCIELCh under_a_cold_look(cmsCIELab colour, BhlKeep keep)
{
    g_autoptr(BhlSamples) source = leaves(1, 0, 0, 1), example = leaves(2, 0, 0, 1);
    g_autoptr(BhlColours) in = bhl_colours_new(1);
    cmsCIELCh result;

    for (int i = 0; i < example->lab->n; i++) {
        example->lab->c[0][i] *= 0.85f;
        example->lab->c[1][i] = 0.2f * example->lab->c[1][i] - 16;
        example->lab->c[2][i] = 0.2f * example->lab->c[2][i] - 8;
    }
    in->c[0][0] = colour.L;
    in->c[1][0] = colour.a;
    in->c[2][0] = colour.b;
    g_autoptr(BhlLook) look = fit(source, example, BHL_INTENT_LOOK, keep);
    g_autoptr(BhlColours) out = through(evaluate_look, look, in);
    cmsLab2LCh(&result, &(cmsCIELab){out->c[0][0], out->c[1][0], out->c[2][0]});
    return result;
}

START_TEST(keep_skin_holds_every_tone)
{
    const cmsCIELab skins[] = {{24, 9, 10}, {38, 14, 15}, {55, 15, 24}, {66, 18, 18}, {80, 9, 13}};
    const cmsCIELCh kept = under_a_cold_look(skins[_i], (BhlKeep){.skin = 1});

    ck_assert_double_gt(under_a_cold_look(skins[_i], (BhlKeep){}).h, 120);
    ck_assert_double_eq_tol(kept.h, 52, 16);
    ck_assert_double_gt(kept.C, 0.7 * hypot(skins[_i].a, skins[_i].b));
}

START_TEST(the_controls_leave_other_colours_to_the_look)
{
    const cmsCIELab blue = {50, 0, -30};
    const cmsCIELCh plain = under_a_cold_look(blue, (BhlKeep){});
    const cmsCIELCh kept = under_a_cold_look(blue, (BhlKeep){.skin = 1, .white = 1});

    ck_assert_double_eq_tol(kept.h, plain.h, 0.5);
    ck_assert_double_eq_tol(kept.C, plain.C, 0.5);
}

START_TEST(keep_white_is_gradual_and_ends_neutral)
{
    const cmsCIELab paper = {95, 0, 0};
    const cmsCIELCh plain = under_a_cold_look(paper, (BhlKeep){}),
                    kept = under_a_cold_look(paper, (BhlKeep){.white = 1});

    ck_assert_double_gt(plain.C, 10);
    ck_assert_double_eq_tol(under_a_cold_look(paper, (BhlKeep){.white = 0.5f}).C, plain.C / 2, 1);
    ck_assert_double_lt(kept.C, 0.3);
    ck_assert_double_ge(kept.L, 94.8);
}

START_TEST(keep_lightness_changes_colour_only)
{
    const cmsCIELab colour = {20 + 22 * _i, 8, 8};
    const cmsCIELCh kept = under_a_cold_look(colour, (BhlKeep){.lightness = 1});

    ck_assert_double_eq_tol(kept.L, colour.L, 0.3);
    ck_assert_double_gt(kept.h, 120);
}

void add_tests(TCase *tests)
{
    bhl_space_init_srgb(&srgb);
    tcase_add_loop_test(tests, a_picture_is_its_own_example, 0, 2 * G_N_ELEMENTS(intents));
    tcase_add_loop_test(tests, the_table_agrees_with_the_map, 0, 6);
    tcase_add_test(tests, a_look_comes_nearer_to_the_palette_than_the_holistic_map);
    tcase_add_loop_test(tests, auto_undoes_a_grade_whatever_the_framing, 0, 4);
    tcase_add_loop_test(tests, match_needs_no_overlap, 0, 4);
    tcase_add_loop_test(tests, match_does_little_for_an_example_of_another_set, 0, 3);
    tcase_add_loop_test(tests, auto_takes_the_mood_of_an_unrelated_picture, 0, 6);
    tcase_add_loop_test(tests, keep_skin_holds_every_tone, 0, 5);
    tcase_add_test(tests, the_controls_leave_other_colours_to_the_look);
    tcase_add_test(tests, keep_white_is_gradual_and_ends_neutral);
    tcase_add_loop_test(tests, keep_lightness_changes_colour_only, 0, 4);
}
