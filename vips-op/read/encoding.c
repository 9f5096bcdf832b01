#include "vips-op/read/encoding.h"

#include "vips-op/common/failure.h"
#include "vips-op/read/profile.h"

#include <math.h>

static void encoding_clear(gpointer data)
{
    BhlEncoding *encoding = data;

    g_bytes_unref(encoding->profile);
    g_free(encoding->grey_space);
    g_clear_pointer(&encoding->to_lab, cmsDeleteTransform);
    g_clear_pointer(&encoding->from_lab, cmsDeleteTransform);
}

BhlEncoding *bhl_encoding_ref(BhlEncoding *encoding)
{
    return g_atomic_rc_box_acquire(encoding);
}

void bhl_encoding_unref(BhlEncoding *encoding)
{
    g_atomic_rc_box_release_full(encoding, encoding_clear);
}

static cmsHTRANSFORM new_transform(const BhlEncoding *encoding, gboolean to_lab)
{
    const cmsUInt32Number device = COLORSPACE_SH(encoding->colour_bands == 4 ? PT_CMYK : PT_RGB) |
                                   CHANNELS_SH(encoding->colour_bands) | BYTES_SH(2);
    const cmsUInt32Number flags = cmsFLAGS_BLACKPOINTCOMPENSATION;
    g_autoptr(BhlProfile) profile = bhl_profile_open(encoding->profile, NULL);
    g_autoptr(BhlProfile) lab = cmsCreateLab4Profile(NULL);

    if (!profile)
        return NULL;
    return to_lab
               ? cmsCreateTransform(profile, device, lab, TYPE_Lab_16, INTENT_RELATIVE_COLORIMETRIC,
                                    flags)
               : cmsCreateTransform(lab, TYPE_Lab_16, profile, device, INTENT_RELATIVE_COLORIMETRIC,
                                    flags | cmsFLAGS_HIGHRESPRECALC);
}

static gboolean go_through_profile(BhlEncoding *encoding, GError **error)
{
    if (encoding->format == VIPS_FORMAT_FLOAT)
        return bhl_refuse(error, "a float picture must be grey, or RGB with a matrix profile");
    if (!encoding->profile && !(encoding->profile = bhl_profile_load("cmyk", error)))
        return FALSE;
    encoding->kind = BHL_KIND_PROFILED;
    encoding->depth = BHL_DEPTH_16;
    bhl_space_init_lab(&encoding->space);
    encoding->to_lab = encoding->colour_bands > 1 ? new_transform(encoding, TRUE) : NULL;
    return encoding->to_lab || bhl_refuse(error, "its ICC profile cannot be used; assign another");
}

/* Colour management prefers a profile's tables to its matrix, which may then be rough or, to expose
 * programs that use it, wrong on purpose. */
static gboolean has_tables(const BhlEncoding *encoding, BhlProfile *profile)
{
    return encoding->colour_bands == 3 && encoding->format != VIPS_FORMAT_FLOAT &&
           cmsIsTag(profile, cmsSigAToB0Tag);
}

static gboolean find_space(BhlEncoding *encoding, VipsImage *image, gboolean use_profile,
                           GError **error)
{
    encoding->profile = use_profile ? bhl_declared_profile(image) : NULL;
    if (!encoding->profile)
        return encoding->colour_bands == 4
                   ? go_through_profile(encoding, error)
                   : bhl_space_init_rgb(&encoding->space, NULL,
                                        bhl_assumes_linear(image) ? NULL : bhl_srgb_tone, NULL);
    g_autoptr(BhlProfile) profile = bhl_profile_open(encoding->profile, error);
    if (!profile || !bhl_check_dynamic_range(profile, error))
        return FALSE;
    return (encoding->colour_bands < 4 && !has_tables(encoding, profile) &&
            bhl_profile_to_space(profile, bhl_is_linear(image), &encoding->space)) ||
           go_through_profile(encoding, error);
}

BhlEncoding *bhl_encoding_new(VipsImage *image, gboolean use_profile, GError **error)
{
    g_autoptr(BhlEncoding) encoding = g_atomic_rc_box_new0(BhlEncoding);

    encoding->format = image->BandFmt;
    encoding->bands = image->Bands;
    encoding->colour_bands = bhl_colour_bands(image);
    encoding->alpha_band = bhl_alpha_band(image);
    encoding->kind = encoding->colour_bands == 1 ? BHL_KIND_GREY : BHL_KIND_RGB;
    encoding->depth = image->BandFmt == VIPS_FORMAT_UCHAR   ? BHL_DEPTH_8
                      : image->BandFmt == VIPS_FORMAT_FLOAT ? BHL_DEPTH_FLOAT
                                                            : BHL_DEPTH_16;
    if (encoding->depth == BHL_DEPTH_FLOAT)
        encoding->white = bhl_float_white(image);
    if (image->BandFmt == VIPS_FORMAT_SHORT) {
        encoding->kind = BHL_KIND_LABS;
        bhl_space_init_lab(&encoding->space);
    } else if (!find_space(encoding, image, use_profile, error))
        return NULL;
    return g_steal_pointer(&encoding);
}

/* A camera's or a scanner's profile has tables to Lab, and none back. */
static gboolean is_input_only(const BhlEncoding *encoding)
{
    g_autoptr(BhlProfile) profile = bhl_profile_open(encoding->profile, NULL);

    return !cmsIsTag(profile, cmsSigBToA0Tag) && !cmsIsTag(profile, cmsSigBToA1Tag);
}

/* Eight bits would band in a space as wide as ProPhoto. */
static BhlEncoding *in_working_space(BhlEncoding *encoding, GError **error)
{
    g_autoptr(BhlEncoding) result = g_atomic_rc_box_dup(sizeof *encoding, encoding);

    result->to_lab = result->from_lab = NULL;
    result->profile = encoding->colour_bands == 4             ? bhl_profile_load("cmyk", error)
                      : encoding->format == VIPS_FORMAT_UCHAR ? bhl_profile_new_adobe_rgb()
                                                              : bhl_profile_new_wide();
    result->working_space = encoding->colour_bands == 4 ? "libvips's press CMYK"
                            : encoding->format == VIPS_FORMAT_UCHAR
                                ? "Adobe RGB"
                                : "ProPhoto RGB with sRGB's curve";
    if (!result->profile)
        return NULL;
    result->from_lab = new_transform(result, FALSE);
    return g_steal_pointer(&result);
}

BhlEncoding *bhl_encoding_for_result(BhlEncoding *encoding, gboolean colour, GError **error)
{
    if (encoding->kind == BHL_KIND_PROFILED && !encoding->from_lab &&
        (is_input_only(encoding) || !(encoding->from_lab = new_transform(encoding, FALSE))))
        return in_working_space(encoding, error);
    if (encoding->kind != BHL_KIND_GREY || !colour)
        return bhl_encoding_ref(encoding);

    if (encoding->profile && !encoding->grey_space) {
        encoding->grey_space = g_memdup2(&encoding->space, sizeof encoding->space);
        bhl_space_init_rgb(&encoding->space, NULL, encoding->white == 1 ? NULL : bhl_srgb_tone,
                           NULL);
    }
    BhlEncoding *result = g_atomic_rc_box_dup(sizeof *encoding, encoding);
    result->kind = BHL_KIND_RGB;
    result->colour_bands = 3;
    result->bands += 2;
    result->alpha_band += result->alpha_band ? 2 : 0;
    result->profile = NULL;
    result->grey_space = NULL;
    return result;
}
