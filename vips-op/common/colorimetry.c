#include "vips-op/common/colorimetry.h"

#include "vips-op/common/failure.h"
#include "vips-op/common/header.h"
#include "vips-op/common/meaning.h"

/* H.273's codes. */
constexpr int CICP_BT709 = 1;
constexpr int CICP_UNSPECIFIED = 2;
constexpr int CICP_SRGB = 13;
constexpr int CICP_PQ = 16;
constexpr int CICP_HLG = 18;

/* clang-format off */
#define D65 {0.3127, 0.3290}
#define ILLUMINANT_C {0.310, 0.316}
#define BT709_PRIMARIES {D65, {0.640, 0.330}, {0.300, 0.600}, {0.150, 0.060}}
#define BT709_CURVE {1 / 0.45, 0.099, 4.5, 0.081}
#define SRGB_CURVE {2.4, 0.055, 12.92, 0.04045}

const BhlPrimaries bhl_srgb_primaries = BT709_PRIMARIES;
const BhlToneCurve bhl_srgb_curve = SRGB_CURVE, bhl_linear_curve = {1};

static const struct {
    const char *name;
    BhlPrimaries xy;
} cicp_primaries[] = {
    [CICP_BT709] = {"BT.709", BT709_PRIMARIES},
    [4] = {"BT.470 M", {ILLUMINANT_C, {0.670, 0.330}, {0.210, 0.710}, {0.140, 0.080}}},
    [5] = {"BT.601 625", {D65, {0.640, 0.330}, {0.290, 0.600}, {0.150, 0.060}}},
    [6] = {"BT.601 525", {D65, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}},
    [7] = {"SMPTE 240M", {D65, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}},
    [8] = {"Generic film", {ILLUMINANT_C, {0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}}},
    [9] = {"BT.2020", {D65, {0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}},
    [11] = {"DCI-P3", {{0.314, 0.351}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}},
    [12] = {"Display P3", {D65, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}},
    [22] = {"EBU 3213", {D65, {0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}}},
};

static const struct {
    const char *name;
    BhlToneCurve curve;
} cicp_transfers[] = {
    [CICP_BT709] = {"BT.709", BT709_CURVE},
    [4] = {"gamma 2.2", {2.2}},
    [5] = {"gamma 2.8", {2.8}},
    [6] = {"BT.709", BT709_CURVE},
    [7] = {"SMPTE 240M", {1 / 0.45, 0.1115, 4, 0.0913}},
    [8] = {"linear", {1}},
    [11] = {"BT.709", BT709_CURVE},
    [12] = {"BT.709", BT709_CURVE},
    [CICP_SRGB] = {"sRGB", SRGB_CURVE},
    [14] = {"BT.709", BT709_CURVE},
    [15] = {"BT.709", BT709_CURVE},
};
/* clang-format on */

static gboolean is_near(const double a[2], const double b[2])
{
    const double slack = 0.002;

    return ABS(a[0] - b[0]) < slack && ABS(a[1] - b[1]) < slack;
}

gboolean bhl_primaries_are_srgb(const BhlPrimaries *primaries)
{
    const BhlPrimaries *srgb = &bhl_srgb_primaries;

    return is_near(primaries->white, srgb->white) && is_near(primaries->red, srgb->red) &&
           is_near(primaries->green, srgb->green) && is_near(primaries->blue, srgb->blue);
}

static cmsToneCurve *build_curve(const BhlToneCurve *curve)
{
    enum {
        POWER_WITH_LINEAR_TOE = 4
    };
    const double scale = 1 / (1 + curve->offset);

    if (curve->knee == 0)
        return cmsBuildGamma(NULL, curve->gamma);
    return cmsBuildParametricToneCurve(
        NULL, POWER_WITH_LINEAR_TOE,
        (double[]){curve->gamma, scale, curve->offset * scale, 1 / curve->slope, curve->knee});
}

static BhlProfile *build_profile(const BhlPrimaries *p, cmsToneCurve *curve)
{
    if (!p)
        return cmsCreateGrayProfile(cmsD50_xyY(), curve);
    const cmsCIExyY white = {p->white[0], p->white[1], 1};
    const cmsCIExyYTRIPLE corners = {
        {p->red[0], p->red[1], 1}, {p->green[0], p->green[1], 1}, {p->blue[0], p->blue[1], 1}};
    return white.y > 0
               ? cmsCreateRGBProfile(&white, &corners, (cmsToneCurve *[]){curve, curve, curve})
               : NULL;
}

GBytes *bhl_profile_save(BhlProfile *profile)
{
    /* 1 January 2000, so that equal pictures are equal files. */
    static const guint8 fixed_date[12] = {0x07, 0xd0, 0, 1, 0, 1};
    cmsUInt32Number size = 0;

    if (!cmsSaveProfileToMem(profile, NULL, &size))
        return NULL;
    guint8 *data = g_malloc(size);
    cmsSaveProfileToMem(profile, data, &size);
    memcpy(data + offsetof(cmsICCHeader, date), fixed_date, sizeof fixed_date);
    return g_bytes_new_take(data, size);
}

GBytes *bhl_profile_new(const char *name, const BhlPrimaries *primaries, const BhlToneCurve *curve)
{
    cmsToneCurve *tone = build_curve(curve);
    g_autoptr(BhlProfile) profile = tone ? build_profile(primaries, tone) : NULL;

    cmsFreeToneCurve(tone);
    if (!profile)
        return NULL;
    cmsMLU *description = cmsMLUalloc(NULL, 1);
    cmsMLUsetASCII(description, "en", "US", name);
    cmsWriteTag(profile, cmsSigProfileDescriptionTag, description);
    cmsMLUfree(description);
    return bhl_profile_save(profile);
}

GBytes *bhl_profile_load(const char *name, GError **error)
{
    VipsBlob *blob = NULL;
    size_t size = 0;

    if (vips_profile_load(name, &blob, NULL)) {
        bhl_vips_failed(error);
        return NULL;
    }
    if (!blob) {
        bhl_refuse(error, "\"%s\" is not a profile", name);
        return NULL;
    }
    const void *data = vips_blob_get(blob, &size);
    return g_bytes_new_with_free_func(data, size, (GDestroyNotify)vips_area_unref, blob);
}

GBytes *bhl_profile_new_adobe_rgb(void)
{
    return bhl_profile_new("Compatible with Adobe RGB (1998)",
                           &(BhlPrimaries){D65, {0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}},
                           &(BhlToneCurve){563 / 256.0});
}

GBytes *bhl_profile_new_wide(void)
{
    const cmsCIExyY *d50 = cmsD50_xyY();

    return bhl_profile_new(
        "ProPhoto primaries, sRGB curve",
        &(BhlPrimaries){{d50->x, d50->y}, {0.7347, 0.2653}, {0.1596, 0.8404}, {0.0366, 0.0001}},
        &bhl_srgb_curve);
}

/* Fitting these into the range of a print or a screen is a grade in itself. */
static gboolean check_transfer(int transfer, GError **error)
{
    return (transfer != CICP_PQ && transfer != CICP_HLG) ||
           bhl_refuse(error, "it is an HDR picture in the %s curve; export it as SDR",
                      transfer == CICP_PQ ? "PQ" : "HLG");
}

gboolean bhl_profile_from_cicp(int primaries, int transfer, gboolean grey, GBytes **profile,
                               GError **error)
{
    /* Encoders write 0, which is reserved, when they mean unspecified. */
    const guint p = !primaries || primaries == CICP_UNSPECIFIED ? CICP_BT709 : primaries;
    const guint t = !transfer || transfer == CICP_UNSPECIFIED ? CICP_SRGB : transfer;

    if (!check_transfer(transfer, error))
        return FALSE;
    if (p >= G_N_ELEMENTS(cicp_primaries) || !cicp_primaries[p].name ||
        t >= G_N_ELEMENTS(cicp_transfers) || !cicp_transfers[t].name)
        return bhl_refuse(error,
                          "its colour space (CICP primaries %d, transfer %d) is not supported; "
                          "export it with an ICC profile",
                          primaries, transfer);
    if (t != CICP_SRGB || (p != CICP_BT709 && !grey)) {
        g_autofree char *name = g_strdup_printf(
            "%s, %s curve", grey ? "Grey" : cicp_primaries[p].name, cicp_transfers[t].name);
        *profile =
            bhl_profile_new(name, grey ? NULL : &cicp_primaries[p].xy, &cicp_transfers[t].curve);
    }
    return TRUE;
}

gboolean bhl_check_dynamic_range(BhlProfile *profile, GError **error)
{
    enum {
        CICP_TAG = 0x63696370,
        TRANSFER_AT = 9
    };
    guint8 cicp[12] = {};
    char description[128] = "";

    if (cmsReadRawTag(profile, (cmsTagSignature)CICP_TAG, cicp, sizeof cicp) > TRANSFER_AT)
        return check_transfer(cicp[TRANSFER_AT], error);
    /* Before ICC 4.4 only the name tells, as in "Rec. 2100 PQ" and libjxl's "RGB_D65_202_Rel_PeQ".
     */
    cmsGetProfileInfoASCII(profile, cmsInfoDescription, "en", "US", description,
                           sizeof description - 1);
    g_auto(GStrv) words = g_strsplit_set(description, " _-,;()", -1);
    const char *const *list = (const char *const *)words;
    if (g_strv_contains(list, "PQ") || g_strv_contains(list, "PeQ"))
        return check_transfer(CICP_PQ, error);
    return !g_strv_contains(list, "HLG") || check_transfer(CICP_HLG, error);
}

static gboolean field_starts(VipsImage *image, const char *field, const char *prefix)
{
    const char *text = "";

    return vips_image_get_typeof(image, field) == VIPS_TYPE_REF_STRING &&
           !vips_image_get_string(image, field, &text) && g_str_has_prefix(text, prefix);
}

/* DCF 2.0 marks Adobe RGB by the index R03. An editor that converts to sRGB sets ColorSpace to 1,
 * and may leave the index. Some cameras write a ColorSpace of 2. */
static gboolean exif_says_adobe_rgb(VipsImage *image)
{
    const char *space = "exif-ifd2-ColorSpace";

    return field_starts(image, space, "2 ") ||
           (field_starts(image, "exif-ifd4-InteroperabilityIndex", "R03") &&
            !field_starts(image, space, "1 "));
}

/* A profile for another number of colours is left over from a conversion; viewers ignore it. One
 * that is too damaged to tell is returned, so that it is reported. */
static GBytes *fitting_profile(VipsImage *image, const char *field, int colours)
{
    const size_t space_at = offsetof(cmsICCHeader, colorSpace);
    const size_t magic_at = offsetof(cmsICCHeader, magic);
    const char *wanted = colours == 1 ? "GRAY" : colours == 3 ? "RGB " : "CMYK";
    size_t size = 0;
    const char *data = bhl_get_blob(image, field, &size);

    if (!data || (size >= sizeof(cmsICCHeader) && !memcmp(data + magic_at, "acsp", 4) &&
                  memcmp(data + space_at, wanted, 4) != 0))
        return NULL;
    return g_bytes_new(data, size);
}

GBytes *bhl_declared_profile(VipsImage *image)
{
    const int colours = bhl_colour_bands(image);
    GBytes *profile = fitting_profile(image, VIPS_META_ICC_NAME, colours);

    if (!profile)
        profile = fitting_profile(image, BHL_META_IMPLIED_PROFILE, colours);
    if (!profile && colours == 3 && exif_says_adobe_rgb(image))
        profile = bhl_profile_new_adobe_rgb();
    return profile;
}

GBytes *bhl_assumed_profile(VipsImage *image, GError **error)
{
    const int colours = bhl_colour_bands(image);
    const BhlPrimaries *primaries = colours == 1 ? NULL : &bhl_srgb_primaries;

    if (colours == 4)
        return bhl_profile_load("cmyk", error);
    if (bhl_assumes_linear(image))
        return bhl_profile_new(primaries ? "Linear sRGB" : "Linear grey", primaries,
                               &bhl_linear_curve);
    return bhl_profile_new(primaries ? "sRGB" : "sRGB grey", primaries, &bhl_srgb_curve);
}

void bhl_declare_profile(VipsImage *image, GBytes *profile)
{
    vips_image_remove(image, BHL_META_IMPLIED_PROFILE);
    vips_image_remove(image, VIPS_META_ICC_NAME);
    /* Where EXIF would now give a wrong answer, a profile has to outrank it. */
    g_autoptr(GBytes) stated = profile ? g_bytes_ref(profile)
                               : bhl_colour_bands(image) == 3 && exif_says_adobe_rgb(image)
                                   ? bhl_assumed_profile(image, NULL)
                                   : NULL;
    if (stated)
        vips_image_set_blob_copy(image, VIPS_META_ICC_NAME, g_bytes_get_data(stated, NULL),
                                 g_bytes_get_size(stated));
}
