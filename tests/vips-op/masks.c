#include "tests/vips-op/pictures.h"

static VipsImage *white_box(int width, int height, VipsRect box)
{
    VipsImage *out = NULL;

    vips_embed(op("extract_band in band=0", flat(box.width, box.height, 255, 255, 255)), &out,
               box.left, box.top, width, height, NULL);
    return owned(out);
}

static VipsImage *tagged(VipsImage *image, int orientation)
{
    VipsImage *copy = op("copy in", image);

    vips_image_set_int(copy, VIPS_META_ORIENTATION, orientation);
    return copy;
}

/* Shows the mask as it was applied: white where black was inverted. */
static VipsImage *applied(VipsImage *black, VipsImage *mask)
{
    VipsImage *invert = cube_from_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n");

    return op("extract_band in band=1", op("bhl_apply in look mask", black, invert, mask));
}

START_TEST(a_mask_lies_on_the_picture_as_displayed)
{
    const int of_picture = _i % 8 + 1, of_mask = _i < 8 ? 1 : (3 * _i) % 8 + 1;
    const gboolean crossed = (of_picture > 4) != (of_mask > 4);
    VipsImage *mask = tagged(noise(crossed ? 40 : 60, crossed ? 60 : 40, 1), of_mask);
    VipsImage *out = applied(tagged(flat(60, 40, 0, 0, 0), of_picture), mask);

    ck_assert_int_eq(vips_image_get_orientation(out), of_picture);
    ck_assert(same_bytes(op("autorot in", out), op("autorot in", mask)));
}

START_TEST(the_masks_of_the_fit_lie_on_the_picture_as_displayed)
{
    VipsImage *stored = tagged(scene(60, 40, 1), _i), *other = scene(50, 50, 2);
    VipsImage *shown = op("autorot in", stored);
    VipsImage *mask = white_box(shown->Xsize, shown->Ysize, (VipsRect){0, 0, 15, 20});
    VipsImage *part = op("crop input left=0 top=0 width=15 height=20", shown);

    ck_assert_double_le(mean_difference(op("bhl_fit source example source_mask intent=holistic",
                                           stored, other, mask),
                                        op("bhl_fit source example intent=holistic", part, other)),
                        257);
    ck_assert_double_le(mean_difference(op("bhl_fit source example example_mask intent=holistic",
                                           other, stored, mask),
                                        op("bhl_fit source example intent=holistic", other, part)),
                        257);
}

/* The mask's sides, for a picture of 240 x 160. */
static const int mask_widths[] = {12, 24, 84, 180, 240, 300, 480, 1200};

START_TEST(scaling_does_not_shift_a_mask)
{
    const int width = mask_widths[_i], height = width * 2 / 3;
    VipsImage *mask =
        white_box(width, height, (VipsRect){width / 4, height / 4, width / 2, height / 2});
    VipsImage *out = applied(flat(240, 160, 0, 0, 0), mask);

    ck_assert_double_le(worst_difference(out, op("rot in angle=d180", out)), 24);
    ck_assert_double_eq_tol(average(out), 255 / 4.0, 0.5);
    ck_assert_double_eq(value_at(out, 120, 80, 0), 255);
}

START_TEST(a_mask_reaches_the_edges)
{
    const int sizes[][2] = {{7, 5}, {100, 67}, {241, 161}, {1000, 667}};
    VipsImage *mask = flat(sizes[_i][0], sizes[_i][1], 255, 255, 255);

    ck_assert_double_eq(average(applied(flat(240, 160, 0, 0, 0), mask)), 255);
}

START_TEST(a_mask_may_be_saved_in_any_way)
{
    VipsImage *mask = noise(60, 40, 1), *white = flat(60, 40, 255, 255, 255);
    VipsImage *forms[] = {op("colourspace in space=srgb", mask),
                          op("colourspace in space=grey16", mask), op("cast in format=float", mask),
                          join(white, mask), load(save(mask, "mask.png[interlace]"))};

    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        ck_assert_double_le(worst_difference(applied(flat(60, 40, 0, 0, 0), forms[i]), mask), 1);
}

START_TEST(one_mask_serves_every_page)
{
    VipsImage *pages = flat(60, 120, 0, 0, 0), *mask = noise(60, 40, 1);

    vips_image_set_int(pages, VIPS_META_PAGE_HEIGHT, 40);
    ck_assert(same_bytes(applied(pages, mask), op("replicate in across=1 down=3", mask)));
}

START_TEST(grey_weighs_in_the_fit)
{
    const char *call = "bhl_transfer source example example_mask intent=holistic";
    VipsImage *source = scene(60, 60, 1);
    VipsImage *example = op("join in1 in2 direction=horizontal",
                            op("linear in a=1 b=40,0,0 uchar=true", source), source);
    VipsImage *left = white_box(120, 60, (VipsRect){0, 0, 60, 60});
    const double all = average(op(call, source, example, flat(120, 60, 255, 255, 255)));
    const double some =
        average(op(call, source, example, op("linear in a=1 b=85 uchar=true", left)));
    const double none = average(op(call, source, example, left));

    ck_assert_double_eq_tol(some, (all + none) / 2, (none - all) / 5);
}

