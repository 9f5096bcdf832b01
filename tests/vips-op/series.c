/* Several frames at once: pooling, verdicts, evening and trims. */
#include "tests/vips-op/pictures.h"

#include <math.h>

static VipsImage *drifted(VipsImage *image, double red, double green, double blue)
{
    VipsImage *out = NULL;

    vips_linear(op("colourspace in space=scrgb", image), &out, (double[]){red, green, blue},
                (double[]){0, 0, 0}, 3, NULL);
    return in_memory(op("colourspace in space=srgb", owned(out)));
}

static VipsImage *pooled(VipsImage **frames, int count, VipsImage *example, VipsBhlIntent intent,
                         const char *option, gpointer value)
{
    VipsArrayImage *further = vips_array_image_new(frames + 1, count - 1);
    VipsImage *look = NULL;

    vips_bhl_fit(frames[0], example, &look, "sources", further, "intent", intent, option, value,
                 NULL);
    vips_area_unref(VIPS_AREA(further));
    return owned(look);
}

/* Returns the report. */
static const char *choose(VipsImage **frames, int count, VipsImage *example)
{
    VipsArrayImage *further = vips_array_image_new(frames + 1, count - 1);
    VipsRefString *report = NULL;

    ck_assert_msg(!vips_call("bhl_choose", frames[0], example, &report, "sources", further, NULL),
                  "%s", vips_error_buffer());
    const char *text = g_intern_string(vips_ref_string_get(report, NULL));
    vips_area_unref(VIPS_AREA(further));
    vips_area_unref(VIPS_AREA(report));
    return text;
}

static double looks_differ(VipsImage *picture, VipsImage *a, VipsImage *b)
{
    return mean_delta_e(op("bhl_apply in look", picture, a), op("bhl_apply in look", picture, b));
}

START_TEST(a_pool_is_its_frames_side_by_side)
{
    VipsImage *frames[] = {scene(90, 90, 1), drifted(scene(90, 90, 2), 0.5, 0.6, 0.9)};
    VipsImage *example = scene(90, 60, 3);
    VipsImage *both = op("join in1 in2 direction=vertical", frames[0], frames[1]);
    VipsImage *wanted = op("bhl_fit source example intent=holistic", both, example);

    /* Each counts equally, whatever its size. */
    frames[1] = op("zoom input xfac=2 yfac=2", frames[1]);
    ck_assert_double_le(
        looks_differ(both, wanted,
                     pooled(frames, 2, example, VIPS_BHL_INTENT_HOLISTIC, NULL, NULL)),
        0.3);
    ck_assert_double_ge(
        looks_differ(both, wanted,
                     op("bhl_fit source example intent=holistic", frames[0], example)),
        3);
}

START_TEST(the_order_of_frames_does_not_matter)
{
    const VipsBhlIntent intents[] = {VIPS_BHL_INTENT_AUTO, VIPS_BHL_INTENT_LOOK,
                                     VIPS_BHL_INTENT_MATCH};
    VipsImage *a = scene(60, 40, 1), *b = to_profile(scene(40, 60, 2), "adobe", 16),
              *c = scene(60, 40, 3), *example = scene(60, 40, 4);

    ck_assert(same_bytes(pooled((VipsImage *[]){a, b, c}, 3, example, intents[_i], NULL, NULL),
                         pooled((VipsImage *[]){b, c, a}, 3, example, intents[_i], NULL, NULL)));
}

static VipsImage *in_form(VipsImage *image, int form)
{
    switch (form) {
    case 0:
        return to_profile(image, "prophoto", 16);
    case 1:
        return op("colourspace in space=scrgb", image);
    case 2:
        return to_profile(image, "linear", 16);
    default: /* floats that follow their profile's curve */
        return load(save(op("copy in interpretation=scrgb",
                            op("linear in a=0.00392156863 b=0", to_profile(image, "srgb", 8))),
                         "float.tif"));
    }
}

