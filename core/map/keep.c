#include "core/map/keep.h"

#include "core/map/skin.h"

/* Moves a result that was skin to the nearest colour that still reads as such. */
static void keep_skin(float amount, const BhlColours *origin, const BhlColours *mapped)
{
#pragma omp simd
    for (int i = 0; i < mapped->n; i++) {
        const float l = origin->c[0][i], a = origin->c[1][i], b = origin->c[2][i];
        const float was_along = skin_along(a, b), was_across = skin_across(a, b);
        const float along = skin_along(mapped->c[1][i], mapped->c[2][i]);
        const float across = skin_across(mapped->c[1][i], mapped->c[2][i]);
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
