/* The algebra, as several fits in one program use it. */
#include "core/base/linalg.h"
#include "tests/suite.h"

constexpr int THREADS = 4;
constexpr int SIDE = 8;
constexpr int ROUNDS = 500000;

/* Whether every round gives the bytes of the first. */
static gpointer repeat_product(gpointer seed)
{
    float rows[SIDE * SIDE], weights[SIDE];
    gboolean same = TRUE;

    for (int i = 0; i < SIDE * SIDE; i++)
        rows[i] = weights[i % SIDE] = i + *(const int *)seed;
    g_autofree float *first = bhl_weighted_gram(rows, SIDE, SIDE, weights);
    for (int round = 0; same && round < ROUNDS; round++) {
        g_autofree float *gram = bhl_weighted_gram(rows, SIDE, SIDE, weights);
        for (int i = 0; i < SIDE * SIDE; i++)
            same = same && gram[i] == first[i];
    }
    return same ? seed : NULL;
}

START_TEST(threads_do_not_disturb_each_other_s_products)
{
    static int seeds[THREADS] = {1, 2, 3, 4};
    GThread *threads[THREADS];
    int disturbed = 0;

    for (int i = 0; i < THREADS; i++)
        threads[i] = g_thread_new("products", repeat_product, &seeds[i]);
    for (int i = 0; i < THREADS; i++)
        disturbed += !g_thread_join(threads[i]);
    ck_assert_int_eq(disturbed, 0);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, threads_do_not_disturb_each_other_s_products);
}
