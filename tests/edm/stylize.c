/* edm_stylize, on a small seeded model. With BHL_TEST_HOURGLASS set, it tests that network. */
#include "tests/edm/seeded.h"
#include "tests/vips-op/pictures.h"

#include <math.h>

static const char *network; /* the option that chooses it */

static void write_model(const ModelFile *file)
{
    g_autoptr(GByteArray) bytes = model_file_bytes(file);

    ck_assert(g_file_set_contents(scratch("model"), (const char *)bytes->data, bytes->len, NULL));
}

/* The call, with options; it lasts until the next. */
static const char *with(const char *options)
{
    static char call[1024];
    const char *path = scratch("model");

    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_autoptr(ModelFile) file = seeded_model_file(1);
        write_model(file);
    }
    g_snprintf(call, sizeof call, "edm_stylize content style model=%s%s %s", path, network,
               options);
    return g_strchomp(call);
}

static VipsImage *dark_style(void)
{
    return op("linear in a=0.9,0.5,0.3 b=0 uchar=true", scene(70, 50, 2));
}

static VipsImage *band(VipsImage *image, int index)
{
    g_autofree char *call = g_strdup_printf("extract_band in band=%d", index);

    return op(call, image);
}

static double warmth(VipsImage *image)
{
    return average(band(image, 0)) - average(band(image, 2));
}

START_TEST(any_size_takes_the_style_s_colours)
{
    static const int sizes[][2] = {{1, 1},    {2, 3},    {1, 40},  {17, 9},
                                   {101, 67}, {3000, 2}, {3, 2500}};
    VipsImage *content = scene(sizes[_i][0], sizes[_i][1], 1), *style = dark_style();
    VipsImage *out = op(with(""), content, style);

    ck_assert(out->Xsize == content->Xsize && out->Ysize == content->Ysize);
    /* A single pixel is one draw from the style, and may lie well away from its mean. */
    ck_assert_double_eq_tol(average(band(out, 2)), average(band(style, 2)),
                            _i ? 15 : 3 * deviation(band(style, 2)));
    ck_assert_double_eq_tol(warmth(op(with(""), style, content)), warmth(content), 15);
}

START_TEST(strength_starts_from_the_content)
{
    VipsImage *content = scene(64, 48, 1), *style = dark_style();
    const double full = mean_difference(op(with(""), content, style), content);

    ck_assert(same_bytes(op(with("strength=0"), content, style), content));
    ck_assert_double_le(worst_difference(op(with("strength=0.01"), content, style), content), 1);
    ck_assert_double_eq_tol(mean_difference(op(with("strength=0.5"), content, style), content),
                            full / 2, full / 4);
}

START_TEST(styles_are_weighted)
{
    VipsImage *content = scene(64, 48, 1), *first = dark_style(), *second = scene(40, 40, 3);
    VipsImage *a = op(with(""), content, first), *b = op(with(""), content, second);

    ck_assert(same_bytes(op(with("style2 weight=0"), content, first, second), b));
    ck_assert_double_eq_tol(average(op(with("style2 weight=3"), content, first, second)),
                            0.75 * average(a) + 0.25 * average(b), 1);
    assert_mentions(refusal(with("weight3=1"), content, first), "weight3 is given without style3");
    assert_mentions(refusal(with("weight=0"), content, first), "every style has a weight of 0");
}

START_TEST(levels_are_chosen_in_any_order)
{
    VipsImage *content = scene(64, 48, 1), *style = dark_style(),
              *all = op(with(""), content, style);

    ck_assert(same_bytes(op(with("levels=1,3,2,4"), content, style), all));
    ck_assert(!same_bytes(op(with("levels=3,2,1"), content, style), all));
    assert_mentions(refusal(with("levels=5"), content, style), "from 1 to 4");
    assert_mentions(refusal(with("levels=1-4"), content, style), "from 1 to 4");
    assert_mentions(refusal(with("levels=,"), content, style), "from 1 to 4");
}

/* Stripes of one pixel cancel in the working copy, so only the full-size picture can supply them.
 */
