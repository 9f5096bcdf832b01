/* The hourglass against results that the training code computed in PyTorch, and the decoder that
 * comes with bhl. docs/hourglass.md says how to write those results again. */
#include "core/stylize/safetensors.h"
#include "core/stylize/stylize.h"
#include "tests/edm/seeded.h"
#include "tests/suite.h"

#include <math.h>

static const char reference_path[] = "tests/edm/hourglass-reference.safetensors";
static const char decoder_path[] = "share/bhl/hourglass-decoder.safetensors";
static const double agreement = 1e-3;

enum {
    ALL_LEVELS = (1 << BHL_LEVELS) - 1,
    CELL = 8
};

static float *read_tensor(const char *path, const char *name, int rank, int *shape)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;

    ck_assert(g_file_get_contents(path, &bytes, &size, NULL));
    g_autoptr(BhlTensors) tensors = bhl_tensors_open((const guint8 *)bytes, size, NULL);
    float *values = bhl_tensors_read(tensors, name, rank, shape, 1024, NULL);
    ck_assert_ptr_nonnull(values);
    return values;
}

static BhlFeatures *reference(const char *name)
{
    int shape[4] = {1};
    g_autofree float *values = read_tensor(reference_path, name, 4, shape);
    BhlFeatures *features = bhl_features_new(shape[3], shape[2], shape[1]);
    const gsize n = bhl_features_count(features);

    for (int k = 0; k < features->channels; k++)
        memcpy(bhl_features_plane(features, k), values + k * n, sizeof(float) * n);
    return features;
}

static void replace_weights(BhlNetwork *network, const char *path, const char *name)
{
    for (int i = 0; i < network->count; i++) {
        BhlConvolution *convolution = &network->stages[i].convolution;
        g_autofree char *weight = g_strdup_printf("%s.%d.weight", name, i);
        g_autofree char *bias = g_strdup_printf("%s.%d.bias", name, i);
        int shape[4] = {};
        g_free(convolution->weight);
        g_free(convolution->bias);
        convolution->weight = read_tensor(path, weight, 4, shape);
        convolution->bias = read_tensor(path, bias, 1, shape);
        convolution->outputs = shape[0];
        convolution->inputs = shape[1];
    }
}

static BhlModel *small_model(void)
{
    BhlModel *model = seeded_model(1);

    replace_weights(&model->encoders[BHL_LEVELS - 1], reference_path, "enc4");
    replace_weights(&model->hourglass, reference_path, "hourglass");
    return model;
}

static void assert_agrees(const BhlFeatures *result, const char *name)
{
    g_autoptr(BhlFeatures) expected = reference(name);
    const double worst = worst_feature_difference(result, expected);

    g_print("%s differs by at most %.1e\n", name, worst);
    ck_assert_double_le(worst, agreement);
}

START_TEST(the_whole_network_agrees_with_the_training_code)
{
    g_autoptr(BhlModel) model = _i ? real_model() : small_model();
    g_autoptr(BhlFeatures) content = reference("content"), style = reference("style");
    g_autoptr(BhlFeatures) result =
        bhl_stylize_hourglass(&(BhlStylizeOptions){model, bhl_edm_layer, ALL_LEVELS, 1, 2}, content,
                              &(BhlStyle){style, 1}, 1, NULL);

    assert_agrees(result, _i ? "real.result" : "small.result");
}

/* With the reference style's moments. */
static BhlFeatures *decode_real(const BhlFeatures *features, BhlResize doubling)
{
    g_autoptr(BhlModel) model = seeded_model(1);
    BhlChannelMoments moments[BHL_SKIPS][64];

    replace_weights(&model->hourglass, decoder_path, "hourglass");
    for (int i = 0; i < model->hourglass.count; i++)
        if (model->hourglass.stages[i].resize == BHL_RESIZE_BILINEAR)
            model->hourglass.stages[i].resize = doubling;
    for (int level = 0; level < BHL_SKIPS; level++) {
        g_autofree char *name = g_strdup_printf("real.skip%d", level + 1);
        g_autoptr(BhlFeatures) skip = reference(name);
        for (int k = 0; k < skip->channels; k++)
            moments[level][k] =
                (BhlChannelMoments){bhl_features_plane(skip, k)[0], bhl_features_plane(skip, k)[1]};
    }
    return bhl_hourglass_decode(&model->hourglass, features,
                                (BhlChannelMoments *[]){moments[0], moments[1], moments[2]},
                                &(BhlFeatures){}, 2);
}

START_TEST(the_real_decoder_agrees_with_the_training_code)
{
    g_autoptr(BhlFeatures) matched = reference("real.matched");
    g_autoptr(BhlFeatures) result = decode_real(matched, BHL_RESIZE_BILINEAR);

    assert_agrees(result, "real.result");
}

