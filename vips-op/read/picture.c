#include "vips-op/read/picture.h"

#include "vips-op/common/extra_bands.h"
#include "vips-op/common/failure.h"
#include "vips-op/common/raw_rows.h"
#include "vips-op/read/sampler.h"
#include "vips-op/read/spool.h"

/* Spaces that only libvips computes. They go by way of its linear RGB, which clips nothing. */
static gboolean is_computed_space(VipsInterpretation interpretation)
{
    return interpretation == VIPS_INTERPRETATION_LAB || interpretation == VIPS_INTERPRETATION_LCH ||
           interpretation == VIPS_INTERPRETATION_CMC || interpretation == VIPS_INTERPRETATION_XYZ ||
           interpretation == VIPS_INTERPRETATION_YXY || interpretation == VIPS_INTERPRETATION_HSV;
}

/* libvips would rescale and round the extra bands, so they go around it. */
static int convert_colour_bands(VipsImage *in, VipsImage **out, VipsInterpretation space)
{
    g_autoptr(VipsImage) colour = NULL;
    g_autoptr(VipsImage) converted = NULL;
    g_autoptr(VipsImage) extras = NULL;
    g_autoptr(VipsImage) cast = NULL;

    if (in->Bands == 3)
        return vips_colourspace(in, out, space, NULL);
    return vips_extract_band(in, &colour, 0, "n", 3, NULL) ||
           vips_colourspace(colour, &converted, space, NULL) ||
           vips_extract_band(in, &extras, 3, "n", in->Bands - 3, NULL) ||
           vips_cast(extras, &cast, converted->BandFmt, NULL) ||
           vips_bandjoin2(converted, cast, out, NULL);
}

static int normalise(VipsImage *in, gboolean computed, VipsImage **out)
{
    g_autoptr(VipsImage) lab = NULL;

    /* The direct conversions between LabQ and LabS are not each other's inverse. */
    if (in->Coding == VIPS_CODING_LABQ)
        return vips_LabQ2Lab(in, &lab, NULL) || vips_Lab2LabS(lab, out, NULL);
    if (in->Coding == VIPS_CODING_RAD)
        return vips_rad2float(in, out, NULL);
    if (computed)
        return convert_colour_bands(in, out, VIPS_INTERPRETATION_scRGB);
    if (in->BandFmt == VIPS_FORMAT_DOUBLE)
        return vips_cast_float(in, out, NULL);
    *out = g_object_ref(in);
    return 0;
}

BhlPicture *bhl_picture_open(VipsImage *image, GError **error)
{
    g_autoptr(BhlPicture) picture = g_new0(BhlPicture, 1);
    g_autoptr(VipsImage) straight = NULL;
    const gboolean computed =
        image->Coding == VIPS_CODING_NONE && image->Bands >= 3 && is_computed_space(image->Type);

    picture->coding = image->Coding;
    picture->format = image->BandFmt;
    picture->interpretation = computed ? image->Type : VIPS_INTERPRETATION_ERROR;
    picture->premultiplied = bhl_is_premultiplied(image);
    if (!bhl_check_limits(image, error))
        return NULL;
    if ((picture->premultiplied && bhl_associate_alpha(image, &straight, FALSE)) ||
        normalise(straight ? straight : image, computed, &picture->image)) {
        bhl_vips_failed(error);
        return NULL;
    }
    if (!(picture->encoding = bhl_encoding_new(picture->image, !computed, error)))
        return NULL;
    return g_steal_pointer(&picture);
}

void bhl_picture_free(BhlPicture *picture)
{
    g_clear_object(&picture->image);
    g_clear_pointer(&picture->encoding, bhl_encoding_unref);
    g_free(picture);
}

gboolean bhl_picture_read(BhlPicture *picture, gboolean keep, VipsImage *mask, BhlSamples **samples,
                          GError **error)
{
    g_autoptr(BhlSampler) sampler = NULL;
    VipsImage *kept = NULL;

    if (samples && !(sampler = bhl_sampler_new(picture->image, picture->encoding, mask, error)))
        return FALSE;
    if (keep && !bhl_is_rereadable(picture->image)
            ? !bhl_spool(picture->image, sampler ? bhl_sampler_visit : NULL, sampler, &kept, error)
            : sampler &&
                  !bhl_skim(picture->image, bhl_sampler_wants, bhl_sampler_visit, sampler, error))
        return FALSE;
    if (kept) {
        g_object_unref(picture->image);
        picture->image = kept;
    }
    return !samples || (*samples = bhl_sampler_finish(sampler, error));
}

static int denormalise(const BhlPicture *picture, VipsImage *in, VipsImage **out)
{
    g_autoptr(VipsImage) lab = NULL;

    if (picture->coding == VIPS_CODING_LABQ)
        return vips_LabS2Lab(in, &lab, NULL) || vips_Lab2LabQ(lab, out, NULL);
    if (picture->coding == VIPS_CODING_RAD)
        return vips_float2rad(in, out, NULL);
    if (picture->interpretation != VIPS_INTERPRETATION_ERROR)
        return convert_colour_bands(in, out, picture->interpretation);
    if (picture->format == VIPS_FORMAT_DOUBLE)
        return vips_cast_double(in, out, NULL);
    *out = g_object_ref(in);
    return 0;
}

VipsImage *bhl_picture_restore(const BhlPicture *picture, VipsImage *result, GError **error)
{
    g_autoptr(VipsImage) straight = NULL;
    VipsImage *out = NULL;

    if (denormalise(picture, result, &straight) ||
        (picture->premultiplied && bhl_associate_alpha(straight, &out, TRUE))) {
        bhl_vips_failed(error);
        return NULL;
    }
    return out ? out : g_steal_pointer(&straight);
}
