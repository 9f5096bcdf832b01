/* Fitting once and applying anywhere. */
#include "tests/vips-op/pictures.h"

START_TEST(fit_and_apply_equal_transfer)
{
    static const char *const options[] = {"strength=1", "strength=0.4", "keep_lightness=1",
                                          "intent=holistic"};
    g_autofree char *fit = g_strconcat("bhl_fit source example ", options[_i % 4], NULL);
    g_autofree char *transfer = g_strconcat("bhl_transfer source example ", options[_i % 4], NULL);
    const int depth = _i % 3 == 2 ? 16 : 8;
    VipsImage *source =
        _i % 3 ? to_profile(scene(120, 90, _i), "adobe", depth) : scene(120, 90, _i);
    VipsImage *example = scene(70, 70, 20), *look = op(fit, source, example);
    VipsImage *looks[] = {look, load(save(look, "look.cube")), load(save(look, "look.png"))};
    VipsImage *expected = op(transfer, source, example);

    for (gsize i = 0; i < G_N_ELEMENTS(looks); i++)
        ck_assert_double_le(worst_difference(op("bhl_apply in look", source, looks[i]), expected),
                            depth == 8 ? 1 : 257);
}

START_TEST(strength_is_a_share_of_the_change)
{
    VipsImage *picture = scene(120, 90, 1), *full = op("bhl_apply in look", picture, warm_look());

    ck_assert_double_le(
        worst_difference(op("bhl_apply in look strength=0.5", picture, warm_look()),
                         op("linear in a=0.5 b=0", op("add left right", picture, full))),
        1);
}

START_TEST(examples_blend_by_their_weights)
{
    VipsImage *source = scene(90, 60, 1), *other = scene(90, 60, 2);
    VipsImage *dark = op("linear in a=0.6 b=0 uchar=true", other),
              *light = op("linear in a=0.6 b=90 uchar=true", other);
    double last = 0;

    for (int share = 0; share <= 4; share++) {
        g_autofree char *call =
            g_strdup_printf("bhl_transfer source example example3 intent=look weight=%d weight3=%d",
                            4 - share, share);
        VipsImage *out = op(call, source, dark, light);
        ck_assert_double_gt(average(out), last + 5);
        last = average(out);
        if (share % 4 == 0)
            ck_assert(same_bytes(
                out, op("bhl_transfer source example intent=look", source, share ? light : dark)));
    }
    assert_mentions(refusal("bhl_fit source example weight=0", source, dark), "weight of 0");
    assert_mentions(refusal("bhl_fit source example weight2=1", source, dark), "without example2");
}

START_TEST(keep_grain_holds_noise_down_and_keeps_edges)
{
    VipsImage *steep = cube_from_text("LUT_1D_SIZE 4\n0 0 0\n0.1 0.1 0.1\n0.9 0.9 0.9\n1 1 1\n");
    VipsImage *grainy = op("linear in a=0.04 b=122 uchar=true", noise(300, 80, 1));
    VipsImage *edge =
        op("insert main sub x=0 y=0", flat(300, 80, 160, 150, 155), flat(150, 80, 100, 90, 95));

    ck_assert_double_gt(deviation(op("bhl_apply in look", grainy, steep)), 2 * deviation(grainy));
    ck_assert_double_lt(deviation(op("bhl_apply in look keep_grain=1", grainy, steep)),
                        1.3 * deviation(grainy));
    ck_assert(same_bytes(op("bhl_apply in look keep_grain=1", edge, steep),
                         op("bhl_apply in look", edge, steep)));
}

/* All of these swap red and blue. */
static const char *const dialects[] = {
    "LUT_3D_SIZE 2\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1",
    "\xef\xbb\xbf# made by hand\r\nTITLE \"Caf\xe9 #2\"\r\n\r\nLUT_3D_SIZE\t2 # two\r\n"
    "DOMAIN_MIN 0 0 0\r\nDOMAIN_MAX 1 1 1\r\n 0.0 0e0 -0\r\n0\t0\t+1.\r\n.0 1 0\r\n# half\r\n"
    "0 1 1 \r\n1,0 0,0 0,0\r\n1, 0, 1\r\n1 1 0\r\n1 1 1\r\n\r\n",
    "lut_3d_size 2\r0 0 0\r0 0 1\r0 1 0\r0 1 1\r1 0 0\r1 0 1\r1 1 0\r1 1 1\r",
    "LUT_3D_SIZE 2\nDOMAIN_MIN -1 0 0\nDOMAIN_MAX 1 2 4\n"
    "0 0 -1\n0 0 1\n0 2 -1\n0 2 1\n4 0 -1\n4 0 1\n4 2 -1\n4 2 1\n",
    "LUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 2\n0 0 0\n0 0 2\n0 2 0\n0 2 2\n2 0 0\n2 0 2\n2 2 0\n2 2 "
    "2\n",
    "LUT_1D_SIZE 3\nLUT_1D_INPUT_RANGE 0 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n0 0 0\n4 4 4\n8 "
    "8 8\n"
    "0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n",
    "LUT_3D_SIZE 2\nLUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n"
    "0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n",
};

