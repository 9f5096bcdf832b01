/* Depths, kinds of picture, and limits. */
#include "tests/vips-op/pictures.h"

#include <math.h>

static const char *const spaces[] = {"rgb16", "scrgb", "lab", "lch", "xyz", "yxy", "hsv"};

START_TEST(a_picture_comes_back_as_it_came)
{
    g_autofree char *convert = g_strdup_printf("colourspace in space=%s", spaces[_i]);
    VipsImage *picture = scene(120, 90, 1), *in = op(convert, picture);
    VipsImage *out = op("bhl_apply in look", in, warm_look());

    ck_assert_int_eq(out->Type, in->Type);
    ck_assert_int_eq(out->BandFmt, in->BandFmt);
    ck_assert_int_eq(out->Coding, in->Coding);
    ck_assert_double_le(mean_delta_e(op("colourspace in space=srgb", out),
                                     op("bhl_apply in look", picture, warm_look())),
                        1);
}

START_TEST(floats_with_libvips_s_scale_keep_it)
{
    VipsImage *picture = scene(120, 90, 1);
    VipsImage *in = op(_i ? "cast in format=double" : "cast in format=float", picture);
    VipsImage *out = op("bhl_apply in look", in, warm_look());

    ck_assert_int_eq(out->BandFmt, in->BandFmt);
    ck_assert_double_le(worst_difference(out, op("bhl_apply in look", picture, warm_look())), 1);
}

START_TEST(a_grey_float_file_means_the_same_in_any_copy)
{
    VipsImage *light =
        op("extract_band in band=1", op("colourspace in space=scrgb", scene(60, 40, 1)));
    VipsImage *file = load(save(op("copy in interpretation=b-w", light), "grey.tif"));
    VipsImage *stated = op("copy in interpretation=b-w", light);
    VipsImage *expected =
        op("bhl_apply in look", op("copy in interpretation=scrgb", join(light, join(light, light))),
           warm_look());

    vips_image_set_int(stated, "bhl-white", 1);
    VipsImage *inputs[] = {file, in_memory(file), load(save(file, "grey.v")), stated};
    for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++)
        ck_assert(same_bytes(op("bhl_apply in look", inputs[i], warm_look()), expected));
}

START_TEST(a_16_bit_ramp_stays_smooth)
{
    VipsImage *ramp = op("identity ushort=true");
    VipsImage *in = op("copy in interpretation=rgb16", join(ramp, join(ramp, ramp)));
    VipsImage *out = in_memory(op("bhl_transfer source example", in, scene(100, 100, 2)));
    const guint16 *values = (const guint16 *)out->data;
    int moved = 0;

    ck_assert_int_eq(out->BandFmt, VIPS_FORMAT_USHORT);
    for (int i = 3; i < 3 * 65536; i++) {
        if (abs(values[i] - values[i - 3]) > 16)
            ck_abort_msg("a step of %d at %d", values[i] - values[i - 3], i / 3);
        moved += values[i] != values[i - 3];
    }
    ck_assert_int_gt(moved, 65536);
}

START_TEST(light_above_white_is_not_clipped)
{
    VipsImage *linear = op("colourspace in space=scrgb", scene(120, 90, 1));
    VipsImage *bright = op("linear in a=200 b=0", linear);
    VipsImage *out = op("bhl_apply in look", bright, warm_look());

    ck_assert_double_gt(average(out), average(bright) / 2);
    ck_assert_double_le(mean_difference(op("bhl_apply in look", bright, identity_look()), bright),
                        0.01);
    ck_assert_double_le(
        mean_difference(op("bhl_apply in look", op("linear in a=2 b=0", bright), warm_look()),
                        op("linear in a=2 b=0", out)),
        0.01);
}

START_TEST(radiance_is_read_as_linear_light)
{
    VipsImage *linear = op("colourspace in space=scrgb", scene(120, 90, 1));
    VipsImage *in = load(save(op("float2rad in", linear), "in.hdr"));
    VipsImage *out = load(save(op("bhl_apply in look", in, warm_look()), "out.hdr"));

    ck_assert_double_le(
        mean_difference(op("rad2float in", out), op("bhl_apply in look", linear, warm_look())),
        0.003);
}

static VipsImage *with_wild_row(VipsImage *clean)
{
    const float wild[] = {NAN, INFINITY, -INFINITY};
    VipsImage *image = in_memory(op("copy in", clean));

    for (int x = 0; x < image->Xsize; x++)
        ((float *)image->data)[3 * x + x % 3] = wild[x % G_N_ELEMENTS(wild)];
    return image;
}

