/* Every instruction set against plain C, on random sizes and data. Each case makes its input from
 * the same seed for both, and lists all that the kernel wrote. */
#include "core/analysis/kernels.h"
#include "core/base/arithmetic.h"
#include "core/colour/space.h"
#include "core/holistic/transport.h"
#include "core/mixture/kernels.h"
#include "tests/core/draw.h"
#include "tests/suite.h"
#include "tests/tier.h"

typedef struct {
    BhlTier tier;
    GRand *random;
    int n;
    GArray *results;
    GPtrArray *memory;
} Run;

static gpointer keep(Run *run, gpointer memory)
{
    g_ptr_array_add(run->memory, memory);
    return memory;
}

static void fill(Run *run, float *values, gsize n, float low, float high)
{
    for (gsize i = 0; i < n; i++)
        values[i] = g_rand_double_range(run->random, low, high);
}

static float *floats(Run *run, gsize n, float low, float high)
{
    float *values = keep(run, g_new(float, n));

    fill(run, values, n, low, high);
    return values;
}

/* Of the exact size, so that a sanitizer sees any overrun. */
static guint8 *bytes(Run *run, gsize n)
{
    guint8 *values = keep(run, g_malloc(n));

    for (gsize i = 0; i < n; i++)
        values[i] = g_rand_int_range(run->random, 0, 8) ? g_rand_int(run->random) : 255;
    return values;
}

static BhlColours *colours(Run *run, int n, float low, float high)
{
    const BhlColours made = {
        n,
        {floats(run, n, low, high), floats(run, n, low, high), floats(run, n, low, high)},
        floats(run, n, 0.1f, 1)};

    return keep(run, g_memdup2(&made, sizeof made));
}

static BhlTable *table(Run *run)
{
    BhlTable *made = keep(run, bhl_table_new(g_rand_int_range(run->random, 2, 20)));

    fill(run, made->nodes, (gsize)4 * bhl_table_count(made), 0, 1);
    return made;
}

static void list(Run *run, const float *values, int n)
{
    g_array_append_vals(run->results, values, n);
}

static void list_colours(Run *run, const BhlColours *made)
{
    for (int k = 0; k < 3; k++)
        list(run, made->c[k], made->n);
    list(run, made->weight, made->n);
}

static void list_levels(Run *run, BhlDepth depth, const void *levels, int n)
{
    for (int i = 0; i < n; i++)
        list(run,
             &(float){depth == BHL_DEPTH_8 ? ((const guint8 *)levels)[i]
                                           : ((const guint16 *)levels)[i] / 65535.0f},
             1);
}

static void lookups(Run *run)
{
    const int n = run->n, values = 3 * n;
    const BhlTable *nodes = table(run);
    const guint8 *in = bytes(run, (gsize)2 * values);
    guint8 *out8 = bytes(run, values), *out16 = bytes(run, (gsize)2 * values);
    const BhlColours *planes = colours(run, n, -0.1f, 1.1f);

    g_autoptr(BhlTable8) narrow = bhl_table_to_8(nodes);
    bhl_colour_kernels_of(run->tier)->lookup8(narrow, in + values, out8, n);
    list_levels(run, BHL_DEPTH_8, out8, values);
    bhl_colour_kernels_of(run->tier)->lookup16(nodes, (const guint16 *)in, (guint16 *)out16, n);
    list_levels(run, BHL_DEPTH_16, out16, values);
    planes->c[0][0] = NAN;
    bhl_colour_kernels_of(run->tier)->lookup_float(nodes, planes);
    list_colours(run, planes);
}

static void packing(Run *run)
{
    for (BhlDepth depth = BHL_DEPTH_8; depth <= BHL_DEPTH_FLOAT; depth++) {
        const BhlColours *planes = colours(run, run->n, -0.1f, 1.1f);
        guint8 *triples = bytes(run, (gsize)3 * run->n * bhl_depth_bytes(depth));
        bhl_colour_kernels_of(run->tier)->pack(depth, planes, triples);
        bhl_colour_kernels_of(run->tier)->unpack(depth, triples, planes);
        list_colours(run, planes);
    }
}

