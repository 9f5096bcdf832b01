/* ICC profiles, read through Little-CMS. */
#pragma once

#include "core/colour/space.h"
#include "vips-op/common/colorimetry.h"

BhlProfile *bhl_profile_open(GBytes *bytes, GError **error);

/* Fails unless the profile is curves and a matrix, or a grey curve, which gets sRGB's primaries.
 * With linear, its curves are ignored. */
gboolean bhl_profile_to_space(BhlProfile *profile, gboolean linear, BhlSpace *space);
/* The RGB space that a look's profile describes; NULL stands for sRGB. */
gboolean bhl_profile_to_look_space(GBytes *bytes, BhlSpace *space, GError **error);
