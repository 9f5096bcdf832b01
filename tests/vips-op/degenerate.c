/* Pictures with too few colours or pixels to fit anything to, as source and as example. */
#include "tests/vips-op/pictures.h"

#include <math.h>

static const char *const calls[] = {
    "bhl_transfer source example",
    "bhl_transfer source example intent=look",
    "bhl_transfer source example intent=match",
    "bhl_transfer source example intent=holistic",
};

static const struct {
    int width, height, red, green, blue;
} flats[] = {
    {60, 40, 40, 90, 160}, {60, 40, 255, 255, 255}, {60, 40, 0, 0, 0},
    {1, 1, 200, 120, 60},  {1, 10000, 60, 140, 70}, {10000, 1, 128, 128, 128},
};

constexpr int CALLS = G_N_ELEMENTS(calls);
constexpr int FLATS = G_N_ELEMENTS(flats);

static VipsImage *nth_flat(int n)
{
    return flat(flats[n].width, flats[n].height, flats[n].red, flats[n].green, flats[n].blue);
}

static VipsImage *lab_band(VipsImage *image, int band)
{
    VipsImage *out = NULL;

    vips_extract_band(op("colourspace in space=lab", image), &out, band, NULL);
    return owned(out);
}

static double spread(VipsImage *image)
{
    return hypot(deviation(lab_band(image, 0)),
                 hypot(deviation(lab_band(image, 1)), deviation(lab_band(image, 2))));
}

static VipsImage *as_grey(VipsImage *image)
{
    return op("colourspace in space=srgb", op("colourspace in space=b-w", image));
}

static VipsImage *two_colours(VipsImage *ground, VipsImage *patch)
{
    return op("insert main sub x=0 y=0", ground, patch);
}

START_TEST(a_flat_example_tints_and_does_not_erase)
{
    VipsImage *source = scene(90, 60, 1), *example = nth_flat(_i / CALLS);
    VipsImage *out = op(calls[_i % CALLS], source, example);

    ck_assert_double_gt(deviation(lab_band(out, 0)), 0.5 * deviation(lab_band(source, 0)));
    /* Only the intents that copy a palette go the whole way. */
    const gboolean copies =
        strstr(calls[_i % CALLS], "look") || strstr(calls[_i % CALLS], "holistic");
    for (int band = 1; band < 3 && copies; band++)
        ck_assert_double_eq_tol(average(lab_band(out, band)), average(lab_band(example, band)), 12);
}

START_TEST(a_flat_source_gets_a_colour_of_the_example)
{
    VipsImage *example = op("bhl_apply in look", scene(90, 60, 2), warm_look());
    VipsImage *out = op("bhl_transfer source example intent=look", nth_flat(_i), example);

    for (int band = 0; band < 3; band++) {
        VipsImage *wanted = lab_band(example, band);
        ck_assert_double_le(deviation(op("replicate in across=2 down=1", lab_band(out, band))),
                            0.01);
        ck_assert_double_eq_tol(average(lab_band(out, band)), average(wanted),
                                2 * deviation(wanted));
    }
}

START_TEST(a_degenerate_picture_is_its_own_example)
{
    VipsImage *picture = _i < FLATS ? nth_flat(_i)
                         : _i == FLATS
                             ? as_grey(scene(90, 60, 1))
                             : two_colours(flat(60, 40, 200, 30, 30), flat(30, 40, 20, 40, 180));

    ck_assert_double_le(
        worst_difference(op("bhl_transfer source example", picture, picture), picture), 1);
}

START_TEST(a_grey_example_gives_a_clean_monochrome)
{
    VipsImage *grey = op("colourspace in space=b-w", scene(90, 60, 2));
    VipsImage *examples[] = {grey, as_grey(grey),
                             two_colours(flat(60, 40, 255, 255, 255), flat(30, 40, 0, 0, 0))};
    VipsImage *out = op(calls[_i % CALLS], scene(90, 60, 1), examples[_i / CALLS]);

    ck_assert_double_le(worst_difference(out, op("bandmean in", out)), 1);
    ck_assert_double_gt(deviation(out), 15);
}

