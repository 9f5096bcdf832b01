/* The first stage of BHL, against finite differences, Monte Carlo and known laws. */
#include "core/holistic/transport.h"
#include "tests/core/draw.h"
#include "tests/suite.h"

#include <math.h>

static const double betas[] = {0.55, 0.8, 1, 2, 3.2};

constexpr int PARAMETERS = 10;

static GRand *generator;
static BhlMggd law;

static BhlColours *start(int which, int n)
{
    g_rand_set_seed(generator, which + 1);
    law = draw_mggd(generator, betas[which]);
    return draw_colours(generator, &law, n);
}

/* One of mu's three directions, sigma's six or beta's, of a size that suits the law. */
static BhlMggd axis(int parameter)
{
    static const int entries[6][2] = {{0, 0}, {4, 4}, {8, 8}, {1, 3}, {2, 6}, {5, 7}};
    BhlMggd direction = {.beta = parameter == 9 ? law.beta : 0};

    if (parameter < 3)
        direction.mu[parameter] = 10;
    else if (parameter < 9) {
        direction.sigma.m[entries[parameter - 3][0]] =
            direction.sigma.m[entries[parameter - 3][1]] = 1;
        direction.sigma = bhl_matrix_sandwich(bhl_matrix_power(law.sigma, 0.5), direction.sigma);
    }
    return direction;
}

static double along(const BhlMggd *gradient, const BhlMggd *direction)
{
    double sum = gradient->beta * direction->beta +
                 bhl_matrix_trace(bhl_matrix_product(gradient->sigma, direction->sigma));

    for (int k = 0; k < 3; k++)
        sum += gradient->mu[k] * direction->mu[k];
    return sum;
}

START_TEST(the_gradient_is_the_slope_of_the_cost)
{
    g_autoptr(BhlColours) colours = start(_i, 2000);
    BhlMggd model = law;

    model.mu[1] += 3;
    model.sigma = bhl_matrix_scale(model.sigma, 1.4);
    const BhlMggd gradient = bhl_mggd_gradient(&model, colours);
    for (int p = 0; p < PARAMETERS; p++) {
        const double h = 0.005;
        const BhlMggd direction = axis(p);
        const BhlMggd ahead = bhl_mggd_retract(&model, &direction, h),
                      behind = bhl_mggd_retract(&model, &direction, -h);
        const double slope =
            (bhl_mggd_cost(&ahead, colours) - bhl_mggd_cost(&behind, colours)) / (2 * h);
        ck_assert_double_eq_tol(along(&gradient, &direction), slope, 0.002 + 0.002 * fabs(slope));
    }
}

START_TEST(the_gradient_is_zero_at_the_true_parameters)
{
    g_autoptr(BhlColours) colours = start(_i, 200000);
    const BhlMggd gradient = bhl_mggd_gradient(&law, colours);

    for (int p = 0; p < PARAMETERS; p++) {
        const BhlMggd direction = axis(p);
        ck_assert_double_eq_tol(along(&gradient, &direction), 0, 0.035);
    }
}

/* Information is the mean product of two slopes of one colour's cost. */
START_TEST(information_agrees_with_monte_carlo)
{
    g_autoptr(BhlColours) colours = start(_i, 100000);
    const BhlMggdInformation i = bhl_mggd_information(law.beta);
    const BhlMggd mu = axis(0), stretch = axis(3), shear = axis(6), scale = {.sigma = law.sigma},
                  beta = {.beta = 1};
    const struct {
        const BhlMggd *first, *second;
        double expected;
    } products[] = {
        {&mu, &mu, 100 * i.mu * bhl_matrix_inverse(law.sigma).m[0]},
        {&shear, &shear, 2 * i.sigma1},
        {&stretch, &stretch, i.sigma1 + i.sigma2},
        {&scale, &scale, i.scale},
        {&scale, &beta, i.scale_beta},
        {&beta, &beta, i.beta},
    };
    double means[G_N_ELEMENTS(products)] = {};

    for (int j = 0; j < colours->n; j++) {
        const BhlColours one = bhl_colours_view(colours, j, 1);
        const BhlMggd gradient = bhl_mggd_gradient(&law, &one);
        for (gsize p = 0; p < G_N_ELEMENTS(products); p++)
            means[p] += along(&gradient, products[p].first) * along(&gradient, products[p].second) /
                        colours->n;
    }
    for (gsize p = 0; p < G_N_ELEMENTS(products); p++)
        ck_assert_double_eq_tol(means[p] / products[p].expected, 1, 0.05);
}

