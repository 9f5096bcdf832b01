#include "daemon/image/tap.h"

#include "daemon/codec/load.h"

#define SAMPLES "bhl-samples-of-tap"

enum {
    MOST_SAMPLES = 800 /* on the long side */
};

typedef struct {
    int step, width, height;
    VipsPel pixels[];
} Samples;

static inline void pick(VipsPel *to, const VipsPel *from, int count, gsize stride, gsize bytes)
{
    for (int i = 0; i < count; i++)
        memcpy(to + i * bytes, from + i * stride, bytes);
}

static int pass_on(VipsRegion *out, void *sequence, G_GNUC_UNUSED void *image, void *data,
                   G_GNUC_UNUSED gboolean *stop)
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

VipsImage *tap_new(VipsImage *image, GError **error)
{
    const int height = vips_image_get_page_height(image);
    const int step = (MAX(image->Xsize, height) + MOST_SAMPLES - 1) / MOST_SAMPLES;
    const Samples shape = {step, MAX((image->Xsize + step / 2) / step, 1),
                           MAX((height + step / 2) / step, 1)};
    Samples *samples =
        g_malloc0(sizeof shape + (gsize)shape.width * shape.height * VIPS_IMAGE_SIZEOF_PEL(image));
    g_autoptr(VipsImage) tap = vips_image_new();

    *samples = shape;
    g_object_set_data_full(G_OBJECT(tap), SAMPLES, samples, g_free);
    g_object_set_data_full(G_OBJECT(tap), "bhl-tapped", g_object_ref(image), g_object_unref);
    if (vips_image_pipelinev(tap, VIPS_DEMAND_STYLE_THINSTRIP, image, NULL) ||
        vips_image_generate(tap, vips_start_one, pass_on, vips_stop_one, image, samples)) {
        fail_vips(error);
        return NULL;
    }
    return g_steal_pointer(&tap);
}

VipsImage *tap_samples(VipsImage *tap, GError **error)
{
    static const char *const fields[] = {VIPS_META_ICC_NAME, VIPS_META_ORIENTATION};
    const Samples *samples = g_object_get_data(G_OBJECT(tap), SAMPLES);
    VipsImage *image = vips_image_new_from_memory_copy(
        samples->pixels, (gsize)samples->width * samples->height * VIPS_IMAGE_SIZEOF_PEL(tap),
        samples->width, samples->height, tap->Bands, tap->BandFmt);

    if (!image) {
        fail_vips(error);
        return NULL;
    }
    image->Coding = tap->Coding;
    image->Type = tap->Type;
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_auto(GValue) value = G_VALUE_INIT;
        if (vips_image_get_typeof(tap, fields[i]) && !vips_image_get(tap, fields[i], &value))
            vips_image_set(image, fields[i], &value);
    }
    return image;
}

VipsImage *tap_samples_of_file(const char *path, GError **error)
{
    g_autoptr(VipsImage) image = load_picture(path, FALSE, error);
    g_autoptr(VipsImage) tap = image ? tap_new(image, error) : NULL;

    return tap && (pipeline_read_through(tap) || fail_vips(error)) ? tap_samples(tap, error) : NULL;
}
