/* What holds for every picture, tried on seeded random sizes, kinds and palettes. */
#include "tests/vips-op/pictures.h"

#include <math.h>

constexpr int CASES = 60;

static int random_side(GRand *random)
{
    return g_rand_int_range(random, 0, 4) ? g_rand_int_range(random, 4, 300)
                                          : g_rand_int_range(random, 1, 4);
}

static VipsImage *random_flat(GRand *random, int width, int height)
{
    const guint32 bits = g_rand_int(random);

    return flat(width, height, bits & 255, bits >> 8 & 255, bits >> 16 & 255);
}

static VipsImage *random_palette(GRand *random, int width, int height)
{
    switch (g_rand_int_range(random, 0, 8)) {
    case 0:
        return flat(width, height, 0, 0, 0);
    case 1:
        return flat(width, height, 255, 255, 255);
    case 2:
        return random_flat(random, width, height);
    case 3: {
        VipsImage *first = random_flat(random, width, height);
        return op("insert main sub x=0 y=0", first, random_flat(random, (width + 1) / 2, height));
    }
    case 4:
        return op("colourspace in space=srgb", noise(width, height, g_rand_int(random)));
    default:
        return scene(width, height, g_rand_int(random));
    }
}

typedef struct {
    VipsImage *image, *extras;
} Picture;

static Picture random_picture(GRand *random)
{
    static const char *const spaces[] = {"srgb", "rgb16", "scrgb", "b-w",  "grey16",
                                         "labs", "lab",   "cmyk",  "adobe"};
    const char *space = spaces[g_rand_int_range(random, 0, G_N_ELEMENTS(spaces))];
    const int width = random_side(random), height = random_side(random);
    g_autofree char *convert = g_strconcat("colourspace in space=", space, NULL);
    VipsImage *rgb = random_palette(random, width, height), *extras = NULL;
    VipsImage *image = g_str_equal(space, "cmyk") || g_str_equal(space, "adobe")
                           ? to_profile(rgb, space, 8)
                           : op(convert, rgb);
    g_autofree char *cast =
        g_strconcat("cast in format=", vips_enum_nick(VIPS_TYPE_BAND_FORMAT, image->BandFmt), NULL);

    for (int n = g_rand_int_range(random, -1, image->Bands == 1 ? 2 : 3); n > 0; n--) {
        VipsImage *band = op(cast, noise(width, height, g_rand_int(random)));
        extras = extras ? join(extras, band) : band;
    }
    return (Picture){in_memory(extras ? join(image, extras) : image), extras};
}

static VipsImage *last_bands(VipsImage *image, int n)
{
    VipsImage *out = NULL;

    vips_extract_band(image, &out, image->Bands - n, "n", n, NULL);
    return owned(out);
}

static VipsImage *in_tiles(VipsImage *image, GRand *random)
{
    const int width = g_rand_int_range(random, 3, 70), height = g_rand_int_range(random, 3, 70);
    VipsImage *out = NULL;

    vips_tilecache(image, &out, "tile_width", width, "tile_height", height, "max_tiles", -1,
                   "threaded", TRUE, NULL);
    return owned(out);
}

static char *random_call(GRand *random, gboolean masked)
{
    static const char *const intents[] = {"auto", "auto", "look", "match", "holistic", "paper"};
    const guint32 bits = g_rand_int(random);

    return g_strdup_printf("bhl_transfer source example intent=%s strength=%s keep_grain=%d%s",
                           intents[bits / 4 % G_N_ELEMENTS(intents)], bits & 1 ? "1" : "0.6",
                           bits >> 1 & 1, masked ? " mask" : "");
}

START_TEST(any_pair_gives_one_finite_result)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    const Picture source = random_picture(random), example = random_picture(random);
    g_autofree char *call = random_call(random, _i % 3 == 0);
    VipsImage *mask = noise(source.image->Xsize, source.image->Ysize, _i);

    vips_concurrency_set(1);
    VipsImage *out = in_memory(op(call, source.image, example.image, mask));
    ck_assert(isfinite(average(out)));
    ck_assert_int_eq(out->BandFmt, source.image->BandFmt);
    ck_assert(!source.extras || same_bytes(last_bands(out, source.extras->Bands), source.extras));

    vips_concurrency_set(5);
    VipsImage *tiled_source = in_tiles(source.image, random);
    VipsImage *again = op(call, tiled_source, in_tiles(example.image, random), mask);
    ck_assert_msg(same_bytes(in_tiles(again, random), out), "%s differs in tiles", call);
}

START_TEST(strength_0_is_exact)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    VipsImage *source = random_picture(random).image;

    ck_assert(
        same_bytes(op("bhl_transfer source example strength=0", source, scene(9, 9, 1)), source));
    ck_assert(same_bytes(op("bhl_apply in look strength=0", source, warm_look()), source));
}

START_TEST(black_in_a_mask_is_exact)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    VipsImage *source = random_picture(random).image;
    VipsImage *invert = cube_from_text("LUT_1D_SIZE 2\n1 1 1\n0 0 0\n");
    VipsImage *mask = in_memory(
        op("relational_const in relational=more c=128", noise(source->Xsize, source->Ysize, 1)));

    mask->data[0] = 255;
    VipsImage *out = op("bhl_apply in look mask", source, invert, mask);
    /* Float Lab makes a round trip through libvips's own conversions. */
    ck_assert_double_le(worst_difference(op("ifthenelse cond in1 in2", mask, source, out), source),
                        source->Type == VIPS_INTERPRETATION_LAB ? 0.05 : 0);
}

void add_tests(TCase *tests)
{
    add_picture_fixture(tests);
    tcase_add_loop_test(tests, any_pair_gives_one_finite_result, 0, CASES);
    tcase_add_loop_test(tests, strength_0_is_exact, 0, CASES / 3);
    tcase_add_loop_test(tests, black_in_a_mask_is_exact, 0, CASES / 2);
}
