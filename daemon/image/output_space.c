#include "daemon/image/output_space.h"

#include "daemon/base/files.h"
#include "daemon/base/options.h"
#include "daemon/base/remarks.h"
#include "vips-op/common/colorimetry.h"
#include "vips-op/common/extra_bands.h"
#include "vips-op/common/map_rows.h"
#include "vips-op/common/matrix_shaper.h"

static gboolean is_lab(const VipsImage *image)
{
    return image->Type == VIPS_INTERPRETATION_LAB || image->Type == VIPS_INTERPRETATION_LABS;
}

static gboolean is_cmyk(const VipsImage *image)
{
    return image->Type == VIPS_INTERPRETATION_CMYK;
}

static gboolean is_float(const VipsImage *image)
{
    return vips_band_format_isfloat(image->BandFmt);
}

static VipsInterpretation rgb_of_depth(const VipsImage *image)
{
    return image->BandFmt == VIPS_FORMAT_USHORT ? VIPS_INTERPRETATION_RGB16
                                                : VIPS_INTERPRETATION_sRGB;
}

static gboolean label_depth(VipsImage **colour, GError **error)
{
    const VipsInterpretation grey = (*colour)->BandFmt == VIPS_FORMAT_USHORT
                                        ? VIPS_INTERPRETATION_GREY16
                                        : VIPS_INTERPRETATION_B_W;

    return is_cmyk(*colour) ||
           pipeline_step(colour, error, "copy", "interpretation",
                         (*colour)->Bands == 1 ? grey : rgb_of_depth(*colour), NULL);
}

static void widen(gconstpointer, const VipsPel *in, VipsPel *out, int values)
{
    for (int i = 0; i < values; i++)
        ((guint16 *)out)[i] = 257 * in[i];
}

static void narrow(gconstpointer, const VipsPel *in, VipsPel *out, int values)
{
    for (int i = 0; i < values; i++)
        out[i] = (((const guint16 *)in)[i] + 128U) / 257;
}

static gboolean set_depth(VipsImage **colour, int depth, GError **error)
{
    const VipsBandFormat from = depth == 16 ? VIPS_FORMAT_UCHAR : VIPS_FORMAT_USHORT;
    const VipsBandFormat to = depth == 16 ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR;

    if (!depth || (*colour)->BandFmt != from)
        return TRUE;
    g_autoptr(VipsImage) changed = bhl_map_rows(*colour, to, depth == 16 ? widen : narrow, NULL);
    return changed ? g_set_object(colour, changed) && label_depth(colour, error) : fail_vips(error);
}

static gboolean declare(VipsImage **image, GBytes *profile, GError **error)
{
    if (!pipeline_step(image, error, "copy", NULL))
        return FALSE;
    bhl_declare_profile(*image, profile);
    return TRUE;
}

static gboolean spread_grey(VipsImage **colour, GError **error)
{
    g_autoptr(VipsImage) joined = NULL;

    if (vips_bandjoin((VipsImage *[]){*colour, *colour, *colour}, &joined, 3, NULL))
        return fail_vips(error);
    g_set_object(colour, joined);
    return pipeline_step(colour, error, "copy", "interpretation",
                         is_float(joined) ? VIPS_INTERPRETATION_scRGB : rgb_of_depth(joined), NULL);
}

/* NULL where it takes Little-CMS, which also reports a profile that is at fault. */
static VipsImage *convert_by_matrix(VipsImage *colour, const char *target)
{
    g_autoptr(GBytes) own = bhl_declared_profile(colour);
    g_autoptr(GBytes) from = own ? g_bytes_ref(own) : bhl_profile_load("srgb", NULL);
    g_autoptr(GBytes) to = bhl_profile_load(target, NULL);
    VipsImage *converted = from && to ? bhl_matrix_shaper_convert(colour, from, to) : NULL;

    if (converted)
        bhl_declare_profile(converted, to);
    return converted;
}

/* target is a name that libvips knows, or a file. wanted is the output's depth, or 0 for any. */
static gboolean convert(VipsImage **colour, const char *target, int wanted, GError **error)
{
    const int depth = (*colour)->BandFmt == VIPS_FORMAT_UCHAR ? 8 : 16;
    g_autoptr(VipsImage) converted =
        (wanted ? wanted : depth) == 8 ? convert_by_matrix(*colour, target) : NULL;

    if (converted)
        return g_set_object(colour, converted) && label_depth(colour, error);
    if (pipeline_step(colour, error, "icc_transform", "output-profile", target, "embedded", TRUE,
                      "input-profile", is_cmyk(*colour) ? "cmyk" : "srgb", "intent",
                      VIPS_INTENT_RELATIVE, "black-point-compensation", TRUE, "depth", depth, NULL))
        return TRUE;
    g_prefix_error(error, "cannot convert to that profile: ");
    return FALSE;
}

