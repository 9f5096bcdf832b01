#include "core/treatment/toning.h"

#include "core/base/arithmetic.h"

/* JPEG shares colour between neighbouring pixels, so only the smooth parts of a toned print still
 * have exactly the tint of their lightness. */
static BhlColours *smooth_parts(const BhlSamples *samples)
{
    const float slight = 4; /* units of lightness between neighbouring samples */
    const int steps[] = {-1, 2, -2 * samples->width, samples->width};
    BhlColours *smooth = bhl_colours_dup(samples->lab);
    const float *l = smooth->c[0];

    for (int i = 0; i < smooth->n; i++) {
        float roughness = 0;
        for (gsize s = 0; s < G_N_ELEMENTS(steps); s++)
            roughness += squaref((l[CLAMP(i + steps[s], 0, smooth->n - 1)] - l[i]) / slight);
        smooth->weight[i] /= squaref(1 + roughness);
    }
    bhl_colours_normalise(smooth);
    return smooth;
}

/* In a toned print, lightness decides colour, all the way from shadows to highlights. Water and
 * foliage of one hue lack one end or the other, or vary about that hue, or are recognised by the
 * estimate. The limits lie between the figures of toned prints in JPEG and those of such scenes. */
BhlToning bhl_toning(const BhlSamples *samples, const BhlStatistics *statistics,
                     const BhlTreatment *estimate, const BhlSpace *srgb)
{
    const float saturation = bhl_treatment_saturation(estimate);
    const float possible =
        smoothstep(0.92f, 0.75f, saturation) *
        smoothstep(1.8f, 1.2f, statistics->scatter - 0.19f * minf(statistics->chroma, 25)) *
        smoothstep(12, 20, statistics->tonal_width) * smoothstep(45, 35, statistics->darkest) *
        smoothstep(58, 68, statistics->lightest);
    BhlToning toning = {smoothstep(1, 0.5f, statistics->chroma)};
    BhlStatistics smooth = *statistics;

    if (toning.share < 1 && possible > 0) {
        g_autoptr(BhlColours) parts = smooth_parts(samples);
        bhl_statistics(srgb, parts, &smooth);
        /* Sepia is far more common than blue toners, and water and dusk are blue. */
        const float most = 1.8f + 0.05f * clampf(smooth.tint[1][BHL_TONE_KNOTS / 2], -10, 10);
        const float allowed =
            minf(0.15f + 0.08f * smooth.chroma + smoothstep(0.7f, 0.4f, saturation), most);
        toning.share =
            maxf(toning.share, possible * smoothstep(1.3f * allowed, allowed, smooth.scatter));
    }
    memcpy(toning.tint, smooth.tint, sizeof toning.tint);
    return toning;
}
