/* Which colours may be skin. */
#pragma once

#include "core/base/arithmetic.h"

/* Skin of every tone lies near one hue in Lab, and differs mostly in lightness and chroma. Colours
 * are measured along that hue and across it, towards yellow. */
constexpr float SKIN_COS = 0.656f; /* 49 degrees */
constexpr float SKIN_SIN = 0.755f;

static inline float skin_along(float a, float b)
{
    return SKIN_COS * a + SKIN_SIN * b;
}

static inline float skin_across(float a, float b)
{
    return SKIN_COS * b - SKIN_SIN * a;
}

/* Wide and soft, since a seam shows wherever it changes quickly within a face. It reaches further
 * towards red, where lips and cheeks lie, and fades out before the white of a lamp or a sky. */
static inline float skin_membership(float l, float along, float across)
{
    const float chroma = maxf(along, 0);
    const float yellow = 3 + 0.3f * chroma, red = 6 + 0.8f * chroma;

    return smoothstep(yellow + 14, yellow, across) * smoothstep(red + 16, red, -across) *
           smoothstep(-4, 9, along) * smoothstep(68, 44, along) * smoothstep(0, 14, l) *
           smoothstep(104, 84, l);
}