START_TEST(each_frame_is_read_as_itself)
{
    VipsImage *a = scene(60, 40, 1), *b = scene(60, 40, 2), *example = scene(60, 40, 3);
    const VipsBhlIntent intent = VIPS_BHL_INTENT_HOLISTIC;
    VipsImage *other = in_form(b, _i);
    VipsImage *wanted = pooled((VipsImage *[]){a, b}, 2, example, intent, NULL, NULL);
    VipsImage *direct = pooled((VipsImage *[]){a, other}, 2, example, intent, NULL, NULL);
    VipsImage *sampled =
        pooled((VipsImage *[]){a, load(save(op("bhl_sample source", other), "sample.tif"))}, 2,
               example, intent, NULL, NULL);

    ck_assert_double_le(looks_differ(a, wanted, direct), 0.3);
    ck_assert_double_le(looks_differ(a, direct, sampled), 0.1);
}

START_TEST(a_mask_lies_on_each_frame_as_displayed)
{
    VipsImage *a = scene(60, 40, 1), *b = scene(60, 40, 2), *example = scene(60, 40, 3);
    VipsImage *turned = op("copy in", op("rot in angle=d270", b));
    const char *crop = "crop input left=0 top=0 width=30 height=20";
    const VipsBhlIntent intent = VIPS_BHL_INTENT_HOLISTIC;
    VipsImage *painted = op("embed in x=0 y=0 width=60 height=40", flat(30, 20, 255, 255, 255));

    vips_image_set_int(turned, VIPS_META_ORIENTATION, 6);
    VipsImage *wanted =
        pooled((VipsImage *[]){op(crop, a), op(crop, b)}, 2, example, intent, NULL, NULL);
    VipsImage *masked = pooled((VipsImage *[]){a, turned}, 2, example, intent, "source-mask",
                               _i ? painted : owned(vips_bhl_rectangle("0,0,50%,50%")));
    ck_assert_double_le(looks_differ(a, wanted, masked), 0.2);
}

START_TEST(frames_that_do_not_belong_are_named)
{
    VipsImage *set = scene(90, 60, 1), *slate = op("linear in a=0.3 b=150,160,0 uchar=true", set);
    VipsImage *frames[] = {drifted(set, 0.005, 0.005, 0.005), slate,
                           drifted(set, 1.1, 1, 0.9),         drifted(set, 0.8, 0.8, 0.9),
                           drifted(set, 1, 1.05, 1),          flat(90, 60, 255, 255, 255)};

    assert_mentions(choose(frames, 6, set), "chosen=match");
    assert_mentions(choose(frames, 6, set), "=blank,stranger,belongs,belongs,belongs,blank");
    assert_mentions(choose(frames, 1, set), "verdicts=blank");
    /* Of two, either may be the odd one. */
    assert_mentions(choose(frames + 1, 2, set), "verdicts=belongs,belongs");
}

START_TEST(a_varied_series_keeps_its_frames)
{
    VipsImage *frames[8];

    for (int i = 0; i < 8; i++)
        frames[i] = drifted(scene(60, 40, i), 0.3 + 0.2 * i, 0.4 + 0.15 * i, 1.4 - 0.1 * i);
    ck_assert_ptr_null(strstr(choose(frames, 8, scene(60, 40, 9)), "stranger"));
}

START_TEST(too_many_frames_are_refused)
{
    VipsImage *frames[VIPS_BHL_MAX_SOURCES], *look = NULL;

    for (int i = 0; i < VIPS_BHL_MAX_SOURCES; i++)
        frames[i] = i ? frames[0] : scene(8, 6, 1);
    VipsArrayImage *further = vips_array_image_new(frames, VIPS_BHL_MAX_SOURCES);
    ck_assert_int_ne(vips_bhl_fit(frames[0], frames[0], &look, "sources", further, NULL), 0);
    assert_mentions(vips_error_buffer(), "over the limit of 100");
    vips_area_unref(VIPS_AREA(further));
}

static const double drifts[4][3] = {
    {1.3, 1.2, 0.9}, {0.6, 0.65, 0.8}, {0.85, 1.05, 0.9}, {1.1, 1.15, 1.4}};