START_TEST(pfm_is_read_as_linear_light)
{
    VipsImage *light = in_memory(op("colourspace in space=scrgb", scene(60, 1, 1)));
    g_autoptr(GString) file =
        g_string_new(G_BYTE_ORDER == G_BIG_ENDIAN ? "PF\n60 1\n1\n" : "PF\n60 1\n-1\n");

    g_string_append_len(file, (const char *)light->data, VIPS_IMAGE_SIZEOF_IMAGE(light));
    ck_assert(g_file_set_contents(scratch("light.pfm"), file->str, file->len, NULL));
    ck_assert(same_bytes(op("bhl_apply in look", load(scratch("light.pfm")), warm_look()),
                         op("bhl_apply in look", light, warm_look())));
}

START_TEST(nan_and_infinity_carry_no_weight_and_do_not_spread)
{
    const char *call =
        _i ? "bhl_transfer source example keep_grain=1" : "bhl_transfer source example";
    const char *below = "crop input left=0 top=3 width=120 height=87";
    VipsImage *source = op("colourspace in space=scrgb", scene(120, 90, 1));
    VipsImage *example = op("colourspace in space=scrgb", scene(120, 90, 2));
    VipsImage *alpha = op("embed in x=0 y=1 width=120 height=90",
                          op("extract_band in band=0", flat(120, 89, 1, 1, 1)));
    VipsImage *out = op(call, with_wild_row(source), with_wild_row(example));
    VipsImage *expected =
        op("extract_band in band=0 n=3", op(call, join(source, alpha), join(example, alpha)));

    ck_assert_double_le(mean_difference(op(below, out), op(below, expected)), 0.001);
    ck_assert(isfinite(average(op("crop input left=0 top=1 width=120 height=89", out))));
    ck_assert_double_nan(value_at(out, 0, 0, 0));
}

START_TEST(a_picture_of_nan_is_refused)
{
    VipsImage *image = in_memory(op("colourspace in space=scrgb", scene(4, 4, 1)));

    for (int i = 0; i < 3 * 16; i++)
        ((float *)image->data)[i] = NAN;
    assert_mentions(refusal("bhl_transfer source example", image, scene(9, 9, 1)),
                    "no finite pixel");
}

START_TEST(a_grey_source_gains_colour_at_its_own_depth)
{
    VipsImage *grey =
        op(_i ? "colourspace in space=grey16" : "colourspace in space=b-w", scene(120, 90, 1));
    VipsImage *example = op("bhl_apply in look", scene(90, 90, 2), warm_look());
    VipsImage *out = op("bhl_transfer source example", grey, example);

    ck_assert_int_eq(out->Type, _i ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB);
    ck_assert_int_eq(out->BandFmt, grey->BandFmt);
    ck_assert(
        same_bytes(out, op("bhl_transfer source example", join(grey, join(grey, grey)), example)));
    ck_assert_int_eq(op("bhl_apply in look", grey, identity_look())->Bands, 1);
}

/* libvips tags such a file, and three grey pictures that were joined, alike. */
START_TEST(a_grey_file_keeps_its_two_extra_channels)
{
    VipsImage *extras = join(noise(40, 30, 2), noise(40, 30, 3));
    VipsImage *in = load(save(join(noise(40, 30, 1), extras), "in.tif"));
    VipsImage *out = op("bhl_apply in look", in, warm_look());

    ck_assert_int_eq(in->Type, VIPS_INTERPRETATION_B_W);
    ck_assert_int_eq(out->Bands, 5);
    ck_assert(same_bytes(op("extract_band in band=3 n=2", out), extras));
}

START_TEST(a_palette_picture_is_not_held_to_its_palette)
{
    VipsImage *in = load(save(scene(120, 90, 1), "in.png[palette]"));
    VipsImage *out = op("bhl_apply in look", in, warm_look());

    ck_assert_double_le(mean_difference(load(save(out, "out.png")), out), 1.5);
}

START_TEST(transparent_pixels_carry_no_weight)
{
    VipsImage *alpha = op("embed in x=0 y=0 width=120 height=90", noise(60, 90, 1));
    VipsImage *picture = scene(120, 90, 1), *other = scene(100, 100, 2);
    VipsImage *a = join(picture, alpha);
    VipsImage *b = join(op("insert main sub x=60 y=0", picture, flat(60, 90, 0, 255, 0)), alpha);

    ck_assert(
        same_bytes(op("bhl_fit source example", a, other), op("bhl_fit source example", b, other)));
    ck_assert(
        same_bytes(op("bhl_fit source example", other, a), op("bhl_fit source example", other, b)));
}

