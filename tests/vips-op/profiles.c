/* Colour management. */
#include "tests/vips-op/pictures.h"

#include <lcms2.h>
#include <math.h>

static const struct {
    const char *name;
    int depth;
} spaces[] = {{"prophoto", 16}, {"adobe", 8}, {"adobe", 16}, {"p3", 8}, {"linear", 16}};

START_TEST(a_source_gives_the_same_colours_in_any_space)
{
    VipsImage *source = scene(160, 120, 1), *example = scene(100, 100, 2);
    VipsImage *converted = to_profile(source, spaces[_i].name, spaces[_i].depth);
    VipsImage *out = op("bhl_transfer source example", converted, example);
    VipsImage *expected = op("bhl_transfer source example", source, example);

    ck_assert_double_gt(mean_delta_e(expected, source), 5);
    ck_assert_double_le(mean_delta_e(out, expected), 1);
    ck_assert_int_eq(out->BandFmt, converted->BandFmt);
    ck_assert(same_blob(out, converted, VIPS_META_ICC_NAME));
}

START_TEST(an_example_gives_the_same_colours_in_any_space)
{
    VipsImage *source = scene(160, 120, 1), *example = scene(100, 100, 2);
    VipsImage *out = op("bhl_transfer source example", source,
                        to_profile(example, spaces[_i].name, spaces[_i].depth));

    ck_assert_double_le(mean_delta_e(out, op("bhl_transfer source example", source, example)), 1);
    ck_assert(!vips_image_get_typeof(out, VIPS_META_ICC_NAME));
}

START_TEST(a_hald_png_keeps_a_profile_that_libpng_would_drop)
{
    VipsImage *wide = op("copy in", to_profile(scene(90, 60, 1), "prophoto", 16));
    const void *profile = NULL;
    size_t size = 0;

    ck_assert_int_eq(vips_image_get_blob(wide, VIPS_META_ICC_NAME, &profile, &size), 0);
    g_autofree guint8 *changed = g_memdup2(profile, size);
    changed[79] -= 2; /* the last digit of the header's white */
    vips_image_set_blob_copy(wide, VIPS_META_ICC_NAME, changed, size);
    VipsImage *look = op("bhl_fit source example", wide, scene(90, 60, 2));
    ck_assert(same_blob(load(save(look, "look.png")), look, VIPS_META_ICC_NAME));
}

START_TEST(a_look_is_right_in_another_space)
{
    VipsImage *picture = scene(160, 120, 1);
    VipsImage *converted = to_profile(picture, spaces[_i].name, spaces[_i].depth);
    VipsImage *fitted = op("bhl_fit source example", converted, scene(100, 100, 2));
    VipsImage *looks[] = {warm_look(), load(save(fitted, "look.cube")),
                          load(save(fitted, "look.png"))};

    for (gsize i = 0; i < G_N_ELEMENTS(looks); i++)
        ck_assert_double_le(mean_delta_e(op("bhl_apply in look", converted, looks[i]),
                                         op("bhl_apply in look", picture, looks[i])),
                            0.6);
}

/* The scene's own numbers, read as ProPhoto, lie far outside sRGB. */
static VipsImage *wide_scene(guint32 seed)
{
    VipsImage *picture = to_profile(scene(120, 90, seed), "prophoto", 16);

    return op("cast in format=ushort", op("linear in a=1,1,1 b=-14000,9000,-6000", picture));
}

START_TEST(wide_colours_are_not_squeezed_through_srgb)
{
    VipsImage *wide = wide_scene(1);

    ck_assert_double_gt(mean_delta_e(op("icc_transform in output_profile=srgb", wide), wide), 4);
    ck_assert_double_le(mean_delta_e(op("bhl_transfer source example", wide, wide), wide), 0.3);
    ck_assert_double_le(mean_delta_e(op("bhl_apply in look", wide, identity_look()), wide), 0.1);
}

START_TEST(look_profile_serves_only_a_look_that_names_no_space)
{
    VipsImage *picture = scene(80, 60, 1), *p3 = to_profile(picture, "p3", 8);
    VipsImage *bare = op("copy in", p3);
    VipsImage *fitted =
        load(save(op("bhl_fit source example", picture, scene(50, 50, 2)), "a.cube"));

    vips_image_remove(bare, VIPS_META_ICC_NAME);
    ck_assert(same_bytes(op("bhl_apply in look look_profile=p3", p3, warm_look()),
                         op("bhl_apply in look", bare, warm_look())));
    ck_assert(same_bytes(op("bhl_apply in look look_profile=p3", picture, fitted),
                         op("bhl_apply in look", picture, fitted)));
    assert_mentions(refusal("bhl_apply in look look_profile=cmyk", picture, warm_look()), "RGB");
}

