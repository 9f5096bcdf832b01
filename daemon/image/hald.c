#include "daemon/image/hald.h"

#include "daemon/codec/load.h"

#include <math.h>

/* Each row of a Hald image of level n is n ramps of red, which no photograph is. */
gboolean hald_recognise(const char *path)
{
    g_autoptr(VipsImage) image = load_picture(path, FALSE, NULL);
    const int level = image ? (int)lround(cbrt(image->Xsize)) : 0, ramp = level * level;
    int rising = 0;

    if (level < 2 || image->Xsize != level * ramp || image->Ysize != image->Xsize ||
        image->Bands < 3 || !pipeline_step(&image, NULL, "extract_band", "band", 0, NULL) ||
        !pipeline_step(&image, NULL, "cast", "format", VIPS_FORMAT_FLOAT, NULL))
        return FALSE;
    g_autofree float *red = vips_image_write_to_memory(image, NULL);
    const int ramps = level * image->Ysize;
    for (gsize i = 1; red && i < (gsize)ramps; i++) {
        const float *start = red + i * ramp;
        rising += start[-1] > start[0] && start[0] < start[ramp - 1];
    }
    return rising > 0.9 * ramps;
}
