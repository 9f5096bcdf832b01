/* Usage: in_process SOURCE EXAMPLE SAME_SET
 * Times what a whole command hides, for speed.py: the fit and the 8-bit look-up.
 * The pictures are 8-bit sRGB; SAME_SET is another frame of the source's set. */
#include "bench/clock.h"
#include "core/colour/kernels.h"
#include "vips-op/bhl.h"
#include "vips-op/common/libvips.h"

constexpr int ROUNDS = 21;

static VipsImage *open_picture(const char *name)
{
    VipsImage *image = vips_image_new_from_file(name, "access", VIPS_ACCESS_SEQUENTIAL, NULL);

    if (!image)
        vips_error_exit(NULL);
    return image;
}

static VipsImage *decode(const char *name)
{
    g_autoptr(VipsImage) file = open_picture(name);

    return vips_image_copy_memory(file);
}

/* A new image over the same pixels has no samples kept with it. */
static VipsImage *afresh(VipsImage *image)
{
    return vips_image_new_from_memory(image->data, VIPS_IMAGE_SIZEOF_IMAGE(image), image->Xsize,
                                      image->Ysize, 3, VIPS_FORMAT_UCHAR);
}

static void time_fit(VipsImage *source, const char *example_name, gboolean keep_example)
{
    g_autoptr(VipsImage) example = decode(example_name);
    double times[ROUNDS];
    g_autofree char *chosen = NULL;

    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(VipsImage) given = keep_example ? g_object_ref(example) : afresh(example),
                             look = NULL;
        g_clear_pointer(&chosen, g_free);
        const double start = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
        if (vips_bhl_fit(source, given, &look, "chosen", &chosen, NULL))
            vips_error_exit(NULL);
        times[round] = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - start;
    }
    printf("| sample and fit, auto choosing %s%s | %.1f ms of CPU |\n", chosen,
           keep_example ? ", example kept" : "", median(times, ROUNDS));
}

static void time_lookup(VipsImage *source)
{
    const char *const names[BHL_TIER_COUNT] = {"plain C", "AVX2", "AVX-512"};
    g_autoptr(BhlTable) identity = bhl_table_bake(36, NULL, NULL);
    g_autoptr(BhlTable8) table = bhl_table_to_8(identity);
    g_autofree guint8 *row = g_malloc(VIPS_IMAGE_SIZEOF_LINE(source));
    double times[ROUNDS];

    for (BhlTier tier = 0; tier <= bhl_best_tier(); tier++) {
        for (int round = 0; round < ROUNDS; round++) {
            const double start = milliseconds(CLOCK_THREAD_CPUTIME_ID);
            for (int y = 0; y < source->Ysize; y++)
                bhl_colour_kernels_of(tier)->lookup8(table, VIPS_IMAGE_ADDR(source, 0, y), row,
                                                     source->Xsize);
            times[round] = milliseconds(CLOCK_THREAD_CPUTIME_ID) - start;
        }
        printf("| 8-bit look-up, %s | %.0f Mpx/s |\n", names[tier],
               (double)VIPS_IMAGE_N_PELS(source) / median(times, ROUNDS) / 1e3);
    }
}

int main(int argc, char **argv)
{
    if (VIPS_INIT(argv[0]) || argc != 4)
        vips_error_exit("usage: in_process SOURCE EXAMPLE SAME_SET");
    vips_cache_set_max(0);
    g_autoptr(VipsImage) source = decode(argv[1]);

    printf("| Work | Cost |\n|---|---|\n");
    for (int i = 0; i < 4; i++)
        time_fit(source, argv[2 + i / 2], i % 2);
    time_lookup(source);
    return 0;
}
