/* The colour space that a picture declares, by an ICC profile or in any other way. The other ways
 * all become ICC profiles here, so that the rest of the program knows only those. */
#pragma once

#include "vips-op/common/libvips.h"

#include <lcms2.h>

/* A header field: the profile for a space that the file declares without one. An embedded profile
 * outranks it. */
#define BHL_META_IMPLIED_PROFILE "bhl-implied-profile"
/* A header field of a result that could not stay in its source's space: the name of its own. */
#define BHL_META_WORKING_SPACE "bhl-working-space"

typedef void BhlProfile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlProfile, cmsCloseProfile)

/* CIE xy coordinates. */
typedef struct {
    double white[2], red[2], green[2], blue[2];
} BhlPrimaries;

/* light = ((value + offset) / (1 + offset))^gamma from knee upwards, and value / slope below. */
typedef struct {
    double gamma, offset, slope, knee;
} BhlToneCurve;

extern const BhlPrimaries bhl_srgb_primaries;
extern const BhlToneCurve bhl_srgb_curve, bhl_linear_curve;
/* To within the rounding of a file. */
gboolean bhl_primaries_are_srgb(const BhlPrimaries *primaries);

/* Equal profiles give equal bytes. NULL if Little-CMS cannot write it. */
GBytes *bhl_profile_save(BhlProfile *profile);

/* A grey profile if primaries is NULL. Returns NULL for numbers that describe no space. */
GBytes *bhl_profile_new(const char *name, const BhlPrimaries *primaries, const BhlToneCurve *curve);
/* From a file, or one of libvips's own by name, such as "p3" or "cmyk". */
GBytes *bhl_profile_load(const char *name, GError **error);
GBytes *bhl_profile_new_adobe_rgb(void);
/* ProPhoto's primaries with sRGB's curve, which holds nearly every colour of a real surface. */
GBytes *bhl_profile_new_wide(void);
/* From the code points of ITU-T H.273, which HEIF's nclx box and PNG's cICP chunk hold. *profile
 * stays NULL for sRGB. PQ, HLG and unknown codes are refused by name. */
gboolean bhl_profile_from_cicp(int primaries, int transfer, gboolean grey, GBytes **profile,
                               GError **error);

/* The embedded profile, the implied one, or Adobe RGB if a camera's EXIF says so. NULL if there is
 * none for the image's number of colours. */
GBytes *bhl_declared_profile(VipsImage *image);
/* The space in which an image that declares none is read: sRGB or its grey, linear for floats with
 * white at 1, or libvips's press profile. */
GBytes *bhl_assumed_profile(VipsImage *image, GError **error);
/* Makes profile all that image declares; NULL declares nothing. image must be the caller's copy. */
void bhl_declare_profile(VipsImage *image, GBytes *profile);
/* Refuses a profile that stands for PQ or HLG. */
gboolean bhl_check_dynamic_range(BhlProfile *profile, GError **error);
