#include "vips-op/read/encoding.h"

#include "vips-op/common/failure.h"
#include "vips-op/common/origin.h"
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
                                   CHANNELS_SH(encoding->colour_bands) |
                                   BYTES_SH(vips_format_sizeof_unsafe(encoding->format));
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

/* A profile for another number of channels is left over from a conversion; viewers ignore it. */
static gboolean take_profile(BhlEncoding *encoding, VipsImage *image, BhlProfile **profile,
                             GError **error)
{
    const cmsColorSpaceSignature wanted = encoding->colour_bands == 1   ? cmsSigGrayData
                                          : encoding->colour_bands == 3 ? cmsSigRgbData
                                                                        : cmsSigCmykData;
    const void *data = NULL;
    size_t size = 0;

    if (!vips_image_get_typeof(image, VIPS_META_ICC_NAME) ||
        vips_image_get_blob(image, VIPS_META_ICC_NAME, &data, &size))
        return TRUE;
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    if (!(*profile = bhl_profile_open(bytes, error)))
        return FALSE;
    if (cmsGetColorSpace(*profile) == wanted)
        encoding->profile = g_steal_pointer(&bytes);
    return TRUE;
}

/* Colour management prefers a profile's tables to its matrix, which may then be rough or, to expose
 * programs that use it, wrong on purpose. */
static gboolean has_tables(const BhlEncoding *encoding, BhlProfile *profile)
{
    return encoding->colour_bands == 3 && encoding->format != VIPS_FORMAT_FLOAT &&
           encoding->profile && cmsIsTag(profile, cmsSigAToB0Tag) &&
           cmsIsTag(profile, cmsSigBToA0Tag);
}

static gboolean find_space(BhlEncoding *encoding, VipsImage *image, gboolean use_profile,
                           GError **error)
{
    g_autoptr(BhlProfile) profile = NULL;
    const gboolean linear = encoding->white == 1;

    if (use_profile && !take_profile(encoding, image, &profile, error))
        return FALSE;
    if (encoding->colour_bands == 4 || has_tables(encoding, profile))
        return go_through_profile(encoding, error);
    if (!encoding->profile)
        return bhl_space_init_rgb(&encoding->space, NULL, linear ? NULL : bhl_srgb_tone, NULL);
    /* An image that libvips made linear still carries the profile that it had before. */
    return bhl_profile_to_space(profile, linear && !bhl_origin_bands(image), &encoding->space) ||
           go_through_profile(encoding, error);
}

static int count_colour_bands(VipsImage *image)
{
    const gboolean tagged_grey =
        image->Type == VIPS_INTERPRETATION_B_W || image->Type == VIPS_INTERPRETATION_GREY16;

    if (image->Bands < 3 || (tagged_grey && bhl_origin_bands(image) >= 3))
        return 1;
    return image->Type == VIPS_INTERPRETATION_CMYK && image->Bands >= 4 ? 4 : 3;
}

BhlEncoding *bhl_encoding_new(VipsImage *image, gboolean use_profile, GError **error)
{
    g_autoptr(BhlEncoding) encoding = g_atomic_rc_box_new0(BhlEncoding);

    encoding->format = image->BandFmt;
    encoding->bands = image->Bands;
    encoding->colour_bands = count_colour_bands(image);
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

BhlEncoding *bhl_encoding_for_result(BhlEncoding *encoding, gboolean colour, GError **error)
{
    if (encoding->kind == BHL_KIND_PROFILED && !encoding->from_lab &&
        !(encoding->from_lab = new_transform(encoding, FALSE))) {
        bhl_refuse(error, "its ICC profile is for input only; convert it to a working space");
        return NULL;
    }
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
    result->profile = NULL;
    result->grey_space = NULL;
    return result;
}