START_TEST(detail_finer_than_the_working_size_comes_back)
{
    VipsImage *smooth = op("linear in a=0.6 b=50 uchar=true", scene(256, 128, 1));
    VipsImage *stripes = op("linear in a=20 b=-10",
                            op("remainder_const in c=2", band(op("xyz width=256 height=128"), 0)));
    VipsImage *striped = op("cast in format=uchar", op("add left right", smooth, stripes));
    VipsImage *gained = op("subtract left right", op(with("working_size=32"), striped, smooth),
                           op(with("working_size=32"), smooth, smooth));

    ck_assert_double_le(mean_difference(band(gained, 1), stripes), 2);
}

START_TEST(a_picture_is_stylised_as_it_is_displayed)
{
    VipsImage *stored = op("copy in", scene(45, 27, 1)), *style = op("copy in", dark_style());

    vips_image_set_int(stored, VIPS_META_ORIENTATION, _i);
    vips_image_set_int(style, VIPS_META_ORIENTATION, 9 - _i);
    ck_assert_double_le(
        worst_difference(op("autorot in", op(with(""), stored, style)),
                         op(with(""), op("autorot in", stored), op("autorot in", style))),
        1);
}

START_TEST(a_picture_keeps_its_kind_and_profile)
{
    static const char *const profiles[] = {"prophoto", "adobe", "linear", "cmyk"};
    VipsImage *content = to_profile(scene(64, 48, 1), profiles[_i], 16);
    VipsImage *style = op("linear in a=0.6,0.5,0.4 b=60 uchar=true", scene(70, 50, 2));
    VipsImage *out = op(with("levels=1"), content, style);

    ck_assert(out->Type == content->Type && out->BandFmt == content->BandFmt);
    ck_assert(same_blob(out, content, VIPS_META_ICC_NAME));
    ck_assert_double_le(mean_delta_e(out, op(with("levels=1"), scene(64, 48, 1), style)), 2);
}

START_TEST(grey_stays_grey_only_with_a_grey_style)
{
    VipsImage *grey = op("colourspace in space=b-w", scene(64, 48, 1));
    VipsImage *out = op(with(""), dark_style(), grey);

    ck_assert_int_eq(op(with(""), grey, grey)->Bands, 1);
    ck_assert_int_eq(op(with(""), grey, dark_style())->Bands, 3);
    ck_assert_double_le(worst_difference(band(out, 0), band(out, 2)), 1);
}

START_TEST(what_is_hidden_counts_for_nothing)
{
    const char *right = "crop input left=32 top=0 width=32 height=48";
    VipsImage *left = op("embed in x=0 y=0 width=64 height=48", band(flat(32, 48, 255, 0, 0), 0));
    VipsImage *clean = scene(64, 48, 1), *other = dark_style();
    VipsImage *spoilt = op("insert main sub x=32 y=0", clean, flat(32, 48, 0, 255, 0));
    VipsImage *out = op(with(""), join(spoilt, left), other);
    VipsImage *cut_out = op(with(""), other, join(spoilt, left));

    ck_assert(same_bytes(band(out, 3), left));
    ck_assert(same_bytes(cut_out, op(with(""), other, join(clean, left))));
    ck_assert_double_le(
        mean_difference(
            op(with("style_mask levels=1"), other, spoilt, left),
            op(with("levels=1"), other, op("crop input left=0 top=0 width=32 height=48", clean))),
        2);
    ck_assert(same_bytes(op(right, op(with("mask"), clean, other, left)), op(right, clean)));
    assert_mentions(refusal(with(""), other, join(clean, op("black width=64 height=48"))),
                    "style: it is fully transparent");
}

START_TEST(nan_does_not_spread)
{
    VipsImage *content = in_memory(op("colourspace in space=scrgb", scene(64, 48, 1)));

    ((float *)content->data)[0] = NAN;
    ((float *)content->data)[4] = INFINITY;
    VipsImage *out = op(with(""), content, content);
    ck_assert_double_nan(value_at(out, 0, 0, 0));
    ck_assert(isfinite(average(op("crop input left=2 top=0 width=62 height=48", out))));
}

