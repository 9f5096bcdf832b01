/* The mood intent, on the project's samples, none of which the estimate was fitted to. */
#include "tests/vips-op/pictures.h"

#include <lcms2.h>
#include <math.h>

#define MOOD "bhl_transfer source example intent=mood"

constexpr int PATCH = 6; /* pixels on a side: a distant face, too small to sway a fit */

/* In sRGB. The first are skin, from the darkest to the palest. */
static const int patches[][3] = {
    {58, 38, 30},    {96, 60, 42}, {141, 92, 62}, {190, 135, 100}, {226, 176, 150},
    {238, 238, 238}, {24, 32, 72}, {180, 24, 36}, {26, 24, 24},    {120, 120, 120},
};
enum {
    SKINS = 5,
    WHITE = SKINS,
    NAVY,
    RED,
    HAIR,
    GREY,
    PATCHES
};

static const char *const photographs[] = {"astronaut", "coffee", "cat", "dandelions"};

static VipsImage *photograph(const char *name)
{
    g_autofree char *path = g_strdup_printf(SAMPLES "/%s.jpg", name);

    return in_memory(op("thumbnail_image in width=200", load(path)));
}

/* The arguments are those of libvips's linear operation. */
static VipsImage *levelled(VipsImage *image, const char *levels)
{
    g_autofree char *call = g_strdup_printf("linear in %s uchar=true", levels);

    return op("copy in interpretation=srgb", op(call, image));
}

static VipsImage *grey(VipsImage *image)
{
    return op("colourspace in space=srgb", op("colourspace in space=b-w", image));
}

static VipsImage *sepia(VipsImage *image)
{
    return levelled(grey(image), "a=0.95,0.88,0.72 b=22,10,0");
}

constexpr int SNOW = 3; /* which is deeply faded */

/* Examples whose palettes would ruin a portrait: a lawn, a pool, a stage, snow and night. */
static VipsImage *harsh_example(int n)
{
    const char *const levels[] = {"a=0.5,1.4,0.3 b=0,20,0", "a=0.1,1,1.2 b=0,60,110",
                                  "a=1.2,0.3,1.6 b=10,0,30", "a=0.4 b=160,165,175",
                                  "a=0.15,0.2,0.5 b=0"};

    return levelled(photograph("dandelions"), levels[n]);
}

static VipsImage *with_patches(VipsImage *image)
{
    for (int i = 0; i < PATCHES; i++) {
        g_autofree char *call = g_strdup_printf("insert main sub x=%d y=0", PATCH * i);
        image = op(call, image, flat(PATCH, PATCH, patches[i][0], patches[i][1], patches[i][2]));
    }
    return in_memory(image);
}

static VipsImage *lch(VipsImage *image)
{
    return in_memory(op("colourspace in space=lch", image));
}

static cmsCIELCh patch_of(VipsImage *in_lch, int patch)
{
    const int x = PATCH * patch + PATCH / 2, y = PATCH / 2;

    return (cmsCIELCh){value_at(in_lch, x, y, 0), value_at(in_lch, x, y, 1),
                       value_at(in_lch, x, y, 2)};
}

static double turn(cmsCIELCh was, cmsCIELCh is)
{
    return fabs(remainder(is.h - was.h, 360));
}

static VipsImage *band_of(VipsImage *image, const char *space, int band)
{
    g_autofree char *convert = g_strdup_printf("colourspace in space=%s", space);
    VipsImage *out = NULL;

    vips_extract_band(op(convert, image), &out, band, NULL);
    return owned(out);
}

static double mean_of(VipsImage *image, const char *space, int band)
{
    return average(band_of(image, space, band));
}

static double colour_spread(VipsImage *image)
{
    return hypot(deviation(band_of(image, "lab", 1)), deviation(band_of(image, "lab", 2)));
}

static double tints_apart(VipsImage *a, VipsImage *b)
{
    return hypot(mean_of(a, "lab", 1) - mean_of(b, "lab", 1),
                 mean_of(a, "lab", 2) - mean_of(b, "lab", 2));
}

START_TEST(people_and_their_clothes_stay_themselves)
{
    VipsImage *source = with_patches(_i % 2 ? scene(200, 200, _i) : photograph("astronaut"));
    VipsImage *before = lch(source), *after = lch(op(MOOD, source, harsh_example(_i / 2)));

    for (int skin = 0; skin < SKINS; skin++) {
        const cmsCIELCh was = patch_of(before, skin), is = patch_of(after, skin);
        ck_assert_double_eq_tol(is.L, was.L, skin ? 8 : 11); /* the darkest shares a fade */
        ck_assert_double_lt(turn(was, is), 22);
        ck_assert_double_gt(is.C, (_i / 2 == SNOW ? 0.4 : 0.55) * was.C);
        ck_assert_double_lt(is.C, was.C + 7 + 0.12 * was.L);
    }
    ck_assert_double_lt(turn(patch_of(before, RED), patch_of(after, RED)), 22);
    ck_assert_double_lt(patch_of(after, HAIR).C, 20);
}

