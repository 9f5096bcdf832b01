/* A short, seeded run of the sidecar fuzzer. */
#include "tests/daemon/sidecar_fuzzer.h"
#include "tests/suite.h"

#include <glib.h>

static const char seed[] = "example = ../a b.jpg\nstrength = 0,8 # c\nfit-on = \"7.jpg\"\r\n"
                           "ignore = Trash/; .CR3\nskip\nmask = 5%, 5%, 20,30 # c\ntint = −0,5 EV\n"
                           "weight = 1.5\n[output web]\nsize = 2048px\nprofile = srgb\n"
                           "\flook = x.cube\n[Output WEB]\nquality: 85%\n"
                           "name = {Name}_web\n";
static const char *const pieces[] = {
    "\n",
    "\r",
    "\f",
    "=",
    "[",
    "]",
    "\"",
    "“",
    "%",
    ",",
    ".",
    "..",
    "/",
    "\\",
    " ",
    "\xc2\xa0",
    "\xef\xbb\xbf",
    "\xff",
    "-",
    "9",
    "000",
    "none",
    "same",
    ";",
    "[output x]\n",
    "method = edm\n",
};

START_TEST(mutated_sidecars_keep_the_promises)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);

    for (int round = 0; round < 10000; round++) {
        g_autoptr(GString) text = g_string_new(seed);
        for (int edits = g_rand_int_range(chance, 1, 5); edits > 0; edits--) {
            const int at = g_rand_int_range(chance, 0, (int)text->len - 4);
            g_string_erase(text, at, g_rand_int_range(chance, 0, 4));
            g_string_insert(text, at, pieces[g_rand_int_range(chance, 0, G_N_ELEMENTS(pieces))]);
        }
        LLVMFuzzerTestOneInput((const uint8_t *)text->str, text->len);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, mutated_sidecars_keep_the_promises);
}