START_TEST(one_visible_pixel_is_found_and_none_is_refused)
{
    VipsImage *picture = flat(900, 900, 40, 90, 160), *other = scene(50, 50, 2);
    VipsImage *dot = op("embed in x=417 y=533 width=900 height=900", noise(1, 1, 1));
    VipsImage *hidden = join(picture, op("black width=900 height=900"));

    ck_assert_double_le(mean_delta_e(op("bhl_transfer source example", other, join(picture, dot)),
                                     op("bhl_transfer source example", other, picture)),
                        1);
    assert_mentions(refusal("bhl_transfer source example", hidden, other),
                    "source: it is fully transparent");
    assert_mentions(refusal("bhl_transfer source example", other, hidden),
                    "example: it is fully transparent");
}

START_TEST(all_pages_get_one_mapping)
{
    VipsImage *pages =
        op("copy in", op("join in1 in2 direction=vertical", scene(80, 60, 1), scene(80, 60, 3)));
    VipsImage *example = scene(50, 50, 2),
              *expected = op("bhl_transfer source example", pages, example);
    VipsImage *paged = op("copy in", pages);

    vips_image_set_int(paged, VIPS_META_PAGE_HEIGHT, 60);
    save(paged, "pages.tif");
    VipsImage *out = op("bhl_transfer source example", load(scratch("pages.tif[n=-1]")), example);
    ck_assert_int_eq(vips_image_get_page_height(out), 60);
    ck_assert(same_bytes(out, expected));
}

START_TEST(grain_is_kept_page_by_page)
{
    VipsImage *steep = cube_from_text("LUT_1D_SIZE 4\n0 0 0\n0.1 0.1 0.1\n0.9 0.9 0.9\n1 1 1\n");
    VipsImage *page = scene(80, (int[]){3, 32, 66}[_i], 1);
    VipsImage *pages = op("copy in", op("replicate in across=1 down=3", page));

    vips_image_set_int(pages, VIPS_META_PAGE_HEIGHT, page->Ysize);
    ck_assert(same_bytes(
        op("bhl_apply in look keep_grain=1", pages, steep),
        op("replicate in across=1 down=3", op("bhl_apply in look keep_grain=1", page, steep))));
}

START_TEST(what_is_over_a_limit_is_refused_unread)
{
    VipsImage *small = scene(9, 9, 1), *huge = op("black width=200000 height=200000 bands=3");

    assert_mentions(refusal("bhl_transfer source example", huge, small), "limit of 20 gigapixels");
    assert_mentions(refusal("bhl_transfer source example", small, huge), "limit of 20 gigapixels");
    assert_mentions(
        refusal("bhl_apply in look", op("black width=9 height=9 bands=65"), warm_look()),
        "limit of 64");
    assert_mentions(refusal("bhl_apply in look", op("cast in format=int", small), warm_look()),
                    "cast");
}

void add_tests(TCase *tests)
{
    add_picture_fixture(tests);
    tcase_add_loop_test(tests, a_picture_comes_back_as_it_came, 0, G_N_ELEMENTS(spaces));
    tcase_add_loop_test(tests, floats_with_libvips_s_scale_keep_it, 0, 2);
    tcase_add_test(tests, a_grey_float_file_means_the_same_in_any_copy);
    tcase_add_test(tests, a_16_bit_ramp_stays_smooth);
    tcase_add_test(tests, light_above_white_is_not_clipped);
    tcase_add_test(tests, radiance_is_read_as_linear_light);
    tcase_add_test(tests, pfm_is_read_as_linear_light);
    tcase_add_loop_test(tests, nan_and_infinity_carry_no_weight_and_do_not_spread, 0, 2);
    tcase_add_test(tests, a_picture_of_nan_is_refused);
    tcase_add_loop_test(tests, a_grey_source_gains_colour_at_its_own_depth, 0, 2);
    tcase_add_test(tests, a_grey_file_keeps_its_two_extra_channels);
    tcase_add_test(tests, a_palette_picture_is_not_held_to_its_palette);
    tcase_add_test(tests, transparent_pixels_carry_no_weight);
    tcase_add_test(tests, one_visible_pixel_is_found_and_none_is_refused);
    tcase_add_test(tests, all_pages_get_one_mapping);
    tcase_add_loop_test(tests, grain_is_kept_page_by_page, 0, 3);
    tcase_add_test(tests, what_is_over_a_limit_is_refused_unread);
}
