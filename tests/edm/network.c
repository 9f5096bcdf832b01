/* The kernels and small seeded networks against a naive convolution, and the cascade on them. */
#include "core/base/error.h"
#include "core/stylize/stylize.h"
#include "tests/edm/seeded.h"
#include "tests/suite.h"
#include "tests/tier.h"

#include <math.h>

static float at(const BhlFeatures *features, int channel, int x, int y)
{
    const int last_x = features->width - 1, last_y = features->height - 1;

    return bhl_features_plane(
        features,
        channel)[(last_y - abs(last_y - abs(y))) * features->width + last_x - abs(last_x - abs(x))];
}

static float naive_sum(const BhlConvolution *convolution, const BhlFeatures *in, int output, int x,
                       int y)
{
    const int margin = convolution->side / 2;
    const float *weight =
        convolution->weight + output * in->channels * convolution->side * convolution->side;
    double sum = convolution->bias[output];

    for (int k = 0; k < in->channels; k++)
        for (int dy = -margin; dy <= margin; dy++)
            for (int dx = -margin; dx <= margin; dx++)
                sum += (double)*weight++ * at(in, k, x + dx, y + dy);
    return convolution->side == 3 ? MAX(sum, 0) : sum;
}

/* step is c to convolve, p to pool or u to double. */
static BhlFeatures *naive_step(char step, const BhlConvolution *convolution, const BhlFeatures *in)
{
    const int halves = step == 'p' ? 1 : step == 'u' ? 4 : 2;
    BhlFeatures *out = bhl_features_new(in->width * halves / 2, in->height * halves / 2,
                                        step == 'c' ? convolution->outputs : in->channels);

    for (int k = 0; k < out->channels; k++)
        for (int i = 0; i < bhl_features_count(out); i++) {
            const int x = i % out->width, y = i / out->width;
            float value = step == 'c'   ? naive_sum(convolution, in, k, x, y)
                          : step == 'u' ? at(in, k, x / 2, y / 2)
                                        : -INFINITY;
            for (int corner = 0; step == 'p' && corner < 4; corner++)
                value = fmaxf(value, at(in, k, 2 * x + corner % 2, 2 * y + corner / 2));
            bhl_features_plane(out, k)[i] = value;
        }
    return out;
}

static BhlFeatures *run_beside_naive(const BhlNetwork *network, const char *steps,
                                     const BhlFeatures *in)
{
    g_autoptr(BhlFeatures) expected = bhl_features_dup(in);
    BhlFeatures *out = bhl_network_run(network, in, 3);
    const BhlStage *stage = network->stages;

    for (; *steps; stage += *steps++ == 'c')
        bhl_features_replace(&expected, naive_step(*steps, &stage->convolution, expected));
    ck_assert_double_le(worst_feature_difference(out, expected), 1e-5);
    return out;
}

static float *random_floats(GRand *random, int count)
{
    float *values = g_new(float, count);

    for (int i = 0; i < count; i++)
        values[i] = g_rand_double_range(random, -1, 1);
    return values;
}

static void check_convolve(const BhlEdmKernels *kernels, GRand *random, int side)
{
    const int inputs = g_rand_int_range(random, 1, 12), outputs = g_rand_int_range(random, 1, 12);
    const int n = g_rand_int_range(random, 1, 200), margin = side / 2;
    g_autofree float *weight = random_floats(random, inputs * outputs * side * side);
    g_autofree float *bias = random_floats(random, outputs);
    g_autofree float *out = g_new0(float, (gsize)outputs *(n + 1));
    g_autoptr(BhlFeatures) in =
        seeded_features(n + 2 * margin + BHL_FEATURE_SLACK, side, inputs, n);
    const BhlConvolution convolution = {inputs, outputs, side,
                                        weight, bias,    margin ? 0 : -INFINITY};

    kernels->convolve(&convolution, in->values, in->stride, in->width, out, n + 1, n);
    for (int o = 0; o < outputs; o++)
        for (int x = 0; x <= n; x++) {
            const float expected = x < n ? naive_sum(&convolution, in, o, x + margin, margin) : 0;
            if (!(fabsf(out[o * (n + 1) + x] - expected) < 2e-5f))
                ck_abort_msg("output %d of %d differs at %d of %d", o, outputs, x, n);
        }
}

START_TEST(the_tier_convolves_as_the_naive_loop)
{
    const BhlEdmKernels *kernels = bhl_edm_kernels_of(tier_under_test());
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int trial = 0; trial < 100; trial++)
        check_convolve(kernels, random, trial % 2 ? 3 : 1);
}

START_TEST(the_tier_adds_the_products_of_rows)
{
    const BhlEdmKernels *kernels = bhl_edm_kernels_of(tier_under_test());
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double rows[5 * BHL_BLOCK], products[25] = {};

    for (int i = 0; i < 5 * BHL_BLOCK; i++)
        rows[i] = g_rand_double_range(random, -1, 1);
    for (int times = 1; times <= 2; times++) {
        kernels->add_products(rows, 5, products);
        for (int j = 0; j < 5; j++)
            for (int k = 0; k <= j; k++) {
                double sum = 0;
                for (int i = 0; i < BHL_BLOCK; i++)
                    sum += rows[j * BHL_BLOCK + i] * rows[k * BHL_BLOCK + i];
                ck_assert_double_eq_tol(products[5 * j + k], times * sum, 1e-10);
            }
    }
}