START_TEST(the_palette_moves_greys_further_than_whites_and_hair)
{
    VipsImage *source = with_patches(levelled(photograph("astronaut"), "a=0.85,0.95,1.1 b=0"));
    VipsImage *example = photograph(photographs[1 + _i]);
    VipsImage *before = lch(op(MOOD " palette=0", source, example));
    VipsImage *after = lch(op(MOOD, source, example));

    ck_assert_double_gt(patch_of(after, GREY).C, patch_of(before, GREY).C + 3);
    ck_assert_double_lt(patch_of(after, WHITE).C, patch_of(before, WHITE).C + 8);
    ck_assert_double_lt(patch_of(after, HAIR).C, patch_of(before, HAIR).C + 9);
    ck_assert_double_gt(patch_of(after, NAVY).C, 0.35 * patch_of(before, NAVY).C);
    ck_assert_double_lt(turn(patch_of(before, NAVY), patch_of(after, NAVY)), 25);
}

START_TEST(more_palette_comes_nearer_to_the_example)
{
    VipsImage *source = scene(120, 90, _i), *example = photograph(photographs[1 + _i]);
    const double none = tints_apart(op(MOOD " palette=0", source, example), example);
    const double usual = tints_apart(op(MOOD, source, example), example);

    ck_assert_double_lt(usual, 0.8 * none);
    ck_assert_double_lt(tints_apart(op(MOOD " palette=1", source, example), example), 0.9 * usual);
}

/* It is lighter than navy, which is held back. A tint may still vary a little with tone. */
START_TEST(a_mottled_backdrop_stays_one_colour)
{
    VipsImage *cloth = levelled(grey(scene(160, 120, 1)), "a=0.35,0.4,0.4 b=45,85,135");
    VipsImage *source = op("insert main sub x=0 y=0", cloth, scene(60, 120, 2));
    VipsImage *look = op("bhl_fit source example intent=mood", source, photograph(photographs[_i]));

    ck_assert_double_lt(colour_spread(op("bhl_apply in look", cloth, look)),
                        colour_spread(cloth) + 2);
}

static const char *const grades[] = {"a=0.72 b=42", "a=0.85,0.8,0.62 b=34,28,20",
                                     "a=0.9,0.82,0.6 b=8,22,58"};

/* The estimate is statistical, so these two judge it over several grades and pictures. */
START_TEST(a_grade_is_read_from_an_unrelated_example)
{
    double left = 0, unchanged = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(grades); i++) {
        VipsImage *source = photograph(photographs[!_i]), *truth = levelled(source, grades[i]);
        VipsImage *example = levelled(photograph(photographs[_i]), grades[i]);
        left += mean_delta_e(op(MOOD " palette=0", source, example), truth);
        unchanged += mean_delta_e(source, truth);
    }
    ck_assert_double_lt(left, 0.7 * unchanged);
}

START_TEST(a_source_in_the_same_grade_is_not_graded_again)
{
    VipsImage *plain = photograph("coffee");
    double again = 0, first = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(grades); i++) {
        VipsImage *source = levelled(plain, grades[i]);
        VipsImage *example = levelled(photograph("astronaut"), grades[i]);
        again += mean_delta_e(op(MOOD " palette=0", source, example), source);
        first += mean_delta_e(op(MOOD " palette=0", plain, example), plain);
    }
    ck_assert_double_lt(again, 0.5 * first);
}

/* It is told by the black or the white point. The cat, which is brown throughout, has neither. */
START_TEST(a_second_pass_changes_little)
{
    VipsImage *source = photograph(photographs[_i % 4 == 2 ? 0 : _i % 4]);
    VipsImage *example = _i < 4 ? photograph(photographs[(_i + 1) % 4]) : harsh_example(_i - 4);
    VipsImage *once = in_memory(op(MOOD, source, example));

    ck_assert_double_gt(mean_delta_e(once, source), 2.5);
    ck_assert_double_lt(mean_delta_e(op(MOOD, once, example), once),
                        mean_delta_e(once, source) / 3);
}

START_TEST(a_monochrome_example_gives_just_that)
{
    VipsImage *(*const print)(VipsImage *) = _i ? sepia : grey;
    VipsImage *source = with_patches(photograph("astronaut")),
              *example = print(photograph("coffee"));
    VipsImage *out = op(MOOD, source, _i == 2 ? load(save(example, "sepia.jpg[Q=85]")) : example);
    VipsImage *before = lch(source), *after = lch(out);

    for (int patch = 0; patch < PATCHES; patch++) {
        const cmsCIELCh is = patch_of(after, patch);
        ck_assert_double_lt(is.C, _i ? 28 : 0.5);
        if (_i)
            ck_assert_double_eq_tol(is.h, 70, 25);
        if (patch < SKINS)
            ck_assert_double_eq_tol(is.L, patch_of(before, patch).L, 8);
    }
}

START_TEST(a_night_scene_is_not_blown_out_by_a_graphic)
{
    VipsImage *night = levelled(photograph("dandelions"), "a=0.3,0.3,0.5 b=0");
    VipsImage *graphic = op("insert main sub x=20 y=20", flat(100, 100, 255, 255, 255),
                            flat(20 + 40 * _i, 60, 0, 0, 0));
    VipsImage *out = op(MOOD, night, graphic);

    ck_assert_double_eq_tol(mean_of(out, "lab", 0), mean_of(night, "lab", 0), 1);
    ck_assert_double_lt(mean_of(out, "lch", 1), 0.5);
}

