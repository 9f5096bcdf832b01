/* A short, seeded run of the fuzzer. */
#include "tests/metadata/fuzzer.h"
#include "tests/suite.h"

#include <glib.h>
#include <glib/gstdio.h>

constexpr int ROUNDS = 250;

static const char *const seeds[] = {"jpg", "extended.jpg", "tif", "big.tif", "png", "jxl"};

static char *make_seed(const char *suffix, gsize *size)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    const char *words[] = {"python3", "-B", SEEDS_SCRIPT, folder, NULL};
    char *wanted = NULL;

    ck_assert(g_spawn_sync(NULL, (char **)words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                           NULL, NULL));
    for (gsize i = 0; i < G_N_ELEMENTS(seeds); i++) {
        g_autofree char *path = g_strdup_printf("%s/seed.%s", folder, seeds[i]);
        if (g_str_equal(seeds[i], suffix))
            ck_assert(g_file_get_contents(path, &wanted, size, NULL));
        g_remove(path);
    }
    g_rmdir(folder);
    return wanted;
}

START_TEST(what_is_read_from_a_damaged_file_can_be_written_and_read_again)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    gsize size = 0;
    g_autofree char *seed = make_seed(seeds[_i], &size);

    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    fuzzer_blocks_found = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const int length = round % 4 ? (int)size : g_rand_int_range(chance, 1, (int)size);
        g_autofree guint8 *copy = g_memdup2(seed, length);
        for (int edits = g_rand_int_range(chance, 0, 5); edits > 0; edits--)
            copy[g_rand_int_range(chance, 0, length)] =
                g_rand_int(chance) >> g_rand_int_range(chance, 22, 32);
        LLVMFuzzerTestOneInput(copy, length);
    }
    ck_assert_uint_gt(fuzzer_blocks_found, ROUNDS / 10);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, what_is_read_from_a_damaged_file_can_be_written_and_read_again, 0,
                        G_N_ELEMENTS(seeds));
}