START_TEST(cmyk_goes_through_its_profile)
{
    VipsImage *cmyk = to_profile(scene(120, 90, 1), "cmyk", _i ? 16 : 8);
    VipsImage *seen = op("icc_transform in output_profile=srgb intent=relative "
                         "black_point_compensation=true",
                         cmyk);
    VipsImage *out = op("bhl_apply in look", cmyk, warm_look());
    VipsImage *bare = op("copy in", cmyk), *source = scene(90, 90, 2);

    ck_assert_int_eq(out->Type, VIPS_INTERPRETATION_CMYK);
    ck_assert_int_eq(out->BandFmt, cmyk->BandFmt);
    ck_assert(same_blob(out, cmyk, VIPS_META_ICC_NAME));
    ck_assert_double_le(
        mean_delta_e(out, to_profile(op("bhl_apply in look", seen, warm_look()), "cmyk", 16)), 1);
    ck_assert_double_le(mean_delta_e(op("bhl_transfer source example", source, cmyk),
                                     op("bhl_transfer source example", source, seen)),
                        1);
    vips_image_remove(bare, VIPS_META_ICC_NAME);
    ck_assert(same_bytes(op("bhl_apply in look", bare, warm_look()), out));
}

/* The least keep-grain changes no colour, but makes Little-CMS run on every pixel. */
START_TEST(the_ink_tables_follow_the_direct_route_into_the_shadows)
{
    VipsImage *rgb = scene(120, 90, 1);
    VipsImage *dark = op("linear in a=0.25 b=0 uchar=true", rgb);
    VipsImage *cmyk = to_profile(_i / 2 ? dark : rgb, "cmyk", _i % 2 ? 16 : 8);
    VipsImage *look = op("bhl_fit source example intent=holistic", cmyk, scene(90, 90, 2));
    VipsImage *direct = op("bhl_apply in look keep_grain=0.000001", cmyk, look);
    const double error = mean_delta_e(op("bhl_apply in look", cmyk, look), direct);

    ck_assert_double_gt(mean_delta_e(cmyk, direct), 3);
    ck_assert_double_gt(error, 0);
    ck_assert_double_le(error, 0.3);
}

static VipsImage *as_cmyk(const char *call, VipsImage *values)
{
    return op("copy in interpretation=cmyk", op(call, values));
}

START_TEST(text_stays_black_only_with_its_smoothed_edges)
{
    /* Strokes that lie across, and then upright, with every tint at their edges. */
    VipsImage *tints = op("extract_area input left=4 top=0 width=252 height=1", op("identity"));
    VipsImage *solid = op("linear in a=0 b=255 uchar=true", tints);
    VipsImage *paper = op("linear in a=0 b=0 uchar=true", tints);
    VipsImage *stroke = op("join in1 in2 direction=vertical",
                           op("join in1 in2 direction=vertical", paper, tints), solid);
    VipsImage *page = op("replicate in across=1 down=20", stroke);
    VipsImage *cmyk =
        as_cmyk("linear in a=0,0,0,1 b=0 uchar=true", _i ? op("rot in angle=d90", page) : page);
    VipsImage *out = op("bhl_apply in look", cmyk, warm_look());
    VipsImage *inked =
        op("relational_const in relational=more c=0", op("extract_band in band=3", cmyk));
    VipsImage *not_solid =
        op("relational_const in relational=noteq c=255", op("extract_band in band=3", cmyk));

    ck_assert_double_eq(
        average(op("multiply left right", op("extract_band in band=0 n=3", out), inked)), 0);
    ck_assert_double_eq(average(op("relational left right relational=less",
                                   op("boolean left right boolean=or",
                                      op("extract_band in band=3", out), not_solid),
                                   inked)),
                        0);
    ck_assert_double_le(worst_difference(op("bhl_apply in look", cmyk, identity_look()), cmyk), 1);
}

START_TEST(a_grey_photograph_in_cmyk_is_toned_without_patches)
{
    VipsImage *grey =
        op("colourspace in space=srgb", op("colourspace in space=b-w", scene(120, 90, 1)));
    VipsImage *cmyk = to_profile(grey, "cmyk", 8);

    ck_assert_double_le(
        mean_delta_e(op("bhl_apply in look", cmyk, warm_look()),
                     op("bhl_apply in look keep_grain=0.000001", cmyk, warm_look())),
        0.3);
}