START_TEST(a_known_law_is_recovered)
{
    g_autoptr(BhlColours) colours = start(_i, 60000);
    const BhlMggd fitted = bhl_mggd_fit(colours);

    ck_assert_double_eq_tol(fitted.beta / law.beta, 1, 0.04);
    for (int k = 0; k < 3; k++)
        ck_assert_double_eq_tol(fitted.mu[k], law.mu[k], 0.25);
    ck_assert_double_lt(bhl_mggd_cost(&fitted, colours), bhl_mggd_cost(&law, colours) + 0.001);
}

START_TEST(steps_reach_the_optimum_from_afar)
{
    g_autoptr(BhlColours) colours = start(_i, 10000);
    BhlMggd model = {{law.mu[0] + 10, law.mu[1], law.mu[2] - 8}, bhl_matrix_diagonal(300), 1.3};

    for (int step = 0; step < 30; step++)
        model = bhl_mggd_step(&model, colours, 0.5);
    ck_assert_double_lt(bhl_mggd_cost(&model, colours), bhl_mggd_cost(&law, colours));
}

static int rising(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float *sorted_projection(const BhlColours *colours, const double direction[3])
{
    float *values = g_new0(float, colours->n);

    for (int i = 0; i < colours->n; i++)
        for (int k = 0; k < 3; k++)
            values[i] += direction[k] * colours->c[k][i];
    qsort(values, colours->n, sizeof *values, rising);
    return values;
}

/* By the two-sample Kolmogorov-Smirnov test along several directions, at a level of about 1e-4. */
START_TEST(transported_colours_follow_the_target_law)
{
    const int n = 40000;
    g_autoptr(BhlColours) colours = start(_i, n);
    const BhlMggd target = draw_mggd(generator, betas[(_i + 2) % G_N_ELEMENTS(betas)]);
    g_autoptr(BhlColours) wanted = draw_colours(generator, &target, n);
    const BhlTransport transport = bhl_transport_new(&law, &target, 100);
    const double directions[][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, -1}, {1, -2, 0}};

    bhl_transport_map(&transport, colours);
    for (gsize d = 0; d < G_N_ELEMENTS(directions); d++) {
        g_autofree float *a = sorted_projection(colours, directions[d]);
        g_autofree float *b = sorted_projection(wanted, directions[d]);
        int widest = 0;
        for (int i = 0, j = 0; i < n && j < n; *(a[i] < b[j] ? &i : &j) += 1)
            widest = MAX(widest, ABS(i - j));
        ck_assert_double_lt(widest, 2.2 * sqrt(2.0 * n));
    }
}

static void make_generator(void)
{
    generator = g_rand_new_with_seed(0);
}

static void free_generator(void)
{
    g_rand_free(generator);
}

void add_tests(TCase *tests)
{
    const int n = G_N_ELEMENTS(betas);

    tcase_add_checked_fixture(tests, make_generator, free_generator);
    tcase_add_loop_test(tests, the_gradient_is_the_slope_of_the_cost, 0, n);
    tcase_add_loop_test(tests, the_gradient_is_zero_at_the_true_parameters, 0, n);
    tcase_add_loop_test(tests, information_agrees_with_monte_carlo, 0, n);
    tcase_add_loop_test(tests, a_known_law_is_recovered, 0, n);
    tcase_add_loop_test(tests, steps_reach_the_optimum_from_afar, 0, n);
    tcase_add_loop_test(tests, transported_colours_follow_the_target_law, 0, n);
}
