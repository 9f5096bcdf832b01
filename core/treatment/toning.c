#include "core/treatment/toning.h"

#include "core/treatment/soft.h"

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
 * foliage of one hue lack one end or the other, or vary about that hue. The figures are Lab units,
 * and lie between what JPEG leaves in toned prints and what such scenes have. */
BhlToning bhl_toning(const BhlSamples *samples, const BhlStatistics *statistics,
                     const BhlSpace *srgb)
{
    const float bleeding = 0.2f * statistics->chroma;
    const float possible = smoothstep(2.5f, 1.5f, statistics->scatter - bleeding) *
                           smoothstep(12, 20, statistics->tonal_width) *
                           smoothstep(45, 35, statistics->darkest) *
                           smoothstep(58, 68, statistics->lightest);
    BhlToning toning = {smoothstep(1, 0.5f, statistics->chroma)};
    BhlStatistics smooth = *statistics;

    if (toning.share < 1 && possible > 0) {
        g_autoptr(BhlColours) parts = smooth_parts(samples);
        bhl_statistics(srgb, parts, &smooth);
        /* Sepia is far more common than other toners, and fog and dusk are not warm. */
        const float a = smooth.tint[0][BHL_TONE_KNOTS / 2], b = smooth.tint[1][BHL_TONE_KNOTS / 2];
        const float warm =
            smoothstep(0.6f, 0.85f, (0.34f * a + 0.94f * b) / (lengthf(a, b) + 1e-6f));
        const float allowed = 0.35f + 0.45f * warm + (0.01f + 0.045f * warm) * smooth.chroma;
        toning.share =
            maxf(toning.share, possible * smoothstep(1.3f * allowed, allowed, smooth.scatter));
    }
    memcpy(toning.tint, smooth.tint, sizeof toning.tint);
    return toning;
}
