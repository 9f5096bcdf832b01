#include "daemon/image/output_space.h"

#include "daemon/base/files.h"
#include "daemon/base/options.h"

static gboolean has_profile(VipsImage *image)
{
    return vips_image_get_typeof(image, VIPS_META_ICC_NAME) != 0;
}

static gboolean label_depth(VipsImage **image, GError **error)
{
    const gboolean deep = (*image)->BandFmt == VIPS_FORMAT_USHORT;
    const VipsInterpretation rgb = deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
    const VipsInterpretation grey = deep ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;

    return (*image)->Type == VIPS_INTERPRETATION_CMYK ||
           pipeline_step(image, error, "copy", "interpretation", (*image)->Bands < 3 ? grey : rgb,
                         NULL);
}

static gboolean set_depth(VipsImage **image, int depth, GError **error)
{
    const VipsBandFormat from = depth == 16 ? VIPS_FORMAT_UCHAR : VIPS_FORMAT_USHORT;
    const VipsBandFormat to = depth == 16 ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR;

    return (*image)->BandFmt != from || (*image)->Coding != VIPS_CODING_NONE ||
           (pipeline_scale(image, depth == 16 ? 257 : 1 / 257.0, to, error) &&
            label_depth(image, error));
}

static gboolean is_lab(const VipsImage *image)
{
    return image->Type == VIPS_INTERPRETATION_LAB || image->Type == VIPS_INTERPRETATION_LABS;
}

/* To 16 bits: in its own profile if it has one, and otherwise from linear light to sRGB. */
static gboolean leave_float(VipsImage **image, GError **error)
{
    const gboolean tagged = has_profile(*image), alpha = vips_image_hasalpha(*image);
    const int colours = (*image)->Bands - alpha;
    g_autoptr(VipsImage) colour = g_object_ref(*image);
    g_autoptr(VipsImage) opacity = g_object_ref(*image);
    g_autoptr(VipsImage) joined = NULL;

    if (tagged)
        return pipeline_scale(image, 65535, VIPS_FORMAT_USHORT, error) && label_depth(image, error);
    /* Releases of libvips disagree on the range of a float alpha, so it goes by itself. */
    if (!pipeline_step(&colour, error, "extract_band", "band", 0, "n", colours, NULL))
        return FALSE;
    VipsImage *three[] = {colour, colour, colour};
    if (vips_bandjoin(three, &joined, colours == 1 ? 3 : 1, NULL))
        return fail_vips(error);
    if (!pipeline_step(&joined, error, "scRGB2sRGB", "depth", 16, NULL))
        return FALSE;
    if (!alpha)
        return g_set_object(image, joined);
    if (!pipeline_step(&opacity, error, "extract_band", "band", colours, NULL) ||
        !pipeline_scale(&opacity, 65535, VIPS_FORMAT_USHORT, error))
        return FALSE;
    g_clear_object(image);
    return !vips_bandjoin2(joined, opacity, image, NULL) || fail_vips(error);
}

static gboolean leave_lab(VipsImage **image, GError **error)
{
    if (!pipeline_step(image, error, "colourspace", "space", VIPS_INTERPRETATION_RGB16, NULL) ||
        !pipeline_step(image, error, "copy", NULL))
        return FALSE;
    vips_image_remove(*image, VIPS_META_ICC_NAME);
    return TRUE;
}

static gboolean convert(VipsImage **image, const char *profile, GError **error)
{
    const gboolean deep = (*image)->BandFmt == VIPS_FORMAT_USHORT;
    const gboolean cmyk = (*image)->Type == VIPS_INTERPRETATION_CMYK;

    if ((*image)->Bands < 3 && !has_profile(*image) &&
        !pipeline_step(image, error, "colourspace", "space",
                       deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB, NULL))
        return FALSE;
    if (pipeline_step(image, error, "icc_transform", "output-profile", profile, "embedded", TRUE,
                      "input-profile", cmyk ? "cmyk" : "srgb", "intent", VIPS_INTENT_RELATIVE,
                      "black-point-compensation", TRUE, "depth", deep ? 16 : 8, NULL))
        return TRUE;
    g_prefix_error(error, "cannot convert to that profile: ");
    return FALSE;
}

