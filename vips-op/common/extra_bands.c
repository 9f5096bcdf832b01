#include "vips-op/common/extra_bands.h"

/* libvips keeps the unsigned extra samples of a Lab TIFF, bit for bit, in signed shorts. */
static VipsBandFormat extra_format(const VipsImage *image)
{
    return image->BandFmt == VIPS_FORMAT_SHORT ? VIPS_FORMAT_USHORT : image->BandFmt;
}

int bhl_extract_extras(VipsImage *image, VipsImage **out, int band, int n)
{
    g_autoptr(VipsImage) bands = NULL;
    g_autoptr(VipsImage) values = NULL;

    return vips_extract_band(image, &bands, band, "n", n, NULL) ||
                   vips_copy(bands, &values, "format", extra_format(image), NULL) ||
                   vips_linear1(values, out, 1 / bhl_alpha_white(image), 0, NULL)
               ? -1
               : 0;
}

int bhl_cast_rounded(VipsImage *image, VipsImage **out, VipsBandFormat format)
{
    g_autoptr(VipsImage) whole = NULL;

    if (vips_band_format_isint(format) && vips_rint(image, &whole, NULL))
        return -1;
    return vips_cast(whole ? whole : image, out, format, NULL);
}

static int join(VipsImage *colour, VipsImage *extras, double white, VipsImage **out)
{
    g_autoptr(VipsImage) scaled = NULL;
    g_autoptr(VipsImage) values = NULL;
    g_autoptr(VipsImage) bands = NULL;

    if (vips_linear1(extras, &scaled, white, 0, NULL) ||
        bhl_cast_rounded(scaled, &values, extra_format(colour)) ||
        vips_copy(values, &bands, "format", colour->BandFmt, NULL))
        return -1;
    return vips_bandjoin2(colour, bands, out, NULL);
}

int bhl_join_extras(VipsImage *colour, VipsImage *extras, VipsImage **out)
{
    return join(colour, extras, bhl_alpha_white(colour), out);
}

int bhl_associate_alpha(VipsImage *image, VipsImage **out, gboolean associated)
{
    const int colours = bhl_colour_bands(image), count = image->Bands - colours;
    const int alpha = bhl_alpha_band(image) - colours;
    g_autoptr(VipsImage) scope = vips_image_new();
    VipsImage **t = (VipsImage **)vips_object_local_array(VIPS_OBJECT(scope), 6);
    g_autofree int *kinds = g_new(int, count);

    /* libvips's quotient is 0 where the divisor is. */
    if (vips_extract_band(image, &t[0], 0, "n", colours, NULL) ||
        bhl_extract_extras(image, &t[1], colours, count) ||
        vips_extract_band(t[1], &t[2], alpha, NULL) ||
        (associated ? vips_multiply : vips_divide)(t[0], t[2], &t[3], NULL) ||
        bhl_cast_rounded(t[3], &t[4], image->BandFmt) ||
        join(t[4], t[1], bhl_alpha_white(image), &t[5]) ||
        vips_copy(t[5], out, "interpretation", image->Type, NULL))
        return -1;
    for (int i = 0; i < count; i++)
        kinds[i] = bhl_extra_kind(image, colours + i);
    kinds[alpha] = associated ? BHL_EXTRA_ASSOCIATED_ALPHA : BHL_EXTRA_ALPHA;
    vips_image_set_array_int(*out, BHL_META_EXTRA_SAMPLES, kinds, count);
    return 0;
}