static void conversions(Run *run)
{
    const BhlColourKernels *kernels = bhl_colour_kernels_of(run->tier);
    const BhlColours *planes = colours(run, run->n, -0.2f, 1.5f);
    float *factors = floats(run, run->n, 0, 1);
    BhlSpace srgb;

    bhl_space_init_srgb(&srgb);
    kernels->decode(srgb.decode[0], planes->c[0], run->n);
    kernels->encode(srgb.encode[0], planes->c[1], run->n);
    kernels->root(planes);
    list_colours(run, planes);
    kernels->square(planes);
    kernels->multiply(srgb.to_xyz, planes);
    kernels->expose(1, planes, factors);
    list(run, factors, run->n);
    kernels->xyz_to_lab(planes);
    list_colours(run, planes);
    kernels->lab_to_xyz(planes);
    kernels->limit_gamut(srgb.to_xyz + 3, 0.5f, colours(run, run->n, 0, 1), planes);
    list_colours(run, planes);
}

static void grain(Run *run)
{
    const int n = MIN(run->n, BHL_BLOCK - 2 * BHL_GRAIN_MARGIN);
    const gsize ring = (gsize)BHL_GRAIN_SIDE * 3 * BHL_BLOCK;
    const BhlBlock *before = (BhlBlock *)floats(run, ring, 0.3f, 0.6f);
    const BhlBlock *after = (BhlBlock *)floats(run, ring, 0, 1);
    BhlBlock out;

    bhl_colour_kernels_of(run->tier)->limit_grain(before, after, n % BHL_GRAIN_SIDE, 0.8f, &out, n);
    for (int k = 0; k < 3; k++)
        list(run, out.c[k], n);
}

static void holistic(Run *run)
{
    const BhlMggd from = draw_mggd(run->random, 0.7), to = draw_mggd(run->random, 1.8);
    const BhlTransport transport = bhl_transport_new(&from, &to, 3);
    const BhlColours *planes = colours(run, run->n, 0, 50);
    BhlMggdSums sums;

    bhl_holistic_kernels_of(run->tier)->mggd_sums(
        planes, (float[]){-1, -2, -3}, (float[]){2e-3f, 1e-4f, 0, 1e-4f, 1e-3f, 0, 0, 0, 3e-3f},
        0.8f, &sums);
    list(run, (const float *)&sums, sizeof sums / sizeof(float));
    bhl_holistic_kernels_of(run->tier)->transport(&transport, planes);
    list_colours(run, planes);
}

static void superpixels(Run *run)
{
    const int n = 3 * run->n;
    const BhlSamples samples = {run->n, 3, colours(run, n, 0, 10)};
    float *distances = floats(run, n, 0, 200);
    int *labels = keep(run, g_new0(int, n));

    bhl_analysis_kernels_of(run->tier)->slic_assign(&samples, (int[]){run->n / 4, 1, run->n, 3},
                                                    (float[]){5, 5, 5, 9, 1}, 0.01f, 7, distances,
                                                    labels);
    list(run, distances, n);
    for (int i = 0; i < n; i++)
        list(run, &(float){labels[i]}, 1);
    list(run, &(float){bhl_analysis_kernels_of(run->tier)->greatest(distances, run->n)}, 1);
}

static void mixture(Run *run)
{
    const int n = run->n, count = g_rand_int_range(run->random, 1, 70);
    const BhlColours *means = colours(run, count, 0, 40), *data = colours(run, n, 0, 40);
    const BhlColours *pulls = colours(run, count, 0, 1);
    float *densities = floats(run, (gsize)count * n, 0, 1), *column_sums = floats(run, n, 0, 1),
          *spreads = floats(run, count, 0, 1);

    bhl_mixture_kernels_of(run->tier)->gaussians(means, data, 9, densities);
    list(run, densities, count * n);
    bhl_mixture_kernels_of(run->tier)->sinkhorn_step(densities, means, data, column_sums);
    list(run, column_sums, n);
    bhl_mixture_kernels_of(run->tier)->posterior_means(densities, means, data, pulls);
    list_colours(run, pulls);
    bhl_mixture_kernels_of(run->tier)->local_posterior_means(
        means, colours(run, 16 * count, 10, 30), 8, pulls, spreads);
    list_colours(run, pulls);
    list(run, spreads, count);
}

