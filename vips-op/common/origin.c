#include "vips-op/common/origin.h"

/* Holds the answer plus 1. */
#define ORIGIN_KEY "bhl-origin"

/* Images in memory and in .v files name the loader of whatever they were computed from. */
static gboolean is_file(VipsImage *image)
{
    const char *loader = "";

    if (image->dtype == VIPS_IMAGE_PARTIAL && vips_image_get_typeof(image, VIPS_META_LOADER))
        vips_image_get_string(image, VIPS_META_LOADER, &loader);
    return g_str_has_prefix(loader, "tiff") || g_str_has_prefix(loader, "jxl") ||
           g_str_has_prefix(loader, "ppm");
}

int bhl_origin_bands(VipsImage *image)
{
    const VipsInterpretation space = image->Type;
    const gboolean real = vips_band_format_isfloat(image->BandFmt);

    while (vips_band_format_isfloat(image->BandFmt) == real && image->Type == space) {
        const int inherited = GPOINTER_TO_INT(g_object_get_data(G_OBJECT(image), ORIGIN_KEY));
        if (inherited)
            return inherited - 1;
        /* The last link is an operation's first input. Beyond a loader lie its own workings. */
        VipsImage *input = image->upstream ? g_slist_last(image->upstream)->data : NULL;
        if (!input || !vips_image_get_typeof(input, VIPS_META_LOADER))
            return is_file(image) ? image->Bands : 0;
        image = input;
    }
    return 0;
}

float bhl_float_white(VipsImage *image)
{
    if (image->Type == VIPS_INTERPRETATION_RGB16 || image->Type == VIPS_INTERPRETATION_GREY16)
        return 65535;
    return image->Type == VIPS_INTERPRETATION_scRGB || bhl_origin_bands(image) ? 1 : 255;
}

void bhl_origin_inherit(VipsImage *original, VipsImage *copy)
{
    g_object_set_data(G_OBJECT(copy), ORIGIN_KEY, GINT_TO_POINTER(bhl_origin_bands(original) + 1));
}