START_TEST(an_unfit_mask_is_refused)
{
    static const char *const names[] = {"mask", "source-mask", "example-mask"};
    g_autofree char *call = g_strconcat("bhl_transfer source example ", names[_i], NULL);
    VipsImage *picture = scene(60, 40, 1);

    assert_mentions(refusal(call, picture, picture, noise(40, 60, 1)), "aspect ratio");
    assert_mentions(refusal(call, picture, picture, noise(63, 40, 1)), names[_i]);
    assert_mentions(refusal(call, picture, picture, flat(60, 40, 0, 0, 0)), "empty");
}

START_TEST(a_rectangle_lies_on_the_picture_as_displayed)
{
    static const char *const spellings[] = {"6,10,15,20", "10%, 25%, 25%, 50%", "6px 25% 15 20"};
    VipsImage *black = _i > 4 ? flat(40, 60, 0, 0, 0) : flat(60, 40, 0, 0, 0);
    VipsImage *out = applied(tagged(black, _i), owned(vips_bhl_rectangle(spellings[_i % 3])));

    ck_assert(same_bytes(op("autorot in", out), white_box(60, 40, (VipsRect){6, 10, 15, 20})));
}

START_TEST(a_rectangle_serves_as_each_mask)
{
    static const char *const calls[][2] = {
        {"bhl_transfer source example mask", "bhl_transfer source example rect=6,10,15,20"},
        {"bhl_fit source example source-mask", "bhl_fit source example source-rect=6,10,15,20"},
        {"edm_transfer source example example-mask",
         "edm_transfer source example example-rect=6,10,15,20"},
    };
    VipsImage *source = scene(60, 40, 1), *example = scene(60, 40, 2);

    ck_assert(
        same_bytes(op(calls[_i][0], source, example, white_box(60, 40, (VipsRect){6, 10, 15, 20})),
                   op(calls[_i][1], source, example)));
}

START_TEST(a_faulty_rectangle_is_refused)
{
    static const char *const faults[][2] = {
        {"1,2,3", "left, top, width and height"},
        {"-1,2,3,4", "left, top, width and height"},
        {"0,5%,0,5%,1,1", "left, top"},
        {"1,2,0,4", "more than 0"},
        {"0.1,0.1,0.5,0.5", "add %"},
        {"20%,20%,90%,90%", "a width and a height"},
        {"10,10,55,20", "displayed at 60 x 40"},
        {"0,0,99999999999999,1", "whole numbers"},
    };
    g_autofree char *call = g_strconcat("bhl_fit source example source-rect=", faults[_i][0], NULL);
    VipsImage *picture = scene(60, 40, 1);

    ck_assert(vips_bhl_is_rectangle(faults[_i][0]));
    assert_mentions(refusal(call, picture, picture), faults[_i][1]);
}

START_TEST(a_file_is_no_rectangle)
{
    VipsImage *picture = scene(60, 40, 1);

    ck_assert(!vips_bhl_is_rectangle("1,2,3,4.png") && !vips_bhl_is_rectangle("2024.01"));
    assert_mentions(
        refusal("bhl_transfer source example mask rect=1,1,2,2", picture, picture, picture),
        "not both");
}

START_TEST(an_example_is_read_once_through_one_mask)
{
    VipsImage *source = scene(60, 40, 1), *example = scene(60, 400, 2);
    VipsImage *once = owned(vips_image_new_from_file(save(example, "example.png"), "access",
                                                     VIPS_ACCESS_SEQUENTIAL, NULL));
    const char *call = "bhl_fit source example example-rect=0,0,50%,50%";
    VipsImage *first = op(call, source, once);

    ck_assert(same_bytes(first, op(call, source, once)));
    example = in_memory(example);
    ck_assert(same_bytes(first, op(call, source, example)));
    ck_assert(
        !same_bytes(first, op("bhl_fit source example example-rect=0,0,50%,60%", source, example)));
}

void add_tests(TCase *tests)
{
    add_picture_fixture(tests);
    tcase_add_loop_test(tests, a_mask_lies_on_the_picture_as_displayed, 0, 16);
    tcase_add_loop_test(tests, the_masks_of_the_fit_lie_on_the_picture_as_displayed, 1, 9);
    tcase_add_loop_test(tests, scaling_does_not_shift_a_mask, 0, G_N_ELEMENTS(mask_widths));
    tcase_add_loop_test(tests, a_mask_reaches_the_edges, 0, 4);
    tcase_add_test(tests, a_mask_may_be_saved_in_any_way);
    tcase_add_test(tests, one_mask_serves_every_page);
    tcase_add_loop_test(tests, a_rectangle_lies_on_the_picture_as_displayed, 1, 9);
    tcase_add_loop_test(tests, a_rectangle_serves_as_each_mask, 0, 3);
    tcase_add_loop_test(tests, a_faulty_rectangle_is_refused, 0, 8);
    tcase_add_test(tests, a_file_is_no_rectangle);
    tcase_add_test(tests, an_example_is_read_once_through_one_mask);
    tcase_add_test(tests, grey_weighs_in_the_fit);
    tcase_add_loop_test(tests, an_unfit_mask_is_refused, 0, 3);
}