START_TEST(every_dialect_reads_alike_and_survives_saving)
{
    VipsImage *picture = scene(60, 40, 1), *look = cube_from_text(dialects[_i]);
    VipsImage *swapped =
        join(op("extract_band in band=2", picture),
             join(op("extract_band in band=1", picture), op("extract_band in band=0", picture)));

    ck_assert(same_bytes(op("bhl_apply in look", picture, look), swapped));
    ck_assert(
        same_bytes(op("bhl_apply in look", picture, load(save(look, "AGAIN.CUBE"))), swapped));
}

START_TEST(curves_act_on_each_channel)
{
    VipsImage *look = cube_from_text("LUT_1D_SIZE 3\n0 1 0\n0.2 0.5 0.5\n1 0 1\n");
    VipsImage *out = op("bhl_apply in look", flat(1, 1, 50, 55, 60), look);

    ck_assert_double_eq(value_at(out, 0, 0, 0), 20);
    ck_assert_double_eq(value_at(out, 0, 0, 1), 200);
    ck_assert_double_eq(value_at(out, 0, 0, 2), 60);
}

START_TEST(video_range_has_black_at_16_and_white_at_235)
{
    VipsImage *in = cube_from_text("LUT_IN_VIDEO_RANGE\nLUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
    VipsImage *out = cube_from_text("LUT_OUT_VIDEO_RANGE\nLUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
    VipsImage *full = flat(1, 1, 0, 255, 0), *video = flat(1, 1, 16, 235, 16);

    ck_assert_double_le(worst_difference(op("bhl_apply in look", full, in), video), 1);
    ck_assert(same_bytes(op("bhl_apply in look", video, out), full));
}

START_TEST(a_hald_image_may_be_saved_in_any_way)
{
    VipsImage *picture = scene(60, 40, 1),
              *hald = op("bhl_fit source example", picture, scene(40, 40, 2));
    VipsImage *expected = op("bhl_apply in look", picture, hald);
    VipsImage *bytes = op("colourspace in space=srgb", hald);
    VipsImage *forms[] = {load(save(hald, "hald.tif")), bytes, op("bandjoin_const in c=255", bytes),
                          op("linear in a=1 b=0", hald), op("linear in a=1 b=0", bytes)};

    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        ck_assert_double_le(worst_difference(op("bhl_apply in look", picture, forms[i]), expected),
                            1);
    assert_mentions(refusal("bhl_apply in look", picture, picture), "60 x 40 pixels is not a look");
}

START_TEST(entries_beyond_black_and_white_are_clipped_only_after_mixing)
{
    VipsImage *contrast = cube_from_text("LUT_3D_SIZE 2\n-.5 -.5 -.5\n1.5 -.5 -.5\n-.5 1.5 -.5\n"
                                         "1.5 1.5 -.5\n-.5 -.5 1.5\n1.5 -.5 1.5\n-.5 1.5 1.5\n"
                                         "1.5 1.5 1.5\n");
    VipsImage *picture = scene(60, 40, 1);

    ck_assert_double_le(worst_difference(op("bhl_apply in look", picture, contrast),
                                         op("linear in a=2 b=-127 uchar=true", picture)),
                        1);
}

typedef void Entry(const double in[3], double out[3]);

static VipsImage *table_image(int level, gboolean tiled, Entry *entry)
{
    const int size = level * level, side = size * level;
    g_autofree guint8 *pixels = g_malloc_n(side * side, 3);

    for (int i = 0; i < side * side; i++) {
        const int x = i % side, y = i / side, green = tiled ? y % size : i / size % size;
        const int blue = tiled ? y / size * level + x / size : i / size / size;
        const double last = size - 1;
        double out[3];
        entry((double[]){i % size / last, green / last, blue / last}, out);
        for (int k = 0; k < 3; k++)
            pixels[3 * i + k] = (guint8)(255 * out[k] + 0.5);
    }
    return owned(vips_image_new_from_memory_copy(pixels, (gsize)3 * side * side, side, side, 3,
                                                 VIPS_FORMAT_UCHAR));
}

static void unchanged(const double in[3], double out[3])
{
    memcpy(out, in, 3 * sizeof(double));
}

static void monochrome(const double in[3], double out[3])
{
    out[0] = out[1] = out[2] = 0.3 * in[0] + 0.6 * in[1] + 0.1 * in[2];
}

static void blue_filter(const double in[3], double out[3])
{
    out[0] = out[1] = out[2] = in[2];
}

static void threshold(const double in[3], double out[3])
{
    for (int k = 0; k < 3; k++)
        out[k] = in[k] > 0.5;
}

START_TEST(other_images_of_a_hald_image_s_size_are_refused)
{
    Entry *const entries[] = {unchanged, monochrome, blue_filter, threshold};
    const int level = _i ? 8 : 4, side = level * level * level;
    VipsImage *picture = scene(60, 40, 1);

    for (gsize i = 0; i < G_N_ELEMENTS(entries); i++) {
        op("bhl_apply in look", picture, table_image(level, FALSE, entries[i]));
        assert_mentions(refusal("bhl_apply in look", picture, table_image(level, TRUE, entries[i])),
                        i < 2 ? "square tiles" : "not a Hald image");
    }
    assert_mentions(refusal("bhl_apply in look", picture, scene(side, side, 2)), "is a picture");
}

static void negative(const double in[3], double out[3])
{
    for (int k = 0; k < 3; k++)
        out[k] = 1 - in[k];
}

START_TEST(a_look_as_the_example_is_applied)
{
    Entry *const entries[] = {unchanged, monochrome, negative, threshold};
    const int level = (int[]){3, 4, 8}[_i];
    VipsImage *picture = scene(60, 40, 1);
    VipsImage *looks[G_N_ELEMENTS(entries) + 3];
    gsize count = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(entries); i++)
        looks[count++] = table_image(level, FALSE, entries[i]);
    looks[count++] = op("extract_band in band=0", looks[1]);
    looks[count++] = load(save(looks[2], "hald.jpg[Q=90]"));
    looks[count++] = warm_look();
    for (gsize i = 0; i < count; i++) {
        VipsImage *wanted = op("bhl_apply in look", picture, looks[i]);
        VipsImage *fitted = op("bhl_fit source example", picture, looks[i]);
        ck_assert_msg(vips_bhl_is_look(looks[i]), "look %zu", i);
        ck_assert(same_bytes(wanted, op("bhl_transfer source example", picture, looks[i])));
        ck_assert(same_bytes(wanted, op("bhl_apply in look", picture, fitted)));
    }
    assert_mentions(refusal("bhl_transfer source example keep-skin=1", picture, looks[0]),
                    "applied as it is");
    assert_mentions(refusal("bhl_apply in look match-to", picture, looks[0], looks[1]),
                    "name a photograph");
}

START_TEST(a_picture_of_a_table_s_size_is_fitted_to)
{
    const int sizes[][2] = {{8, 8}, {27, 27}, {64, 64}, {512, 512}, {256, 16}, {32, 1024}};
    const int width = sizes[_i][0], height = sizes[_i][1];
    VipsImage *places = NULL;

    vips_xyz(&places, width, height, NULL);
    owned(places);
    VipsImage *pictures[] = {
        scene(width, height, 2),
        flat(width, height, 255, 255, 255),
        noise(width, height, 3),
        op("scale in", op("extract_band in band=0", places)),
        op("scale in", op("extract_band in band=1", places)),
    };
    for (gsize i = 0; i < G_N_ELEMENTS(pictures); i++) {
        ck_assert_msg(!vips_bhl_is_look(pictures[i]), "picture %zu", i);
        op("bhl_fit source example intent=holistic keep-skin=1", scene(30, 20, 1), pictures[i]);
    }
}

START_TEST(a_table_in_slices_is_never_taken_for_a_photograph)
{
    VipsImage *picture = scene(60, 40, 1);
    VipsImage *tiles = table_image(4, TRUE, _i ? negative : monochrome);
    VipsImage *row = op("grid in tile-height=16 across=4 down=1", tiles);
    VipsImage *rows[16], *column = NULL;

    for (int i = 0; i < 16; i++)
        rows[i] = owned(vips_crop(row, &column, 16 * i, 0, 16, 16, NULL) ? NULL : column);
    vips_arrayjoin(rows, &column, 16, "across", 1, NULL);
    VipsImage *tables[] = {tiles, row, owned(column), op("flip in direction=vertical", row)};
    for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
        assert_mentions(refusal("bhl_transfer source example", picture, tables[i]), "a strip");
        assert_mentions(refusal("bhl_apply in look", picture, tables[i]), "a strip");
    }
}