START_TEST(among_colours_only_solid_black_is_spared)
{
    /* Every other pixel has a trace of cyan. */
    VipsImage *odd = op("boolean_const in boolean=and c=1", op("identity"));
    VipsImage *tint = as_cmyk("linear in a=1,0,0,0 b=0,0,0,128 uchar=true", odd);
    VipsImage *solid = as_cmyk("linear in a=1,0,0,0 b=0,0,0,255 uchar=true", odd);
    VipsImage *toned = op("bhl_apply in look", tint, warm_look());

    ck_assert_double_gt(value_at(toned, 100, 0, 2), 5);
    for (int band = 0; band < 4; band++) {
        ck_assert_double_le(fabs(value_at(toned, 100, 0, band) - value_at(toned, 101, 0, band)), 3);
        ck_assert_double_eq(value_at(op("bhl_apply in look", solid, warm_look()), 100, 0, band),
                            band == 3 ? 255 : 0);
    }
}

START_TEST(lab_files_have_the_white_of_profiles)
{
    VipsImage *picture = scene(120, 90, 1);
    VipsImage *lab =
        op(_i ? "Lab2LabQ in" : "Lab2LabS in", op("icc_import in input_profile=srgb", picture));
    VipsImage *out = op("bhl_apply in look", lab, warm_look());

    ck_assert_int_eq(out->Type, lab->Type);
    ck_assert_int_eq(out->Coding, lab->Coding);
    ck_assert_double_le(mean_delta_e(out, op("bhl_apply in look", picture, warm_look())),
                        _i ? 0.8 : 0.5);
    ck_assert_double_le(mean_delta_e(op("bhl_apply in look", lab, identity_look()), lab), 0.02);
}

START_TEST(a_grey_profile_is_honoured)
{
    VipsImage *grey =
        op("colourspace in space=srgb", op("colourspace in space=b-w", scene(120, 90, 1)));
    /* In grey, any two scenes are one wave, and would match at many offsets. */
    VipsImage *source = op("replicate in across=6 down=6", scene(15, 15, 2));
    VipsImage *tagged = to_profile(grey, "grey", _i ? 16 : 8);
    VipsImage *out = op("bhl_apply in look", tagged, warm_look());

    ck_assert_int_eq(out->Bands, 3);
    ck_assert(!vips_image_get_typeof(out, VIPS_META_ICC_NAME));
    ck_assert_double_le(mean_delta_e(out, op("bhl_apply in look", grey, warm_look())), 0.5);
    ck_assert_double_le(mean_delta_e(op("bhl_transfer source example", source, tagged),
                                     op("bhl_transfer source example", source, grey)),
                        1);
}

/* Floats whose values are encoded as their ProPhoto profile says, as some raw converters save. */
START_TEST(a_float_file_follows_its_profile_even_when_derived)
{
    VipsImage *deep = to_profile(scene(120, 90, 1), "prophoto", 16);
    VipsImage *scaled =
        op("copy in interpretation=multiband", op("linear in a=0.0000152590219 b=0", deep));
    VipsImage *file = load(save(op("copy in interpretation=scrgb", scaled), "float.tif"));
    VipsImage *inputs[] = {file, in_memory(file), load(save(file, "copy.v")),
                           op("flip in direction=vertical", op("flip in direction=vertical", file)),
                           op("bhl_apply in look", file, identity_look())};
    VipsImage *expected = op("bhl_apply in look", deep, warm_look());

    for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++)
        ck_assert_double_le(mean_difference(op("linear in a=65535 b=0",
                                               op("bhl_apply in look", inputs[i], warm_look())),
                                            expected),
                            40);
}

START_TEST(computed_linear_light_ignores_the_curve_of_its_old_profile)
{
    VipsImage *picture =
        load(save(to_profile(scene(120, 90, 1), "srgb", 8), _i ? "in.tif" : "in.png"));
    VipsImage *linear = op("copy in", op("colourspace in space=scrgb", picture));

    /* Without the field, this one has the very header of a float TIFF. */
    if (_i)
        vips_image_set_int(linear, "bhl-linear", 1);
    VipsImage *inputs[] = {linear, in_memory(linear), load(save(linear, "linear.v"))};

    for (gsize i = 0; i < G_N_ELEMENTS(inputs); i++)
        ck_assert_double_le(worst_difference(op("colourspace in space=srgb",
                                                op("bhl_apply in look", inputs[i], warm_look())),
                                             op("bhl_apply in look", picture, warm_look())),
                            1);
}

