/* One pass of the EDM layer, in float. */
#include "core/edm/layer.h"
#include "tests/edm/seeded.h"
#include "tests/suite.h"

#include <math.h>

static const int channel_counts[] = {1, 3, 7, 24};

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static BhlFeatures *sorted(const BhlFeatures *features)
{
    BhlFeatures *copy = bhl_features_dup(features);

    for (int k = 0; k < copy->channels; k++)
        qsort(bhl_features_plane(copy, k), bhl_features_count(copy), sizeof(float), compare_floats);
    return copy;
}

static BhlFeatures *whitened(const BhlFeatures *features, const BhlFeatures *by)
{
    g_autoptr(BhlWhitening) whitening = bhl_whitening_new(by, 1, NULL);
    BhlFeatures *copy = bhl_features_dup(features);

    bhl_features_mix(copy, &whitening->whiten, 1);
    return copy;
}

static BhlFeatures *matched(const BhlFeatures *content, const BhlFeatures *style, int threads)
{
    g_autoptr(BhlFeatures) spent = bhl_features_dup(style);
    BhlFeatures *out = bhl_features_dup(content);

    ck_assert(bhl_edm_layer(out, spent, threads, NULL));
    return out;
}

static double histogram_difference(const BhlFeatures *a, const BhlFeatures *b)
{
    g_autoptr(BhlFeatures) sorted_a = sorted(a), sorted_b = sorted(b);

    return worst_feature_difference(sorted_a, sorted_b);
}

static void fill(const BhlFeatures *features, int channel, float value)
{
    for (int i = 0; i < bhl_features_count(features); i++)
        bhl_features_plane(features, channel)[i] = value;
}

/* Each position's rank in a single channel, by specifying the values 0, 1, 2... */
static BhlFeatures *ranks_of(const BhlFeatures *content)
{
    g_autoptr(BhlFeatures) ramp = bhl_features_new(content->width, content->height, 1);
    BhlFeatures *ranks = bhl_features_dup(content);

    for (int i = 0; i < bhl_features_count(ramp); i++)
        ramp->values[i] = i;
    bhl_edm_specify(ranks, ramp, BHL_TIES_BY_FILTERS, 1);
    return ranks;
}

START_TEST(whitening_is_symmetric_and_leaves_unit_covariance)
{
    const int n = channel_counts[_i];
    g_autoptr(BhlFeatures) features = seeded_features(61, 37, n, 1);
    g_autoptr(BhlFeatures) white = whitened(features, features);
    g_autoptr(BhlWhitening) whitening = bhl_whitening_new(features, 1, NULL);

    for (int j = 0; j < n; j++)
        for (int k = 0; k < n; k++) {
            double product = 0;
            for (int i = 0; i < 61 * 37; i++)
                product += bhl_features_plane(white, j)[i] * bhl_features_plane(white, k)[i];
            ck_assert_double_eq_tol(product / (61 * 37), j == k, 1e-4);
            ck_assert_float_eq_tol(whitening->whiten.weight[j * n + k],
                                   whitening->whiten.weight[k * n + j], 1e-5);
        }
}

START_TEST(each_whitened_channel_gets_exactly_the_example_s_values)
{
    g_autoptr(BhlFeatures) content = seeded_features(61, 37, channel_counts[_i], 1);
    g_autoptr(BhlFeatures) style = seeded_features(61, 37, channel_counts[_i], 2);
    g_autoptr(BhlFeatures) white = whitened(content, content), wanted = whitened(style, style);

    ck_assert_double_gt(histogram_difference(white, wanted), 0.1);
    bhl_edm_specify(white, wanted, BHL_TIES_BY_FILTERS, 2);
    ck_assert_double_eq(histogram_difference(white, wanted), 0);

    /* The whole layer colours those values; whitening them again only rounds. */
    g_autoptr(BhlFeatures) out = matched(content, style, 2);
    g_autoptr(BhlFeatures) white_again = whitened(out, style);
    ck_assert_double_le(worst_feature_difference(white_again, white), 2e-5);
}

