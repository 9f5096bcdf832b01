#include "daemon/thumbnail/thumbnail_sampler.h"

#define SAMPLES "bhl-thumbnail-samples"

/* Both count along the long side. */
constexpr int MOST_SAMPLES = 800;
constexpr int LEAST_TO_HALVE = 500;

typedef struct {
    int step, width, height;
    VipsPel pixels[];
} Samples;

static inline void pick(VipsPel *to, const VipsPel *from, int count, gsize stride, gsize bytes)
{
    for (int i = 0; i < count; i++)
        memcpy(to + i * bytes, from + i * stride, bytes);
}

static int pass_on(VipsRegion *out, void *sequence, [[maybe_unused]] void *image, void *data,
                   [[maybe_unused]] gboolean *stop)
{
    VipsRegion *in = sequence;
    Samples *samples = data;
    const VipsRect *area = &out->valid;
    const int step = samples->step;
    const gsize bytes = VIPS_IMAGE_SIZEOF_PEL(out->im);
    const int left = (area->left + step - 1) / step, top = (area->top + step - 1) / step;
    const int right = MIN((VIPS_RECT_RIGHT(area) + step - 1) / step, samples->width);
    const int bottom = MIN((VIPS_RECT_BOTTOM(area) + step - 1) / step, samples->height);

    if (vips_region_prepare(in, area) || vips_region_region(out, in, area, area->left, area->top))
        return -1;
    for (int y = top; y < bottom && left < right; y++) {
        VipsPel *to = samples->pixels + ((gsize)y * samples->width + left) * bytes;
        const VipsPel *from = VIPS_REGION_ADDR(in, left * step, y * step);
        /* With the usual size as a constant, the copy is two moves rather than a call. */
        if (bytes == 3)
            pick(to, from, right - left, step * bytes, 3);
        else
            pick(to, from, right - left, step * bytes, bytes);
    }
    return 0;
}

gboolean thumbnail_sampler_insert(VipsImage **image, GError **error)
{
    VipsImage *in = *image;
    const int height = vips_image_get_page_height(in);
    const int step = (MAX(in->Xsize, height) + MOST_SAMPLES - 1) / MOST_SAMPLES;
    const Samples shape = {step, MAX((in->Xsize + step / 2) / step, 1),
                           MAX((height + step / 2) / step, 1)};
    Samples *samples =
        g_malloc0(sizeof shape + (gsize)shape.width * shape.height * VIPS_IMAGE_SIZEOF_PEL(in));
    g_autoptr(VipsImage) sampler = vips_image_new();

    *samples = shape;
    g_object_set_data_full(G_OBJECT(sampler), SAMPLES, samples, g_free);
    g_object_set_data_full(G_OBJECT(sampler), "bhl-sampled", g_object_ref(in), g_object_unref);
    if (vips_image_pipelinev(sampler, VIPS_DEMAND_STYLE_THINSTRIP, in, NULL) ||
        vips_image_generate(sampler, vips_start_one, pass_on, vips_stop_one, in, samples))
        return fail_vips(error);
    return g_set_object(image, sampler);
}

/* The mean of each two by two samples. vips_shrink() would cost more than encoding the result. */
static void average_bytes(const Samples *samples, VipsImage *half)
{
    const int bands = half->Bands, line = samples->width * bands;
    VipsPel *to = half->data;

    for (int y = 0; y < half->Ysize; y++) {
        const VipsPel *from = samples->pixels + (gsize)2 * y * line;
        for (int x = 0; x < half->Xsize; x++, from += bands)
            for (int band = 0; band < bands; band++, from++)
                *to++ = (from[0] + from[bands] + from[line] + from[line + bands] + 2) / 4;
    }
}

/* With the format and metadata of like, and pixels that are yet to be written. */
static VipsImage *picture_new(VipsImage *like, int width, int height)
{
    g_autoptr(VipsImage) image = vips_image_new_memory();

    if (vips_image_pipelinev(image, VIPS_DEMAND_STYLE_ANY, like, NULL))
        return NULL;
    image->Xsize = width;
    image->Ysize = height;
    vips_image_remove(image, VIPS_META_PAGE_HEIGHT);
    return vips_image_write_prepare(image) ? NULL : g_steal_pointer(&image);
}

VipsImage *thumbnail_sampler_picture(VipsImage *sampler)
{
    const Samples *samples = g_object_get_data(G_OBJECT(sampler), SAMPLES);
    const int width = samples->width, height = samples->height;
    /* Averaging calms the aliasing of picked pixels. */
    const gboolean halve = sampler->Coding == VIPS_CODING_NONE && MIN(width, height) >= 2 &&
                           MAX(width, height) >= LEAST_TO_HALVE;
    const int by = halve && sampler->BandFmt == VIPS_FORMAT_UCHAR ? 2 : 1;
    g_autoptr(VipsImage) image = picture_new(sampler, width / by, height / by);

    if (!image)
        return NULL;
    if (by == 2)
        average_bytes(samples, image);
    else
        memcpy(image->data, samples->pixels, VIPS_IMAGE_SIZEOF_IMAGE(image));
    if (halve && by == 1 &&
        !pipeline_step(&image, NULL, "shrink", "hshrink", 2.0, "vshrink", 2.0, NULL))
        return NULL;
    return g_steal_pointer(&image);
}
