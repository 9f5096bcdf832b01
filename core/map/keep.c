#include "core/map/keep.h"

#include "core/base/arithmetic.h"

/* Skin of every tone lies near one hue in Lab, and differs mostly in lightness and chroma. Colours
 * are measured along that hue and across it, towards yellow. */
#define SKIN_COS 0.656f /* 49 degrees */
#define SKIN_SIN 0.755f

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

/* Moves a result that was skin to the nearest colour that still reads as such. */
static void keep_skin(float amount, const BhlColours *origin, const BhlColours *mapped)
{
#pragma omp simd
    for (int i = 0; i < mapped->n; i++) {
        const float l = origin->c[0][i], a = origin->c[1][i], b = origin->c[2][i];
        const float was_along = SKIN_COS * a + SKIN_SIN * b,
                    was_across = SKIN_COS * b - SKIN_SIN * a;
        const float along = SKIN_COS * mapped->c[1][i] + SKIN_SIN * mapped->c[2][i];
        const float across = SKIN_COS * mapped->c[2][i] - SKIN_SIN * mapped->c[1][i];
        const float weight = amount * skin_membership(l, was_along, was_across);
        const float healthy = maxf(was_along, 0), leeway = 0.1f * healthy;
        const float d_along = weight * (clampf(along, 0.8f * healthy, 1.15f * healthy + 2) - along);
        const float d_across = weight * (clampf(across, minf(was_across, 0) - leeway,
                                                maxf(was_across, 0.6f * was_across) + leeway) -
                                         across);
        /* Only part of its lightness, or a face would end up darker than its own shadows. */
        const float lost = 0.7f * (l - mapped->c[0][i]);
        mapped->c[0][i] += weight * lost / sqrtf(1 + squaref(lost / 12));
        mapped->c[1][i] += SKIN_COS * d_along - SKIN_SIN * d_across;
        mapped->c[2][i] += SKIN_SIN * d_along + SKIN_COS * d_across;
    }
}

/* Whites may get brighter, but no darker; their lightness is eased in from the middle greys. */
static void keep_white(float amount, const BhlColours *origin, const BhlColours *mapped)
{
#pragma omp simd
    for (int i = 0; i < mapped->n; i++) {
        const float l = origin->c[0][i];
        const float chroma = sqrtf(squaref(origin->c[1][i]) + squaref(origin->c[2][i]));
        const float tint = 1 - amount * smoothstep(20, 6, chroma) * smoothstep(58, 85, l);
        mapped->c[0][i] += amount * smoothstep(45, 6, chroma) * smoothstep(35, 90, l) *
                           maxf(l - mapped->c[0][i], 0);
        mapped->c[1][i] *= tint;
        mapped->c[2][i] *= tint;
    }
}

void bhl_keep(const BhlKeep *keep, const BhlColours *origin, const BhlColours *mapped)
{
    for (int i = 0; keep->lightness > 0 && i < mapped->n; i++)
        mapped->c[0][i] += keep->lightness * (origin->c[0][i] - mapped->c[0][i]);
    if (keep->skin > 0)
        keep_skin(keep->skin, origin, mapped);
    if (keep->white > 0)
        keep_white(keep->white, origin, mapped);
}
