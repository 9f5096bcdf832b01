/* The summaries of a picture: palettes and superpixels. */
#include "core/analysis/palette.h"

#include "core/analysis/slic.h"
#include "tests/core/dead_leaves.h"
#include "tests/suite.h"

#include <math.h>

static void assert_same_mean(const BhlColours *summary, const BhlColours *colours,
                             double kept_variance)
{
    double means[2][3], covariances[2][9];

    bhl_colours_moments(summary, means[0], covariances[0]);
    bhl_colours_moments(colours, means[1], covariances[1]);
    for (int k = 0; k < 3; k++) {
        ck_assert_double_eq_tol(means[0][k], means[1][k], 0.02);
        ck_assert_double_gt(covariances[0][4 * k], kept_variance * covariances[1][4 * k]);
    }
}

START_TEST(each_cell_is_the_mean_of_its_colours)
{
    g_autoptr(BhlSamples) samples = leaves(_i, 0, 0, 1);
    const BhlColours *lab = samples->lab;
    g_autoptr(BhlCells) cells = bhl_cells_new(lab);
    g_autofree int *owners = g_new(int, lab->n);
    g_autoptr(BhlColours) palette = bhl_palette(cells, 200, _i / 3.0f, owners);
    double sums[200][3] = {};

    ck_assert_int_eq(palette->n, 200);
    assert_same_mean(palette, lab, 0.95);
    for (int i = 0; i < lab->n; i++)
        for (int k = 0; k < 3; k++)
            sums[owners[i]][k] += lab->weight[i] * lab->c[k][i];
    for (int j = 0; j < palette->n; j++)
        for (int k = 0; k < 3; k++)
            ck_assert_double_eq_tol(palette->c[k][j], sums[j][k] / palette->weight[j], 0.01);
}

START_TEST(superpixels_follow_an_edge)
{
    g_autoptr(BhlSamples) samples = bhl_samples_new(250, 160);
    BhlColours *lab = samples->lab;
    g_autofree int *labels = g_new(int, lab->n);

    for (int y = 0, i = 0; y < 160; y++)
        for (int x = 0; x < 250; x++, i++) {
            lab->c[0][i] = hypot(x - 120, y - 70) < 41 + 7 * _i ? 70 : 30;
            lab->weight[i] = 1.0f / lab->n;
        }
    const int count = bhl_slic(samples, BHL_SUPERPIXELS, labels);
    g_autofree float *tones = g_new0(float, count);
    int strays = 0;

    ck_assert_double_eq_tol(count, BHL_SUPERPIXELS, 50);
    for (int i = 0; i < lab->n; i++) {
        tones[labels[i]] = tones[labels[i]] > 0 ? tones[labels[i]] : lab->c[0][i];
        strays += tones[labels[i]] != lab->c[0][i];
    }
    ck_assert_int_eq(strays, 0);
}

START_TEST(superpixels_do_not_narrow_the_palette)
{
    g_autoptr(BhlSamples) samples = leaves(_i, 0, 0, 1);
    g_autoptr(BhlColours) palette = bhl_slic_palette(samples);

    assert_same_mean(palette, samples->lab, 0.96);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_cell_is_the_mean_of_its_colours, 0, 4);
    tcase_add_loop_test(tests, superpixels_follow_an_edge, 0, 3);
    tcase_add_loop_test(tests, superpixels_do_not_narrow_the_palette, 0, 3);
}