/* Float files have an alpha of 0 to 1, but libvips 8.14 reads OpenEXR's as 0 to 255. */
static gboolean unscale_alpha(VipsImage **image, GError **error)
{
    const double factors[] = {1, 1, 1, 1 / 255.0}, zeros[4] = {0};
    g_autoptr(VipsImage) scaled = NULL;
    const char *loader = NULL;

    if (vips_version(1) > 14 || (*image)->Bands != 4 ||
        !vips_image_get_typeof(*image, VIPS_META_LOADER) ||
        vips_image_get_string(*image, VIPS_META_LOADER, &loader) ||
        !g_str_equal(loader, "openexrload"))
        return TRUE;
    return vips_linear(*image, &scaled, factors, zeros, 4, NULL) ? fail_vips(error)
                                                                 : g_set_object(image, scaled);
}

static gboolean set_space(VipsImage **image, const Format *format, GVariant *options,
                          GError **error)
{
    const char *file = option_file(options, "profile"), *profile = option_text(options, "profile");
    const gboolean asked = file || profile, recoded = asked || option_int(options, "depth");
    const gboolean floating = vips_band_format_isfloat((*image)->BandFmt) && !is_lab(*image);
    g_auto(Fd) fd = file ? file_open(file, O_RDONLY, error) : -1;
    g_autofree char *name = file ? pipeline_name_for(fd) : NULL;

    if (file && fd < 0)
        return FALSE;
    if (asked && !(format->holds & HOLDS_PROFILE) && g_strcmp0(profile, "srgb") != 0)
        return fail(error, FAULT_INPUT, "%s files hold no profile; add format = tiff",
                    format->name);
    if (is_lab(*image) && (recoded || !(format->holds & HOLDS_LAB)) && !leave_lab(image, error))
        return FALSE;
    if (floating && (recoded || !(format->holds & HOLDS_FLOAT))) {
        if (!leave_float(image, error))
            return FALSE;
        /* Its tones are likely linear, which 8 bits cannot hold. */
        if (!asked && has_profile(*image))
            profile = "srgb";
    }
    if (!asked && (((*image)->Type == VIPS_INTERPRETATION_CMYK && !(format->holds & HOLDS_CMYK)) ||
                   (has_profile(*image) &&
                    !(format->holds & ((*image)->Bands < 3 ? HOLDS_GREY : HOLDS_PROFILE)))))
        profile = "srgb";
    if ((name || profile) && !convert(image, name ? name : profile, error))
        return FALSE;
    return (*image)->Type != VIPS_INTERPRETATION_CMYK || format->holds & HOLDS_CMYK ||
           fail(error, FAULT_INPUT, "%s files hold no CMYK; add format = tiff", format->name);
}

static gboolean flatten(VipsImage **image, GError **error)
{
    const double most = (*image)->BandFmt == VIPS_FORMAT_USHORT ? 65535 : 255;
    VipsArrayDouble *white =
        vips_array_double_newv(1, (*image)->Type == VIPS_INTERPRETATION_CMYK ? 0.0 : most);
    const gboolean good = pipeline_step(image, error, "flatten", "background", white, NULL);

    vips_area_unref(VIPS_AREA(white));
    return good;
}

gboolean colour_fit(VipsImage **image, const Format *format, GVariant *options, GError **error)
{
    const int asked = option_int(options, "depth");
    const int depth = asked ? asked : format->holds & HOLDS_16_BITS ? 0 : 8;

    return unscale_alpha(image, error) && set_space(image, format, options, error) &&
           (!depth || set_depth(image, depth, error)) &&
           (!vips_image_hasalpha(*image) || format->holds & HOLDS_ALPHA || flatten(image, error));
}