START_TEST(a_flat_example_only_tints)
{
    VipsImage *source = photograph("astronaut"), *example = flat(1 + 40 * _i, 1, 40, 90, 160);
    VipsImage *out = op(MOOD, source, example);

    ck_assert_double_eq_tol(mean_of(out, "lab", 0), mean_of(source, "lab", 0), 1.5);
    ck_assert_double_lt(tints_apart(out, example), tints_apart(source, example) - 4);
    ck_assert_double_gt(mean_of(out, "lch", 1), 0.5 * mean_of(source, "lch", 1));
}

START_TEST(a_flat_source_keeps_its_exposure)
{
    const int level = 51 * _i;
    VipsImage *source = flat(1 + 30 * (_i % 2), 1, level, level, level);
    VipsImage *out = op(MOOD, source, photograph("coffee"));

    ck_assert_double_eq_tol(mean_of(out, "lab", 0), mean_of(source, "lab", 0), 8);
    ck_assert_double_gt(mean_of(out, "lab", 2), 1);
}

START_TEST(hidden_pixels_have_no_say)
{
    VipsImage *example = sepia(photograph("coffee")), *source = photograph("astronaut");
    VipsImage *opaque = op("bandjoin_const in c=255", example);
    VipsImage *hidden = op("bandjoin_const in c=0", flat(100, example->Ysize, 0, 255, 0));
    VipsImage *padded = op("join in1 in2 direction=horizontal", opaque, hidden);

    ck_assert_double_lt(mean_delta_e(op(MOOD, source, padded), op(MOOD, source, example)), 0.3);
}

START_TEST(a_picture_is_its_own_example)
{
    VipsImage *coffee = photograph("coffee");
    VipsImage *pictures[] = {coffee, grey(coffee), sepia(coffee), harsh_example(1),
                             flat(9, 9, 200, 120, 60)};

    ck_assert_double_le(worst_difference(op(MOOD, pictures[_i], pictures[_i]), pictures[_i]), 1);
}

/* From black through a grey, or through a skin tone, to white. */
START_TEST(lightness_keeps_its_order)
{
    VipsImage *ramp =
        op("colourspace in space=srgb", op("copy in interpretation=b-w", op("identity")));
    VipsImage *look = op("bhl_fit source example intent=mood palette=1", photograph("astronaut"),
                         harsh_example(_i / 2));
    VipsImage *out =
        lch(op("bhl_apply in look", _i % 2 ? levelled(ramp, "a=1.35,1.1,1 b=0") : ramp, look));

    const double rounding = 0.1; /* of one 8-bit channel, in units of lightness */

    for (int x = 8; x < 250; x += 8)
        ck_assert_double_gt(value_at(out, x, 0, 0),
                            value_at(out, x - 8, 0, 0) + (x < 190 ? 0.4 : -rounding));
}

START_TEST(a_small_lamp_changes_little)
{
    VipsImage *dark = photograph(photographs[_i]), *example = photograph(photographs[(_i + 1) % 4]);
    VipsImage *lit = op("insert main sub x=0 y=0", dark, flat(7, 7, 20, 40, 255));
    VipsImage *look = op("bhl_fit source example intent=mood", lit, example);

    ck_assert_double_lt(mean_delta_e(op("bhl_apply in look", dark, look),
                                     op("bhl_apply in look", dark,
                                        op("bhl_fit source example intent=mood", dark, example))),
                        0.4);
}

void add_tests(TCase *tests)
{
    add_picture_fixture(tests);
    tcase_add_loop_test(tests, people_and_their_clothes_stay_themselves, 0, 10);
    tcase_add_loop_test(tests, the_palette_moves_greys_further_than_whites_and_hair, 0, 3);
    tcase_add_loop_test(tests, more_palette_comes_nearer_to_the_example, 0, 3);
    tcase_add_loop_test(tests, a_grade_is_read_from_an_unrelated_example, 0, 2);
    tcase_add_test(tests, a_source_in_the_same_grade_is_not_graded_again);
    tcase_add_loop_test(tests, a_mottled_backdrop_stays_one_colour, 0, 4);
    tcase_add_loop_test(tests, a_second_pass_changes_little, 0, 7);
    tcase_add_loop_test(tests, a_monochrome_example_gives_just_that, 0, 3);
    tcase_add_loop_test(tests, a_night_scene_is_not_blown_out_by_a_graphic, 0, 2);
    tcase_add_loop_test(tests, a_flat_example_only_tints, 0, 2);
    tcase_add_loop_test(tests, a_flat_source_keeps_its_exposure, 0, 6);
    tcase_add_test(tests, hidden_pixels_have_no_say);
    tcase_add_loop_test(tests, a_picture_is_its_own_example, 0, 5);
    tcase_add_loop_test(tests, lightness_keeps_its_order, 0, 10);
    tcase_add_loop_test(tests, a_small_lamp_changes_little, 0, 4);
}