START_TEST(rank_r_of_n_gets_the_entry_at_its_middle)
{
    static const int sizes[][2] = {{1, 1}, {1, 9}, {9, 1}, {100, 333}, {333, 100}, {400, 800}};
    const int n = sizes[_i][0], m = sizes[_i][1];
    g_autoptr(BhlFeatures) content = seeded_features(n, 1, 1, 1);
    g_autoptr(BhlFeatures) style = seeded_features(1, m, 1, 2);
    g_autoptr(BhlFeatures) white = whitened(content, content), entries = sorted(style);
    g_autoptr(BhlFeatures) out = bhl_features_dup(white);

    bhl_edm_specify(out, style, BHL_TIES_BY_FILTERS, 1);
    for (int i = 0; i < n; i++) {
        int rank = 0;
        for (int j = 0; j < n; j++)
            rank += white->values[j] < white->values[i];
        ck_assert_float_eq(out->values[i], entries->values[(2 * rank + 1) * m / (2 * n)]);
    }
}

static int reflect(int index, int n)
{
    return index < 0 ? -index : index >= n ? 2 * n - 2 - index : index;
}

static float filter_response(const BhlFeatures *features, int position, int squared_radius)
{
    const int x = position % features->width, y = position / features->width;
    float sum = 0;

    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            if (dx * dx + dy * dy <= squared_radius)
                sum += features->values[reflect(y + dy, features->height) * features->width +
                                        reflect(x + dx, features->width)];
    return sum;
}

START_TEST(ties_follow_the_filters_and_not_raster_order)
{
    static const int squared_radii[] = {0, 1, 2, 4, 5, 8};
    g_autoptr(BhlFeatures) content = seeded_features(47, 31, 1, _i);
    int order[47 * 31], decided[6] = {}, against_raster = 0;

    for (int i = 0; i < 47 * 31; i++)
        content->values[i] = content->values[i] > 0.4f ? 1 : -1;
    g_autoptr(BhlFeatures) ranks = ranks_of(content);
    for (int i = 0; i < 47 * 31; i++)
        order[(int)ranks->values[i]] = i;
    for (int r = 1; r < 47 * 31; r++)
        for (int filter = 0; filter < 6; filter++) {
            const float lower = filter_response(content, order[r - 1], squared_radii[filter]);
            const float upper = filter_response(content, order[r], squared_radii[filter]);
            if (lower == upper)
                continue;
            ck_assert_float_lt(lower, upper);
            decided[filter]++;
            against_raster += order[r] < order[r - 1];
            break;
        }
    for (int filter = 0; filter < 6; filter++)
        ck_assert_int_gt(decided[filter], 0);
    ck_assert_int_gt(against_raster, 100);
}

START_TEST(a_flat_area_is_not_drawn_in_bands)
{
    g_autoptr(BhlFeatures) content = bhl_features_new(128, 128, 1);

    fill(content, 0, 0.5f);
    g_autoptr(BhlFeatures) ranks = ranks_of(content);
    for (int line = 0; line < 128; line++) {
        double row = 0, column = 0;
        for (int i = 0; i < 128; i++) {
            row += ranks->values[line * 128 + i];
            column += ranks->values[i * 128 + line];
        }
        /* Five standard deviations of the mean of 128 random ranks. */
        ck_assert_double_eq_tol(row / (128 * 128 * 128), 0.5, 0.13);
        ck_assert_double_eq_tol(column / (128 * 128 * 128), 0.5, 0.13);
    }
}

