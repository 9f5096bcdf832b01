/* Damaged files must never crash or hang the code that walks their containers. */
#include "daemon/base/pipeline.h"
#include "daemon/codec/formats.h"
#include "tests/suite.h"

#include <sys/mman.h>

constexpr int ROUNDS = 400;
constexpr int SEED = 14;

static const struct {
    const char *format, *options;
} samples[] = {
    {"jpeg", ".jpg"},
    {"jpeg", ".jpg[interlace]"},
    {"tiff", ".tif"},
    {"tiff", ".tif[bigtiff,tile,tile-width=16,tile-height=16,pyramid,subifd]"},
    {"png", ".png"},
    {"webp", ".webp"},
    {"avif", ".avif[effort=0]"},
    {"jp2", ".jp2"},
    {"exr", NULL},
};

static GBytes *sample(const char *options)
{
    static const char exr[] = "v/1\1\2\0\0\0owner\0string\0\2\0\0\0us"
                              "chromaticities\0chromaticities\0\x20\0\0\0"
                              "333?\0\0\x80>\0\0\0>\0\0@?\0\0\0>\0\0\x80=\0\0\xa0>\0\0\xa8>";
    g_autoptr(VipsImage) image = NULL;
    g_autoptr(VipsImage) noise = NULL;
    void *data = NULL;
    size_t size = 0;

    if (!options)
        return g_bytes_new_static(exr, sizeof exr);
    ck_assert(!vips_gaussnoise(&noise, 64, 64, "seed", SEED, NULL));
    ck_assert(!vips_bandjoin((VipsImage *[]){noise, noise, noise, noise}, &image, 4, NULL));
    ck_assert(pipeline_step(&image, NULL, "cast", "format", VIPS_FORMAT_UCHAR, NULL));
    ck_assert(
        pipeline_step(&image, NULL, "copy", "interpretation", VIPS_INTERPRETATION_sRGB, NULL));
    ck_assert(!vips_image_write_to_buffer(image, options, &data, &size, NULL));
    return g_bytes_new_take(data, size);
}

/* Returns whether the facts could be read. */
static gboolean walk(const Container *container, const guint8 *data, gsize content, gsize size)
{
    g_auto(Fd) fd = memfd_create("sample", MFD_CLOEXEC);
    g_auto(FileFacts) facts = file_facts_new();
    g_autoptr(GError) error = NULL;

    ck_assert(file_write(fd, data, content) && !ftruncate(fd, (off_t)size));
    Reader file = reader_new(fd, "sample");
    const gboolean read = !container->read_facts || container->read_facts(&file, &facts, &error);
    ck_assert(read == !error);
    if (container->judge_tail)
        container->judge_tail(&file, (gint64)content);
    ck_assert(reader_check(&file, NULL));
    return read;
}

START_TEST(a_damaged_file_is_read_or_refused)
{
    enum {
        STRUCTURE = 500 /* bytes, at either end */
    };
    const Container *container = format_named(samples[_i].format)->container;
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);

    pipeline_start();
    g_autoptr(GBytes) whole = sample(samples[_i].options);
    const int size = (int)g_bytes_get_size(whole);
    ck_assert(walk(container, g_bytes_get_data(whole, NULL), size, size));
    for (int round = 0; round < ROUNDS; round++) {
        g_autofree guint8 *data = g_memdup2(g_bytes_get_data(whole, NULL), size);
        for (int changes = g_rand_int_range(random, 1, 6); changes; changes--) {
            const int at = g_rand_int_range(random, 0, MIN(size, STRUCTURE));
            const guint8 values[] = {0, 1, 0xff, g_rand_int(random)};
            data[g_rand_boolean(random) ? at : size - 1 - at] = values[g_rand_int(random) % 4];
        }
        walk(container, data, round % 2 ? size : g_rand_int_range(random, 1, size), size + 1000);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_damaged_file_is_read_or_refused, 0, G_N_ELEMENTS(samples));
}
