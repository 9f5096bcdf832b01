#include "daemon/thumbnail/thumbnail.h"

#include "daemon/base/options.h"
#include "daemon/codec/load.h"
#include "daemon/image/rendition.h"

constexpr int QUALITY = 85;

/* 8 bits, in memory. */
static VipsImage *shape(VipsImage *sampler)
{
    g_autoptr(VipsImage) image = thumbnail_sampler_picture(sampler);

    if (!image)
        return NULL;
    g_autoptr(GVariant) plain = options_with(NULL, "metadata", "none");
    /* Browsers convert RGB themselves. */
    g_autoptr(GVariant) options =
        options_with(plain, "profile", image->Type == VIPS_INTERPRETATION_CMYK ? "srgb" : NULL);
    g_autoptr(VipsImage) shaped = rendition_shape(image, format_named("jpeg"), options, NULL);
    g_autoptr(VipsImage) bytes = NULL;
    return shaped && !vips_cast_uchar(shaped, &bytes, NULL) ? vips_image_copy_memory(bytes) : NULL;
}

static GBytes *encode(VipsImage *image)
{
    void *data = NULL;
    size_t size = 0;

    return image && !vips_jpegsave_buffer(image, &data, &size, "Q", QUALITY, NULL)
               ? g_bytes_new_take(data, size)
               : NULL;
}

Appearance thumbnail_pair(VipsImage *source, VipsImage *result, GBytes **before, GBytes **after)
{
    g_autoptr(VipsImage) first = shape(source);
    g_autoptr(VipsImage) second = shape(result);

    *before = encode(first);
    *after = encode(second);
    if (!first || !second || first->Xsize != second->Xsize || first->Ysize != second->Ysize)
        return (Appearance){};
    return appearance_of(first, second);
}

GBytes *thumbnail_of_file(const char *path)
{
    g_autoptr(VipsImage) image = load_picture(path, FALSE, NULL);

    if (!image || !thumbnail_sampler_insert(&image, NULL) || !pipeline_read_through(image))
        return NULL;
    g_autoptr(VipsImage) shaped = shape(image);
    return encode(shaped);
}