START_TEST(each_level_s_networks_agree_with_naive_ones)
{
    static const char *const encoders[] = {"cc", "cccpc", "cccpccpc", "cccpccpccccpc"};
    static const char *const decoders[] = {"c", "cucc", "cuccucc", "cuccccuccucc"};
    g_autoptr(BhlModel) model = seeded_model(_i);
    const int level = _i % BHL_LEVELS, large = _i / BHL_LEVELS;
    g_autoptr(BhlFeatures) picture =
        seeded_features((large ? 19 : 2) << level, (large ? 11 : 2) << level, 3, _i);
    g_autoptr(BhlFeatures) features =
        run_beside_naive(&model->encoders[level], encoders[level], picture);
    g_autoptr(BhlFeatures) out =
        run_beside_naive(&model->decoders[level], decoders[level], features);

    ck_assert_int_eq(features->width << level, picture->width);
    ck_assert_int_eq(out->width, picture->width);
}

START_TEST(the_cascade_blends_each_level_from_the_deepest)
{
    g_autoptr(BhlModel) model = seeded_model(1);
    g_autoptr(BhlFeatures) picture = seeded_features(40, 24, 3, 1);
    g_autoptr(BhlFeatures) first = seeded_features(32, 32, 3, 2),
                           second = seeded_features(16, 48, 3, 3);
    const BhlStyle styles[] = {{first, 0.25}, {second, 0.75}};
    const BhlStylizeOptions options = {model, bhl_edm_layer, 1 << 2 | 1 << 0, 0.5f, 2};
    g_autoptr(BhlFeatures) out = bhl_stylize_cascade(&options, picture, styles, 2, NULL);

    for (int level = 2; level >= 0; level -= 2) {
        const BhlNetwork *encoder = &model->encoders[level];
        g_autoptr(BhlFeatures) content = bhl_network_run(encoder, picture, 1);
        g_autoptr(BhlFeatures) a = bhl_features_dup(content), b = bhl_features_dup(content);
        g_autoptr(BhlFeatures) style_a = bhl_network_run(encoder, first, 1);
        g_autoptr(BhlFeatures) style_b = bhl_network_run(encoder, second, 1);
        ck_assert(bhl_edm_layer(a, style_a, 1, NULL) && bhl_edm_layer(b, style_b, 1, NULL));
        bhl_features_blend(a, 0.25f, b, 0.75f);
        bhl_features_blend(content, 0.5f, a, 0.5f);
        bhl_features_replace(&picture, bhl_network_run(&model->decoders[level], content, 1));
    }
    /* Rounding may swap two neighbours in a sort. */
    ck_assert_double_le(worst_feature_difference(out, picture), 0.01);
}

static gboolean stop_half_way(gpointer state, double done, GError **error)
{
    double *latest = state;

    ck_assert_double_gt(done, *latest);
    *latest = done;
    return done < 0.5 || bhl_refuse(error, "stopped");
}

static BhlStylize *const networks[] = {bhl_stylize_cascade, bhl_stylize_hourglass};

START_TEST(a_network_stops_when_told)
{
    g_autoptr(BhlModel) model = seeded_model(1);
    g_autoptr(BhlFeatures) picture = seeded_features(20, 20, 3, 1);
    g_autoptr(GError) error = NULL;
    double latest = 0;
    const BhlStylizeOptions options = {model, bhl_edm_layer, 15, 1, 1, stop_half_way, &latest};

    ck_assert_ptr_null(networks[_i](&options, picture, &(BhlStyle){picture, 1}, 1, &error));
    ck_assert_str_eq(error->message, "stopped");
    ck_assert_double_eq(latest, 0.5);
}

START_TEST(weights_that_overflow_are_an_error)
{
    g_autoptr(BhlModel) model = seeded_model(1);
    g_autoptr(BhlFeatures) picture = seeded_features(20, 20, 3, 1);
    g_autoptr(GError) error = NULL;
    const BhlNetwork *network = (const BhlNetwork *[]){
        &model->decoders[1], &model->hourglass, &model->encoders[1], &model->encoders[3]}[_i];
    const BhlStylizeOptions options = {model, bhl_edm_layer, 1 << 1, 1, 1};

    for (int i = 0; i < network->count; i++)
        network->stages[i].convolution.weight[0] = 1e30f;
    ck_assert_ptr_null(networks[_i % 2](&options, picture, &(BhlStyle){picture, 1}, 1, &error));
    ck_assert_ptr_nonnull(error);
}

void add_tests(TCase *tests)
{
    tier_under_test();
    tcase_add_test(tests, the_tier_convolves_as_the_naive_loop);
    tcase_add_test(tests, the_tier_adds_the_products_of_rows);
    tcase_add_loop_test(tests, each_level_s_networks_agree_with_naive_ones, 0, 2 * BHL_LEVELS);
    tcase_add_test(tests, the_cascade_blends_each_level_from_the_deepest);
    tcase_add_loop_test(tests, a_network_stops_when_told, 0, 2);
    tcase_add_loop_test(tests, weights_that_overflow_are_an_error, 0, 4);
}
