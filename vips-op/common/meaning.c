#include "vips-op/common/meaning.h"

#include "vips-op/common/failure.h"

static gboolean names_loader(VipsImage *image, const char *prefix)
{
    const char *loader = "";

    return vips_image_get_typeof(image, VIPS_META_LOADER) &&
           !vips_image_get_string(image, VIPS_META_LOADER, &loader) &&
           g_str_has_prefix(loader, prefix);
}

/* Files hold floats with white at 1, in their profile's curve. libvips computes floats on the scale
 * of the integers that they came from, and leaves the old profile on an image that it made linear.
 * It tags the two alike, but for the format that the header names. */
static gboolean names_float_format(VipsImage *image)
{
    return names_loader(image, "tiff") || names_loader(image, "jxl") ||
           vips_image_get_typeof(image, "pfm-scale");
}

static gboolean get_number(VipsImage *image, const char *field, double *number)
{
    return vips_image_get_typeof(image, field) && !vips_image_get_double(image, field, number);
}

int bhl_colour_bands(VipsImage *image)
{
    const gboolean tagged_grey =
        image->Type == VIPS_INTERPRETATION_B_W || image->Type == VIPS_INTERPRETATION_GREY16;

    /* Three grey images that were joined are still tagged as grey. Only a TIFF can really be grey
     * with two extra bands. */
    if (image->Bands < 3 || (tagged_grey && names_loader(image, "tiff")))
        return 1;
    return image->Type == VIPS_INTERPRETATION_CMYK && image->Bands >= 4 ? 4 : 3;
}

BhlExtra bhl_extra_kind(VipsImage *image, int band)
{
    const int colours = bhl_colour_bands(image);
    int *kinds = NULL, count = 0;

    if (vips_image_get_typeof(image, BHL_META_EXTRA_SAMPLES) == VIPS_TYPE_ARRAY_INT &&
        !vips_image_get_array_int(image, BHL_META_EXTRA_SAMPLES, &kinds, &count) &&
        count == image->Bands - colours)
        return (BhlExtra)kinds[band - colours];
    if (band > colours)
        return BHL_EXTRA_OTHER;
    return names_loader(image, "openexr") && vips_band_format_isfloat(image->BandFmt)
               ? BHL_EXTRA_ASSOCIATED_ALPHA
               : BHL_EXTRA_ALPHA;
}

int bhl_alpha_band(VipsImage *image)
{
    if (image->Coding != VIPS_CODING_NONE)
        return 0;
    for (int band = bhl_colour_bands(image); band < image->Bands; band++) {
        const BhlExtra kind = bhl_extra_kind(image, band);
        if (kind == BHL_EXTRA_ALPHA || kind == BHL_EXTRA_ASSOCIATED_ALPHA)
            return band;
    }
    return 0;
}

gboolean bhl_is_premultiplied(VipsImage *image)
{
    const int band = bhl_alpha_band(image);

    return band && bhl_extra_kind(image, band) == BHL_EXTRA_ASSOCIATED_ALPHA;
}

/* libvips 8.14 reads OpenEXR's alpha as 0 to 255, and its colours as 0 to 1. */
static gboolean has_scaled_alpha(VipsImage *image)
{
    return vips_version(0) == 8 && vips_version(1) == 14 && image->Bands == 4 &&
           names_loader(image, "openexr") && !vips_image_get_typeof(image, BHL_META_WHITE);
}

double bhl_alpha_white(VipsImage *image)
{
    if (vips_band_format_isint(image->BandFmt))
        return image->BandFmt == VIPS_FORMAT_UCHAR ? 255 : 65535;
    return has_scaled_alpha(image) ? 255 : bhl_float_white(image);
}

float bhl_float_white(VipsImage *image)
{
    double white = 0;

    if (get_number(image, BHL_META_WHITE, &white) && white >= 1)
        return (float)white;
    switch (image->Type) {
    case VIPS_INTERPRETATION_scRGB:
        return 1;
    case VIPS_INTERPRETATION_RGB16:
    case VIPS_INTERPRETATION_GREY16:
        return 65535;
    case VIPS_INTERPRETATION_sRGB:
        return vips_image_get_typeof(image, "pfm-scale") ? 1 : 255;
    default:
        return names_float_format(image) ? 1 : 255;
    }
}

gboolean bhl_is_linear(VipsImage *image)
{
    double linear = 0;

    if (!vips_band_format_isfloat(image->BandFmt))
        return FALSE;
    if (get_number(image, BHL_META_LINEAR, &linear))
        return linear != 0;
    return bhl_float_white(image) == 1 && !names_float_format(image);
}

gboolean bhl_assumes_linear(VipsImage *image)
{
    return bhl_is_linear(image) ||
           (vips_band_format_isfloat(image->BandFmt) && bhl_float_white(image) == 1);
}

VipsImage *bhl_declare_file(VipsImage *image)
{
    const double factors[] = {1, 1, 1, 1 / 255.0}, zeros[4] = {};
    VipsImage *out = NULL;

    if (has_scaled_alpha(image) ? vips_linear(image, &out, factors, zeros, 4, NULL)
                                : vips_copy(image, &out, NULL))
        return NULL;
    if (vips_band_format_isfloat(image->BandFmt)) {
        vips_image_set_double(out, BHL_META_WHITE, 1);
        vips_image_set_int(out, BHL_META_LINEAR, 0);
    }
    return out;
}

gboolean bhl_check_limits(VipsImage *image, GError **error)
{
    const VipsBandFormat format = image->BandFmt;

    if (VIPS_IMAGE_N_PELS(image) > BHL_MAX_PIXELS)
        return bhl_refuse(error, "%d x %d pixels is over the limit of %d gigapixels", image->Xsize,
                          image->Ysize, (int)(BHL_MAX_PIXELS / 1000000000));
    if (image->Bands > BHL_MAX_BANDS)
        return bhl_refuse(error, "%d bands is over the limit of %d", image->Bands, BHL_MAX_BANDS);
    if (image->Type == VIPS_INTERPRETATION_LABS && image->Bands >= 3 &&
        image->Coding == VIPS_CODING_NONE)
        return format == VIPS_FORMAT_SHORT ||
               bhl_refuse(error, "LabS pixels must be of the format short; cast them");
    return format == VIPS_FORMAT_UCHAR || format == VIPS_FORMAT_USHORT ||
           vips_band_format_isfloat(format) ||
           bhl_refuse(
               error,
               "pixels of the format %s have no known white; cast them to uchar, ushort or float",
               vips_enum_nick(VIPS_TYPE_BAND_FORMAT, format));
}