/* The share of the power of green's Laplacian that is the same in every cell. A grid has 1. */
static double repeated_share(const BhlFeatures *picture)
{
    const int width = picture->width;
    double sums[CELL][CELL] = {}, repeated = 0, power = 0, cells = 0;

    for (int y = CELL; y < picture->height - CELL; y++)
        for (int x = CELL; x < width - CELL; x++) {
            const float *at = bhl_features_plane(picture, 1) + y * width + x;
            const double laplacian = at[-1] + at[1] + at[-width] + at[width] - 4 * at[0];
            sums[y % CELL][x % CELL] += laplacian;
            power += laplacian * laplacian;
            cells += 1.0 / (CELL * CELL);
        }
    for (int i = 0; i < CELL * CELL; i++)
        repeated += pow(sums[i / CELL][i % CELL], 2) / cells;
    return repeated / power;
}

/* A plain wall gets features in random order from the layer. */
START_TEST(the_real_decoder_draws_no_grid)
{
    g_autoptr(BhlFeatures) matched = reference("real.matched");
    g_autoptr(BhlFeatures) wall = bhl_features_new(24, 24, matched->channels);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int i = 0; i < bhl_features_count(wall); i++) {
        const int from = g_rand_int_range(random, 0, bhl_features_count(matched));
        for (int k = 0; k < wall->channels; k++)
            bhl_features_plane(wall, k)[i] = bhl_features_plane(matched, k)[from];
    }
    g_autoptr(BhlFeatures) result = decode_real(wall, BHL_RESIZE_BILINEAR);
    g_print("%.4f of the detail repeats\n", repeated_share(result));
    ck_assert_double_le(repeated_share(result), 0.02);

    /* The measure does see a checker of two 8-bit steps either way. */
    for (int i = 0; i < bhl_features_count(result); i++)
        bhl_features_plane(result, 1)[i] += ((i + i / result->width) % 2 ? 2 : -2) / 255.0f;
    ck_assert_double_gt(repeated_share(result), 0.02);
}

/* At a strength s, the content is one more style, with a weight of 1 - s. */
START_TEST(strength_and_weights_blend_the_features_and_the_skips_alike)
{
    g_autoptr(BhlModel) model = small_model();
    g_autoptr(BhlFeatures) content = reference("content"), style = reference("style");
    BhlStylizeOptions options = {model, bhl_edm_layer, ALL_LEVELS, 1, 1};
    g_autoptr(BhlFeatures) full = reference("small.result");
    g_autoptr(BhlFeatures) weighted = bhl_stylize_hourglass(
        &options, content, (BhlStyle[]){{style, 0.25}, {content, 0.75}}, 2, NULL);

    options.strength = 0.25f;
    g_autoptr(BhlFeatures) weak =
        bhl_stylize_hourglass(&options, content, &(BhlStyle){style, 1}, 1, NULL);
    ck_assert_double_le(worst_feature_difference(weak, weighted), agreement);
    ck_assert_double_ge(worst_feature_difference(weak, full), 0.1);
}

START_TEST(adain_sets_the_moments_of_the_positions_that_have_weight)
{
    g_autoptr(BhlFeatures) features = seeded_features(40, 10, 2, 1);
    const BhlChannelMoments wanted[] = {{3, 20}, {-7, 50}};
    double mean[2], covariance[4];

    bhl_features_blend(features, 100, features, 0);
    features->weight = g_new(float, 400);
    for (int i = 0; i < 400; i++) {
        features->weight[i] = i % 3;
        features->values[i] += i % 3 ? 0 : 1000;
    }
    bhl_adain(features, wanted, 2);
    bhl_features_moments(features, 1, mean, covariance);
    for (int k = 0; k < 2; k++) {
        ck_assert_double_eq_tol(mean[k], wanted[k].mean, 0.01);
        ck_assert_double_eq_tol(sqrt(covariance[3 * k]), wanted[k].deviation, 0.01);
    }
}

void add_tests(TCase *tests)
{
    g_autoptr(BhlModel) real = g_getenv("BHL_EDM_MODEL") ? real_model() : NULL;

    tcase_add_loop_test(tests, the_whole_network_agrees_with_the_training_code, 0,
                        real && real->hourglass.count ? 2 : 1);
    tcase_add_test(tests, the_real_decoder_agrees_with_the_training_code);
    tcase_add_test(tests, the_real_decoder_draws_no_grid);
    tcase_add_test(tests, strength_and_weights_blend_the_features_and_the_skips_alike);
    tcase_add_test(tests, adain_sets_the_moments_of_the_positions_that_have_weight);
}