/* To floats in a linear space whose primaries are X, Y and Z. libvips's own conversions would take
 * the D50 of a file's Lab for D65, and its ICC export tints greys. */
static gboolean leave_lab(VipsImage **colour, GError **error)
{
    const cmsCIExyY *d50 = cmsD50_xyY();
    g_autoptr(GBytes) xyz = bhl_profile_new(
        "XYZ", &(BhlPrimaries){{d50->x, d50->y}, {1, 0}, {0, 1}, {0, 0}}, &bhl_linear_curve);
    VipsArrayDouble *white = vips_array_double_newv(3, 1.0, 1.0, 1.0);
    const gboolean done =
        pipeline_step(colour, error, "colourspace", "space", VIPS_INTERPRETATION_LAB, NULL) &&
        pipeline_step(colour, error, "Lab2XYZ", "temp", white, NULL) &&
        pipeline_step(colour, error, "copy", "interpretation", VIPS_INTERPRETATION_scRGB, NULL);

    vips_area_unref(VIPS_AREA(white));
    return done && declare(colour, xyz, error);
}

/* Whether format cannot show colour in the space that it is in. */
static gboolean needs_srgb(VipsImage *colour, gboolean tagged, const Format *format)
{
    if (is_cmyk(colour))
        return !(format->holds & HOLDS_CMYK);
    return tagged && !(format->holds & (colour->Bands == 1 ? HOLDS_GREY : HOLDS_PROFILE));
}

/* target is what the output asks for, or NULL. With recode, the result is 8 or 16 bits. */
static gboolean set_space(VipsImage **colour, const Format *format, const char *target, int depth,
                          gboolean recode, GError **error)
{
    const gboolean lab = is_lab(*colour);

    if (lab && !recode && format->holds & HOLDS_LAB)
        return TRUE;
    if (lab && !leave_lab(colour, error))
        return FALSE;
    g_autoptr(GBytes) own = bhl_declared_profile(*colour);
    const gboolean stays_float =
        !lab && !recode && format->holds & HOLDS_FLOAT && (!own || format->holds & HOLDS_PROFILE);

    /* Without a profile, grey is sRGB's grey. */
    if (!own && (*colour)->Bands == 1 &&
        (target || (is_float(*colour) && !stays_float) ||
         (format->holds & (HOLDS_GREY | HOLDS_PROFILE)) == HOLDS_PROFILE) &&
        !spread_grey(colour, error))
        return FALSE;
    if (!declare(colour, own, error))
        return FALSE;
    if (is_float(*colour) && !stays_float) {
        if (!(own ? pipeline_scale(colour, 65535 / bhl_float_white(*colour), VIPS_FORMAT_USHORT,
                                   error) &&
                        label_depth(colour, error)
                  : pipeline_step(colour, error, "scRGB2sRGB", "depth", 16, NULL)))
            return FALSE;
        /* The profile's tones are likely linear, which 8 bits cannot hold. */
        if (own && !target)
            target = "srgb";
    }
    if (!target && needs_srgb(*colour, own != NULL, format))
        target = "srgb";
    const gboolean is_srgb = !own && !is_cmyk(*colour);
    if (target && !(is_srgb && g_str_equal(target, "srgb")) &&
        !convert(colour, target, depth, error))
        return FALSE;
    return !is_cmyk(*colour) || format->holds & HOLDS_CMYK ||
           fail(error, FAULT_INPUT, "%s files hold no CMYK; add format = tiff", format->name);
}

static gboolean fit_colour(VipsImage **colour, const Format *format, GVariant *options,
                           GError **error)
{
    const char *file = option_file(options, "profile"), *named = option_text(options, "profile");
    const int asked = option_int(options, "depth");
    const int depth = asked || format->holds & HOLDS_16_BITS ? asked : 8;
    g_auto(Fd) fd = file ? file_open(file, O_RDONLY, error) : -1;
    g_autofree char *target = file ? pipeline_name_for(fd) : g_strdup(named);

    if (file && fd < 0)
        return FALSE;
    if (target && !(format->holds & HOLDS_PROFILE) && !g_str_equal(target, "srgb"))
        return fail(error, FAULT_INPUT, "%s files hold no profile; add format = tiff",
                    format->name);
    return set_space(colour, format, target, depth, target || asked, error) &&
           set_depth(colour, depth, error);
}