static void field(Run *run)
{
    const int n = MIN(run->n, BHL_BLOCK), count = g_rand_int_range(run->random, 1, 70);
    const BhlColours *knots = colours(run, count, 0, 80), *values = colours(run, count, -9, 9);
    const BhlColours *sums = colours(run, n, 0, 1);
    float *weights = floats(run, count, 0, 1);

    bhl_mixture_kernels_of(run->tier)->knot_weights(knots, 0.002f, (float[]){40, 10, 20}, weights);
    list(run, weights, count);
    bhl_mixture_kernels_of(run->tier)->add_field(knots, 0.002f, values, colours(run, n, 0, 80),
                                                 sums);
    list_colours(run, sums);
}

static void (*const cases[])(Run *) = {lookups,  packing,     conversions, grain,
                                       holistic, superpixels, mixture,     field};

static GArray *results_of(int which, BhlTier tier, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    Run run = {tier, random, g_rand_int_range(random, 1, seed % 2 ? 40 : 700),
               g_array_new(FALSE, FALSE, sizeof(float)), memory};

    cases[which](&run);
    return run.results;
}

/* Fused multiplies and the order of sums change the last digits of floats; 8-bit levels must agree.
 */
START_TEST(the_tier_agrees_with_plain_c)
{
    const BhlTier tier = tier_under_test();

    for (guint32 seed = 0; seed < 30; seed++) {
        g_autoptr(GArray) expected = results_of(_i, BHL_TIER_C, seed);
        g_autoptr(GArray) found = results_of(_i, tier, seed);
        for (guint i = 0; i < expected->len; i++) {
            const float a = g_array_index(expected, float, i), b = g_array_index(found, float, i);
            if (!(fabsf(a - b) <= 2e-4f * (1 + fabsf(a))))
                ck_abort_msg("seed %u, value %u: %g, not %g", seed, i, b, a);
        }
    }
}

START_TEST(a_table_reproduces_a_linear_map)
{
    g_autoptr(BhlTable) identity = bhl_table_bake(2 + 21 * _i, NULL, NULL);
    g_autoptr(BhlTable8) identity8 = bhl_table_to_8(identity);
    guint8 in[3 * 256], out[3 * 256];

    for (int i = 0; i < 3 * 256; i++)
        in[i] = i / 3 * (1 + 36 * (i % 3));
    bhl_colour_kernels_of(tier_under_test())->lookup8(identity8, in, out, 256);
    ck_assert_mem_eq(out, in, sizeof in);
}

START_TEST(fast_functions_agree_with_the_library)
{
    for (int i = -2000; i <= 2000; i++) {
        const float x = i * 0.01013f, power = exp2f(x);
        ck_assert_double_eq_tol(fast_exp2(x) / power, 1, 4e-6);
        ck_assert_double_eq_tol(fast_log2(power), x, 3e-6);
        ck_assert_double_eq_tol(fast_cbrt(power) / cbrtf(power), 1, 1e-6);
    }
}

START_TEST(the_8_bit_table_agrees_with_the_float_one)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    Run run = {tier_under_test(), random, 1000, NULL, memory};
    const BhlTable *nodes = table(&run);
    const BhlColours *planes = colours(&run, run.n, 0, 1);
    guint8 *in = bytes(&run, 3000), *out = bytes(&run, 3000);

    g_autoptr(BhlTable8) narrow = bhl_table_to_8(nodes);
    bhl_colour_kernels_of(run.tier)->lookup8(narrow, in, out, run.n);
    bhl_colour_kernels_of(run.tier)->unpack(BHL_DEPTH_8, in, planes);
    bhl_colour_kernels_of(run.tier)->lookup_float(nodes, planes);
    /* Half a level of rounding, and on a random table about as much again from coarser fractions.
     */
    for (int i = 0; i < 3 * run.n; i++)
        ck_assert_double_eq_tol(out[i], 255 * planes->c[i % 3][i / 3], 1.7);
}

void add_tests(TCase *tests)
{
    if (tier_under_test() != BHL_TIER_C)
        tcase_add_loop_test(tests, the_tier_agrees_with_plain_c, 0, G_N_ELEMENTS(cases));
    tcase_add_loop_test(tests, a_table_reproduces_a_linear_map, 0, 4);
    tcase_add_loop_test(tests, the_8_bit_table_agrees_with_the_float_one, 0, 4);
    tcase_add_test(tests, fast_functions_agree_with_the_library);
}