void add_tests(TCase *tests)
{
    add_picture_fixture(tests);
    tcase_add_loop_test(tests, fit_and_apply_equal_transfer, 0, 6);
    tcase_add_test(tests, strength_is_a_share_of_the_change);
    tcase_add_test(tests, examples_blend_by_their_weights);
    tcase_add_test(tests, keep_grain_holds_noise_down_and_keeps_edges);
    tcase_add_loop_test(tests, every_dialect_reads_alike_and_survives_saving, 0,
                        G_N_ELEMENTS(dialects));
    tcase_add_loop_test(tests, a_look_as_the_example_is_applied, 0, 3);
    tcase_add_loop_test(tests, a_picture_of_a_table_s_size_is_fitted_to, 0, 6);
    tcase_add_loop_test(tests, a_table_in_slices_is_never_taken_for_a_photograph, 0, 2);
    tcase_add_test(tests, curves_act_on_each_channel);
    tcase_add_test(tests, video_range_has_black_at_16_and_white_at_235);
    tcase_add_test(tests, a_hald_image_may_be_saved_in_any_way);
    tcase_add_test(tests, entries_beyond_black_and_white_are_clipped_only_after_mixing);
    tcase_add_loop_test(tests, other_images_of_a_hald_image_s_size_are_refused, 0, 2);
}