/* paper + opacity * (colour - paper) */
static int flatten(VipsImage *colour, VipsImage *opacity, VipsImage **out)
{
    const double paper = is_cmyk(colour) ? 0 : bhl_alpha_white(colour);
    g_autoptr(VipsImage) scope = vips_image_new();
    VipsImage **t = (VipsImage **)vips_object_local_array(VIPS_OBJECT(scope), 3);

    return vips_linear1(colour, &t[0], 1, -paper, NULL) ||
           vips_multiply(t[0], opacity, &t[1], NULL) || vips_linear1(t[1], &t[2], 1, paper, NULL) ||
           bhl_cast_rounded(t[2], out, colour->BandFmt);
}

/* Gives colour those of the extra bands of straight that format holds. */
static int add_extras(VipsImage *colour, VipsImage *straight, const Format *format, VipsImage **out)
{
    const int colours = bhl_colour_bands(straight), alpha = bhl_alpha_band(straight);
    const int count = straight->Bands - colours;
    g_autoptr(VipsImage) extras = NULL;

    if (format->holds & HOLDS_CHANNELS)
        return bhl_extract_extras(straight, &extras, colours, count) ||
               bhl_join_extras(colour, extras, out);
    if (count > (alpha > 0))
        remark("%s files hold no saved selections or spot colours, so %d extra channel%s left out",
               format->name, count - (alpha > 0), count - (alpha > 0) > 1 ? "s are" : " is");
    if (!alpha)
        return vips_copy(colour, out, NULL);
    return bhl_extract_extras(straight, &extras, alpha, 1) ||
           (format->holds & HOLDS_ALPHA ? bhl_join_extras : flatten)(colour, extras, out);
}

/* Whether format takes the extra bands of image just as they are. */
static gboolean holds_extras(VipsImage *image, const Format *format)
{
    return format->holds & HOLDS_CHANNELS ||
           (format->holds & HOLDS_ALPHA && !bhl_is_premultiplied(image) &&
            image->Bands == bhl_colour_bands(image) + 1 && bhl_alpha_band(image));
}

/* Replaces *image by its fitted colours and its extra bands. *colour is the former alone. */
static gboolean fit_with_extras(VipsImage **image, VipsImage **colour, const Format *format,
                                GVariant *options, GError **error)
{
    const gboolean premultiplied = bhl_is_premultiplied(*image);
    g_autoptr(VipsImage) straight = premultiplied ? NULL : g_object_ref(*image);
    g_autoptr(VipsImage) joined = NULL;

    if ((premultiplied && bhl_associate_alpha(*image, &straight, FALSE)) ||
        vips_extract_band(straight, colour, 0, "n", bhl_colour_bands(straight), NULL))
        return fail_vips(error);
    if (!fit_colour(colour, format, options, error))
        return FALSE;
    const gboolean unchanged =
        !option_file(options, "profile") && !option_text(options, "profile") &&
        (*colour)->BandFmt == straight->BandFmt && (*colour)->Bands == bhl_colour_bands(straight);
    if (unchanged && format->holds & HOLDS_PROFILE && holds_extras(*image, format))
        return TRUE;
    if (add_extras(*colour, straight, format, &joined))
        return fail_vips(error);
    g_clear_object(image);
    if (premultiplied && format->holds & HOLDS_CHANNELS)
        return !bhl_associate_alpha(joined, image, TRUE) || fail_vips(error);
    *image = g_steal_pointer(&joined);
    return TRUE;
}

gboolean output_space_fit(VipsImage **image, const Format *format, GVariant *options,
                          GError **error)
{
    g_autoptr(VipsImage) colour = NULL;

    if (!((*image)->Bands > bhl_colour_bands(*image)
              ? fit_with_extras(image, &colour, format, options, error)
              : fit_colour(image, format, options, error)))
        return FALSE;
    if (is_lab(*image))
        return pipeline_step(image, error, "copy", NULL);
    g_autoptr(GBytes) profile = bhl_declared_profile(colour ? colour : *image);
    g_autoptr(GError) cause = NULL;
    if (!profile && !(profile = bhl_assumed_profile(*image, &cause)))
        return fail(error, FAULT_SYSTEM, "%s", cause->message);
    return declare(image, profile, error);
}
