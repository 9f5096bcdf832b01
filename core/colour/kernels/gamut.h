#pragma once

#include "core/base/arithmetic.h"
#include "core/colour/kernels.h"

/* Leaves room alone while it is at least knee; below that it approaches 0 with a smooth join. */
static inline float soften(float room, float knee)
{
    float softened = knee * knee / maxf(2 * knee - room, 1e-20f);
    return room >= knee ? room : softened;
}

static void limit_gamut(const float luminance[3], float hold, const BhlColours *origin,
                        const BhlColours *colours)
{
    const float low_knee = 0.02f, high_knee = 0.05f, tiny = 1e-12f;
    const float yr = luminance[0], yg = luminance[1], yb = luminance[2];
    const BhlColours from = *origin, to = *colours;

#pragma omp simd
    for (int i = 0; i < to.n; i++) {
        float r = to.c[0][i], g = to.c[1][i], b = to.c[2][i];
        float origin_low = minf(minf(from.c[0][i], from.c[1][i]), from.c[2][i]);
        float origin_high = maxf(maxf(from.c[0][i], from.c[1][i]), from.c[2][i]);

        /* Too saturated: move towards the grey of the same luminance. */
        float low = minf(minf(r, g), b), high = maxf(maxf(r, g), b);
        float grey = maxf(maxf(yr * r + yg * g + yb * b, 0.05f * high), 0);
        float lift = soften(low, clampf(origin_low, 0, low_knee * grey)) - low;
        float fade = minf(lift / maxf(grey - low, tiny), 1);
        r += fade * (grey - r);
        g += fade * (grey - g);
        b += fade * (grey - b);

        /* Too bright: lower the top channel, and keep the middle one's place between the two. */
        low = minf(minf(r, g), b);
        high = maxf(maxf(r, g), b);
        float knee = clampf(1 - origin_high, 0, high_knee);
        float new_low = low - (soften(1 - low, knee) - (1 - low));
        float new_high = high - (soften(1 - high, knee) - (1 - high));
        float scale = (new_high - new_low) / maxf(high - low, tiny);
        float wanted = yr * r + yg * g + yb * b;
        r = new_low + scale * (r - low);
        g = new_low + scale * (g - low);
        b = new_low + scale * (b - low);

        float reached = yr * r + yg * g + yb * b;
        float whiten = hold * clampf((wanted - reached) / maxf(new_high - reached, 1e-6f), 0, 1);
        to.c[0][i] = clampf(r + whiten * (new_high - r), 0, 1);
        to.c[1][i] = clampf(g + whiten * (new_high - g), 0, 1);
        to.c[2][i] = clampf(b + whiten * (new_high - b), 0, 1);
    }
}
