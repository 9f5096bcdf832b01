/* Usage: mixture_only SOURCE EXAMPLE OUT
 * The paper's second stage without its first, on 8-bit sRGB pictures, for methods.py. */
#include "core/colour/recolour.h"
#include "core/fit/pair.h"
#include "core/map/bake.h"
#include "vips-op/common/libvips.h"

static VipsImage *load(const char *name)
{
    g_autoptr(VipsImage) file = vips_image_new_from_file(name, NULL);
    VipsImage *image = file ? vips_image_copy_memory(file) : NULL;

    if (!image || image->Bands != 3 || image->BandFmt != VIPS_FORMAT_UCHAR)
        vips_error_exit("%s must be 8-bit RGB", name);
    return image;
}

static BhlSamples *sample(VipsImage *image, const BhlSpace *srgb)
{
    const int width = MIN(image->Xsize, BHL_BLOCK), height = MIN(image->Ysize, BHL_BLOCK);
    BhlSamples *samples = bhl_samples_new(width, height);

    for (int y = 0; y < height; y++) {
        const BhlColours row = bhl_colours_view(samples->lab, y * width, width);
        for (int x = 0; x < width; x++) {
            const VipsPel *pixel =
                VIPS_IMAGE_ADDR(image, x * image->Xsize / width, y * image->Ysize / height);
            for (int k = 0; k < 3; k++)
                row.c[k][x] = pixel[k] / 255.0f;
            samples->lab->weight[y * width + x] = 1.0f / samples->lab->n;
        }
        bhl_space_to_lab(srgb, &row);
    }
    return samples;
}

int main(int argc, char **argv)
{
    BhlSpace srgb;

    if (VIPS_INIT(argv[0]) || argc != 4)
        vips_error_exit("usage: mixture_only SOURCE EXAMPLE OUT");
    bhl_space_init_srgb(&srgb);
    g_autoptr(VipsImage) source = load(argv[1]), example = load(argv[2]);
    g_autoptr(BhlSamples) from = sample(source, &srgb), to = sample(example, &srgb);
    g_autoptr(BhlMap) map =
        bhl_paper_mixture(&(BhlPair){bhl_analyse(from), bhl_analyse(to), 20, 0.5f}, NULL);
    BhlLook *look = map ? bhl_bake(map, &(BhlKeep){}, &srgb) : NULL;
    if (!look)
        vips_error_exit("the fit failed");

    g_autoptr(BhlRecolour) recolour = bhl_recolour_new(look, 1, &srgb, BHL_DEPTH_8);
    g_autofree VipsPel *pixels = g_memdup2(source->data, VIPS_IMAGE_SIZEOF_IMAGE(source));
    bhl_recolour_row(recolour, pixels, source->data, source->Xsize * source->Ysize);
    if (vips_image_write_to_file(source, argv[3], NULL))
        vips_error_exit(NULL);
    return 0;
}