static void write_table(cmsHPROFILE profile, cmsTagSignature tag, cmsHPROFILE from, cmsHPROFILE to)
{
    cmsHTRANSFORM transform = cmsCreateTransform(
        from, cmsFormatterForColorspaceOfProfile(from, 2, FALSE), to,
        cmsFormatterForColorspaceOfProfile(to, 2, FALSE), INTENT_RELATIVE_COLORIMETRIC, 0);
    cmsHPROFILE link = cmsTransform2DeviceLink(transform, 4.3, cmsFLAGS_FORCE_CLUT);

    ck_assert(cmsWriteTag(profile, tag, cmsReadTag(link, cmsSigAToB0Tag)));
    cmsCloseProfile(link);
    cmsDeleteTransform(transform);
}

/* sRGB in its tables and with red and green swapped in its matrix, as monitor profiles can be. */
static const char *save_two_faced_profile(void)
{
    cmsHPROFILE srgb = cmsCreate_sRGBProfile(), lab = cmsCreateLab4Profile(NULL);
    cmsHPROFILE profile = cmsCreate_sRGBProfile();
    const char *path = scratch("monitor.icc");

    cmsSetPCS(profile, cmsSigLabData);
    write_table(profile, cmsSigAToB0Tag, srgb, lab);
    write_table(profile, cmsSigBToA0Tag, lab, srgb);
    cmsWriteTag(profile, cmsSigRedColorantTag, cmsReadTag(srgb, cmsSigGreenColorantTag));
    cmsWriteTag(profile, cmsSigGreenColorantTag, cmsReadTag(srgb, cmsSigRedColorantTag));
    ck_assert(cmsSaveProfileToFile(profile, path));
    cmsCloseProfile(profile);
    cmsCloseProfile(lab);
    cmsCloseProfile(srgb);
    return path;
}

START_TEST(a_profile_s_tables_outrank_its_matrix)
{
    VipsImage *picture = scene(120, 90, 1);
    VipsImage *tagged = to_profile(picture, save_two_faced_profile(), _i ? 16 : 8);

    ck_assert_double_le(mean_delta_e(op("bhl_apply in look", tagged, warm_look()),
                                     op("bhl_apply in look", picture, warm_look())),
                        0.6);
}

START_TEST(a_damaged_profile_is_named)
{
    VipsImage *picture = scene(20, 20, 1);

    vips_image_set_blob_copy(picture, VIPS_META_ICC_NAME, "not a profile", 13);
    assert_mentions(refusal("bhl_transfer source example", picture, scene(20, 20, 2)),
                    "source: its ICC profile is damaged");
    assert_mentions(refusal("bhl_transfer source example", scene(20, 20, 2), picture),
                    "example: its ICC profile is damaged");
}

void add_tests(TCase *tests)
{
    add_picture_fixture(tests);
    tcase_add_loop_test(tests, a_source_gives_the_same_colours_in_any_space, 0,
                        G_N_ELEMENTS(spaces));
    tcase_add_loop_test(tests, an_example_gives_the_same_colours_in_any_space, 0,
                        G_N_ELEMENTS(spaces));
    tcase_add_test(tests, a_hald_png_keeps_a_profile_that_libpng_would_drop);
    tcase_add_loop_test(tests, a_look_is_right_in_another_space, 0, G_N_ELEMENTS(spaces));
    tcase_add_test(tests, wide_colours_are_not_squeezed_through_srgb);
    tcase_add_test(tests, look_profile_serves_only_a_look_that_names_no_space);
    tcase_add_loop_test(tests, cmyk_goes_through_its_profile, 0, 2);
    tcase_add_loop_test(tests, the_ink_tables_follow_the_direct_route_into_the_shadows, 0, 4);
    tcase_add_loop_test(tests, text_stays_black_only_with_its_smoothed_edges, 0, 2);
    tcase_add_test(tests, a_grey_photograph_in_cmyk_is_toned_without_patches);
    tcase_add_test(tests, among_colours_only_solid_black_is_spared);
    tcase_add_loop_test(tests, lab_files_have_the_white_of_profiles, 0, 2);
    tcase_add_loop_test(tests, a_grey_profile_is_honoured, 0, 2);
    tcase_add_test(tests, a_float_file_follows_its_profile_even_when_derived);
    tcase_add_loop_test(tests, computed_linear_light_ignores_the_curve_of_its_old_profile, 0, 2);
    tcase_add_loop_test(tests, a_profile_s_tables_outrank_its_matrix, 0, 2);
    tcase_add_test(tests, a_damaged_profile_is_named);
}