START_TEST(dead_and_repeated_channels_stay_so)
{
    g_autoptr(BhlFeatures) content = seeded_features(40, 30, 5, 1);
    g_autoptr(BhlFeatures) style = seeded_features(33, 29, 5, 2);
    double mean[5], wanted_mean[5], covariance[25], wanted[25];

    fill(content, 0, 0);
    fill(style, 1, 7);
    memcpy(bhl_features_plane(style, 3), bhl_features_plane(style, 2), sizeof(float) * 33 * 29);
    g_autoptr(BhlFeatures) out = matched(content, style, 1);
    for (int i = 0; i < 40 * 30; i++) {
        ck_assert_float_eq_tol(bhl_features_plane(out, 1)[i], 7, 1e-5);
        ck_assert_float_eq_tol(bhl_features_plane(out, 2)[i], bhl_features_plane(out, 3)[i], 1e-5);
    }
    bhl_features_moments(out, 1, mean, covariance);
    bhl_features_moments(style, 1, wanted_mean, wanted);
    for (int k = 0; k < 5; k += 2) {
        ck_assert_double_eq_tol(mean[k], wanted_mean[k], 1e-3);
        /* The repeated channel is one direction of the style's, fed by two of the content's. */
        ck_assert_double_eq_tol(covariance[6 * k] / wanted[6 * k], k == 2 ? 0.5 : 1, 0.1);
    }
}

START_TEST(a_single_position_gives_its_value_to_all)
{
    g_autoptr(BhlFeatures) content = seeded_features(9, 7, 3, 1), dot = seeded_features(1, 1, 3, 2);
    g_autoptr(BhlFeatures) out = matched(content, dot, 1);

    for (int k = 0; k < 3; k++)
        fill(content, k, *bhl_features_plane(dot, k));
    ck_assert_double_eq(worst_feature_difference(out, content), 0);
}

START_TEST(positions_without_weight_change_nothing)
{
    g_autoptr(BhlFeatures) content = seeded_features(20, 20, 3, 1);
    g_autoptr(BhlFeatures) half = seeded_features(20, 10, 3, 2);
    g_autoptr(BhlFeatures) whole = seeded_features(20, 20, 3, 2);

    whole->weight = g_new0(float, 400);
    for (int i = 0; i < 200; i++) {
        whole->weight[i] = 3;
        whole->values[200 + i] = i % 2 ? 50 : -50;
    }
    g_autoptr(BhlFeatures) out = matched(content, whole, 1), expected = matched(content, half, 1);
    ck_assert_double_le(worst_feature_difference(out, expected), 1e-5);
}

START_TEST(threads_change_no_bit)
{
    g_autoptr(BhlFeatures) content = seeded_features(150, 70, 7, 1);
    g_autoptr(BhlFeatures) style = seeded_features(90, 80, 7, 2);
    g_autoptr(BhlFeatures) one = matched(content, style, 1), many = matched(content, style, 5);

    ck_assert_double_eq(worst_feature_difference(one, many), 0);
}

START_TEST(features_that_are_not_finite_are_an_error)
{
    g_autoptr(BhlFeatures) content = seeded_features(9, 7, 3, 1),
                           style = seeded_features(9, 7, 3, 2);
    g_autoptr(GError) error = NULL;

    (_i % 2 ? content : style)->values[5] = _i / 2 ? NAN : INFINITY;
    ck_assert(!bhl_edm_layer(content, style, 1, &error));
    ck_assert_ptr_nonnull(error);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, whitening_is_symmetric_and_leaves_unit_covariance, 0, 4);
    tcase_add_loop_test(tests, each_whitened_channel_gets_exactly_the_example_s_values, 0, 4);
    tcase_add_loop_test(tests, rank_r_of_n_gets_the_entry_at_its_middle, 0, 6);
    tcase_add_loop_test(tests, ties_follow_the_filters_and_not_raster_order, 0, 3);
    tcase_add_test(tests, a_flat_area_is_not_drawn_in_bands);
    tcase_add_test(tests, dead_and_repeated_channels_stay_so);
    tcase_add_test(tests, a_single_position_gives_its_value_to_all);
    tcase_add_test(tests, positions_without_weight_change_nothing);
    tcase_add_test(tests, threads_change_no_bit);
    tcase_add_loop_test(tests, features_that_are_not_finite_are_an_error, 0, 4);
}
