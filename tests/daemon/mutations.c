/* Short, seeded runs of fuzzers on what the daemon parses itself. */
#include "daemon/base/log.h"
#include "daemon/base/pipeline.h"
#include "daemon/codec/metadata.h"
#include "daemon/codec/tiff_tags.h"
#include "tests/daemon/sidecar_fuzzer.h"
#include "tests/suite.h"

#include <sys/mman.h>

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

static void set_mutated(VipsImage *image, const char *field, const char *data, int size,
                        GRand *chance)
{
    g_autofree char *copy = g_memdup2(data, size);

    for (int edits = g_rand_int_range(chance, 0, 4); edits > 0; edits--)
        copy[g_rand_int_range(chance, 0, size)] =
            (char)(g_rand_int(chance) >> g_rand_int_range(chance, 22, 32));
    vips_image_set_blob_copy(image, field, copy,
                             g_rand_boolean(chance) ? size : g_rand_int_range(chance, 1, size));
}

START_TEST(mutated_tags_make_a_small_tiff_with_a_directory)
{
    static const char exif[] = "Exif\0\0MM\0*\0\0\0\10\0\3"
                               "\1\73\0\2\0\0\0\3Al\0\0"
                               "\207\151\0\4\0\0\0\1\0\0\0\62"
                               "\210\45\0\4\0\0\0\1\0\0\0\62\0\0\0\0"
                               "\0\1\202\235\0\5\0\0\0\1\0\0\0\104\0\0\0\0\0\0\0\34\0\0\0\12";
    static const char iptc[] = "Photoshop 3.0\0008BIM\4\4\0\0\0\0\0\10\34\2\132\0\3Ely";
    static const guint16 empty[] = {0x4949, 42, 8, 0, 1, 256, 3, 1, 0, 1, 0, 0, 0};
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    int grown = 0;

    pipeline_start();
    log_start();
    for (int round = 0; round < 10000; round++) {
        g_autoptr(VipsImage) image = vips_image_new();
        g_auto(Fd) fd = memfd_create("tiff", 0);
        guint32 first = 0;
        set_mutated(image, VIPS_META_EXIF_NAME, exif, sizeof exif, chance);
        set_mutated(image, VIPS_META_IPTC_NAME, iptc, sizeof iptc, chance);
        tiff_tags_read(image, -1);
        metadata_fit_iptc(image, round % 2);
        if (round % 3 == 0)
            metadata_remove_location(image);
        ck_assert(file_write(fd, empty, sizeof empty) && tiff_tags_write(image, fd));
        const off_t size = lseek(fd, 0, SEEK_END);
        ck_assert(pread(fd, &first, 4, 4) == 4 && first % 2 == 0 && first < size && size < 2000);
        grown += first != 8;
    }
    ck_assert_int_gt(grown, 4000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, mutated_tags_make_a_small_tiff_with_a_directory);
    tcase_add_test(tests, mutated_sidecars_keep_the_promises);
}