START_TEST(two_colours_stay_apart_and_in_order)
{
    VipsImage *source = two_colours(flat(60, 40, 255, 255, 255), flat(6 + 24 * _i, 40, 0, 0, 0));
    VipsImage *lightness = lab_band(op("bhl_transfer source example", source, scene(90, 60, 2)), 0);

    ck_assert_double_gt(value_at(lightness, 59, 0, 0), value_at(lightness, 0, 0, 0) + 10);
}

START_TEST(a_nearly_white_example_does_not_erase)
{
    VipsImage *source = scene(90, 60, 1);
    VipsImage *page = op("replicate in across=10 down=10",
                         two_colours(flat(40, 40, 255, 255, 255), flat(30, 2, 0, 0, 0)));

    ck_assert_double_gt(deviation(lab_band(op("bhl_transfer source example", source, page), 0)),
                        0.5 * deviation(lab_band(source, 0)));
}

/* The example's widest spread runs from light grey to dark red, across the source's only one. */
START_TEST(tones_keep_their_order)
{
    VipsImage *ramp = op("replicate in across=1 down=40", op("identity"));
    VipsImage *red = op("linear in a=0.5,0.1,0.05 b=110,10,0 uchar=true", scene(50, 60, _i));
    VipsImage *example = two_colours(as_grey(scene(90, 60, _i + 1)), red);
    VipsImage *lightness =
        in_memory(lab_band(op("bhl_transfer source example intent=look", ramp, example), 0));
    float lightest = 0;

    for (int x = 0; x < 256; x++) {
        const float value = ((const float *)lightness->data)[x];
        ck_assert_msg(value > lightest - 2, "L falls from %g to %g at %d", lightest, value, x);
        lightest = MAX(lightest, value);
    }
}

START_TEST(noise_and_jpeg_blocks_in_a_flat_source_are_not_blown_up)
{
    VipsImage *specks = join(noise(96, 96, 1), join(noise(96, 96, 2), noise(96, 96, 3)));
    VipsImage *sky =
        op("copy in interpretation=srgb", op("linear in a=0.04 b=105,145,195 uchar=true", specks));
    VipsImage *source = _i < CALLS ? sky : load(save(sky, "sky.jpg[Q=70]"));
    VipsImage *out = op(calls[_i % CALLS], source, scene(90, 60, 2));

    ck_assert_double_le(spread(out), 2 * spread(source));
}

START_TEST(a_blinking_light_does_not_make_frames_flicker)
{
    VipsImage *dark = scene(160, 120, _i), *example = scene(90, 60, 9);
    VipsImage *lit = two_colours(dark, flat(5, 5, 255, 0, 0));
    VipsImage *look = op("bhl_fit source example", lit, example);

    ck_assert_double_le(mean_delta_e(op("bhl_apply in look", dark, look),
                                     op("bhl_transfer source example", dark, example)),
                        1.5);
}

void add_tests(TCase *tests)
{
    add_picture_fixture(tests);
    tcase_add_loop_test(tests, a_flat_example_tints_and_does_not_erase, 0, FLATS * CALLS);
    tcase_add_loop_test(tests, a_flat_source_gets_a_colour_of_the_example, 0, FLATS);
    tcase_add_loop_test(tests, a_degenerate_picture_is_its_own_example, 0, FLATS + 2);
    tcase_add_loop_test(tests, a_grey_example_gives_a_clean_monochrome, 0, 3 * CALLS);
    tcase_add_loop_test(tests, two_colours_stay_apart_and_in_order, 0, 3);
    tcase_add_test(tests, a_nearly_white_example_does_not_erase);
    tcase_add_loop_test(tests, tones_keep_their_order, 0, 4);
    tcase_add_loop_test(tests, noise_and_jpeg_blocks_in_a_flat_source_are_not_blown_up, 0,
                        2 * CALLS);
    tcase_add_loop_test(tests, a_blinking_light_does_not_make_frames_flicker, 0, 4);
}