START_TEST(drifted_copies_end_alike)
{
    VipsImage *hero = drifted(scene(120, 80, 1), 0.7, 0.7, 0.7), *example = scene(90, 60, 2);
    VipsImage *frames[4], *results[4];

    for (int i = 0; i < 4; i++)
        frames[i] = drifted(hero, drifts[i][0], drifts[i][1], drifts[i][2]);
    VipsImage *look = pooled(frames, 4, example, VIPS_BHL_INTENT_LOOK, "match-to", hero);
    VipsImage *wanted = op("bhl_transfer source example intent=look strength=0.5", hero, example);
    for (int i = 0; i < 4; i++) {
        /* Strength weakens the look, and leaves the evening whole. */
        results[i] = _i ? op("bhl_apply in look match-to strength=0.5", frames[i], look, hero)
                        : op("bhl_transfer source example match-to intent=look strength=0.5",
                             frames[i], example, hero);
        ck_assert_double_ge(mean_delta_e(frames[i], hero), 3);
        ck_assert_double_le(mean_delta_e(results[i], wanted), 1.5);
        for (int j = 0; j < i; j++)
            ck_assert_double_le(mean_delta_e(results[i], results[j]), 1);
    }
}

START_TEST(one_table_does_what_two_jobs_would)
{
    VipsImage *hero = to_profile(scene(120, 80, 1), "srgb", 16);
    VipsImage *frame =
        to_profile(drifted(scene(120, 80, 1), 0.6, 0.7, 0.9), _i ? "adobe" : "srgb", 16);
    VipsImage *even = op("bhl_transfer source example intent=match", frame, hero);
    VipsImage *graded = op("bhl_apply in look", even, warm_look());
    VipsImage *trimmed = op("bhl_apply in look exposure=-0.3 tint=0.1", graded, identity_look());

    ck_assert_double_le(
        mean_delta_e(trimmed, op("bhl_apply in look match-to exposure=-0.3 tint=0.1 stream=true",
                                 frame, warm_look(), hero)),
        0.15);
}

static double trimmed_light(const char *trim, int band)
{
    g_autofree char *call = g_strconcat("bhl_transfer source example strength=0 ", trim, NULL);
    VipsImage *grey = op("colourspace in space=rgb16", flat(8, 8, 50, 50, 50));
    const char *linear = "colourspace in space=scrgb";

    return log2(value_at(op(linear, op(call, grey, grey)), 0, 0, band) /
                value_at(op(linear, grey), 0, 0, band));
}

START_TEST(trims_are_in_stops)
{
    for (int band = 0; band < 3; band++)
        ck_assert_double_eq_tol(trimmed_light("exposure=1", band), 1, 0.05);
    ck_assert_double_eq_tol(trimmed_light("warmth=0.5", 0) - trimmed_light("warmth=0.5", 2), 0.5,
                            0.03);
    ck_assert_double_eq_tol(trimmed_light("tint=0.3", 0) - trimmed_light("tint=0.3", 1), 0.3, 0.03);
}

START_TEST(a_tiny_trim_changes_nothing_else)
{
    VipsImage *picture = scene(60, 40, 1), *example = scene(60, 40, 2);

    ck_assert_double_le(
        worst_difference(
            op("bhl_transfer source example intent=look", picture, example),
            op("bhl_transfer source example intent=look exposure=0.0001", picture, example)),
        1);
}

START_TEST(a_saved_look_holds_its_trims)
{
    VipsImage *picture = scene(60, 40, 1), *example = scene(60, 40, 2);
    VipsImage *look = op("bhl_fit source example warmth=0.4 strength=0.7", picture, example);

    ck_assert_double_le(worst_difference(op("bhl_apply in look", picture, look),
                                         op("bhl_transfer source example warmth=0.4 strength=0.7",
                                            picture, example)),
                        1);
}

void add_tests(TCase *tests)
{
    add_picture_fixture(tests);
    tcase_add_test(tests, a_pool_is_its_frames_side_by_side);
    tcase_add_loop_test(tests, the_order_of_frames_does_not_matter, 0, 3);
    tcase_add_loop_test(tests, each_frame_is_read_as_itself, 0, 4);
    tcase_add_loop_test(tests, a_mask_lies_on_each_frame_as_displayed, 0, 2);
    tcase_add_test(tests, frames_that_do_not_belong_are_named);
    tcase_add_test(tests, a_varied_series_keeps_its_frames);
    tcase_add_test(tests, too_many_frames_are_refused);
    tcase_add_loop_test(tests, drifted_copies_end_alike, 0, 2);
    tcase_add_loop_test(tests, one_table_does_what_two_jobs_would, 0, 2);
    tcase_add_test(tests, trims_are_in_stops);
    tcase_add_test(tests, a_tiny_trim_changes_nothing_else);
    tcase_add_test(tests, a_saved_look_holds_its_trims);
}
