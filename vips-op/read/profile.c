#include "vips-op/read/profile.h"

#include "vips-op/common/failure.h"

BhlProfile *bhl_profile_open(GBytes *bytes, GError **error)
{
    BhlProfile *profile =
        g_bytes_get_size(bytes)
            ? cmsOpenProfileFromMem(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))
            : NULL;

    if (!profile)
        bhl_refuse(error, "its ICC profile is damaged; assign it a new one");
    return profile;
}

static double profile_tone(gconstpointer curves, int channel, double value)
{
    return cmsEvalToneCurveFloat(((const cmsToneCurve *const *)curves)[channel], (float)value);
}

/* A grey profile that connects through Lab gives lightness, not light. */
static double lightness_tone(gconstpointer curves, int channel, double value)
{
    const cmsCIELab lab = {100 * profile_tone(curves, channel, value), 0, 0};
    cmsCIEXYZ xyz;

    cmsLab2XYZ(NULL, &xyz, &lab);
    return xyz.Y;
}

gboolean bhl_profile_to_space(BhlProfile *profile, gboolean linear, BhlSpace *space)
{
    const cmsTagSignature colorants[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                         cmsSigBlueColorantTag};
    const cmsTagSignature tones[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    const gboolean grey = cmsGetColorSpace(profile) == cmsSigGrayData;
    BhlToneFunction *tone =
        grey && cmsGetPCS(profile) == cmsSigLabData ? lightness_tone : profile_tone;
    const cmsToneCurve *curves[3];
    double primaries[9];

    for (int k = 0; k < 3; k++) {
        const cmsCIEXYZ *primary = cmsReadTag(profile, colorants[k]);
        curves[k] = cmsReadTag(profile, grey ? cmsSigGrayTRCTag : tones[k]);
        if (!curves[k] || !(grey || primary))
            return FALSE;
        if (primary) {
            primaries[k] = primary->X;
            primaries[3 + k] = primary->Y;
            primaries[6 + k] = primary->Z;
        }
    }
    return bhl_space_init_rgb(space, grey ? NULL : primaries, linear ? NULL : tone, curves);
}

gboolean bhl_profile_to_look_space(GBytes *bytes, BhlSpace *space, GError **error)
{
    if (!bytes) {
        bhl_space_init_srgb(space);
        return TRUE;
    }
    g_autoptr(BhlProfile) profile = bhl_profile_open(bytes, error);
    if (!profile)
        return FALSE;
    return (cmsGetColorSpace(profile) == cmsSigRgbData &&
            bhl_profile_to_space(profile, FALSE, space)) ||
           bhl_refuse(error, "its profile must be an RGB working space, such as Adobe RGB");
}