START_TEST(one_sequential_image_may_play_several_parts)
{
    const char *options = "mask content_mask style_mask working_size=64";
    VipsImage *picture = scene(40, 3000, 1), *mask = noise(40, 3000, 1);

    save(picture, "picture.tif");
    save(mask, "mask.tif");
    VipsImage *once = load(scratch("picture.tif[access=sequential]"));
    VipsImage *mask_once = load(scratch("mask.tif[access=sequential]"));
    ck_assert(same_bytes(op(with(options), once, once, mask_once, mask_once, mask_once),
                         op(with(options), picture, picture, mask, mask, mask)));
}

/* Reading reports too, but never a quarter of a picture this low. */
static void cancel_at_a_quarter(VipsImage *image, const VipsProgress *progress, int *latest)
{
    *latest = progress->percent;
    if (progress->percent == 25)
        vips_image_set_kill(image, TRUE);
}

START_TEST(a_network_reports_progress_and_can_be_cancelled)
{
    VipsImage *content = scene(64, 1, 1);
    int latest = 0;

    vips_image_set_progress(content, TRUE);
    g_signal_connect(content, "eval", G_CALLBACK(cancel_at_a_quarter), &latest);
    assert_mentions(refusal(with(""), content, dark_style()), "killed");
    ck_assert_int_eq(latest, 25);
}

START_TEST(a_bad_model_s_message_says_what_to_do)
{
    const char *const cases[][2] = {{scratch("missing"), "No such file"},
                                    {scratch(""), "not a file"},
                                    {save(scene(9, 9, 1), "a.png"), "not a safetensors file"}};
    g_autofree char *call = g_strconcat("edm_stylize content style model=", cases[_i][0], NULL);
    const char *message = refusal(call, scene(9, 9, 1), scene(9, 9, 2));

    assert_mentions(message, cases[_i][0]);
    assert_mentions(message, cases[_i][1]);
    assert_mentions(message, "bhl-edm-model");
}

START_TEST(an_unknown_network_is_refused)
{
    assert_mentions(refusal(with("network=hour"), scene(9, 9, 1), scene(9, 9, 2)),
                    "network must be cascade or hourglass, not \"hour\"");
}

START_TEST(a_model_without_the_hourglass_serves_the_cascade_and_says_what_to_do)
{
    VipsImage *content = scene(64, 48, 1), *style = dark_style();
    VipsImage *cascade = op(with(""), content, style);
    g_autoptr(ModelFile) file = seeded_model_file(1);

    ck_assert(!same_bytes(op(with("network=hourglass"), content, style), cascade));
    g_string_replace(file->header, "hourglass.", "other.", 0);
    write_model(file);
    ck_assert(same_bytes(op(with("network=cascade"), content, style), cascade));
    const char *message = refusal(with("network=hourglass strength=0.9"), content, style);
    assert_mentions(message, "made without the hourglass");
    assert_mentions(message, "bhl-edm-model");
}

void add_tests(TCase *tests)
{
    const gboolean hourglass = g_getenv("BHL_TEST_HOURGLASS") != NULL;

    network = hourglass ? " network=hourglass" : "";
    add_picture_fixture(tests);
    tcase_add_loop_test(tests, any_size_takes_the_style_s_colours, 0, 7);
    tcase_add_test(tests, strength_starts_from_the_content);
    tcase_add_test(tests, styles_are_weighted);
    tcase_add_test(tests, levels_are_chosen_in_any_order);
    tcase_add_loop_test(tests, a_picture_is_stylised_as_it_is_displayed, 1, 9);
    tcase_add_test(tests, grey_stays_grey_only_with_a_grey_style);
    tcase_add_test(tests, what_is_hidden_counts_for_nothing);
    tcase_add_test(tests, nan_does_not_spread);
    tcase_add_test(tests, one_sequential_image_may_play_several_parts);
    tcase_add_test(tests, a_network_reports_progress_and_can_be_cancelled);
    /* The rest are of what comes before and after the network. */
    if (hourglass)
        return;
    tcase_add_test(tests, detail_finer_than_the_working_size_comes_back);
    tcase_add_loop_test(tests, a_picture_keeps_its_kind_and_profile, 0, 4);
    tcase_add_test(tests, a_model_without_the_hourglass_serves_the_cascade_and_says_what_to_do);
    tcase_add_test(tests, an_unknown_network_is_refused);
    tcase_add_loop_test(tests, a_bad_model_s_message_says_what_to_do, 0, 3);
}
