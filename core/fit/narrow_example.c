#include "core/fit/narrow_example.h"

#include "core/map/blend.h"

static int darkest_first(const void *a, const void *b)
{
    const float first = *(const float *)a, second = *(const float *)b;
    return (first > second) - (first < second);
}

/* contrast is the spread of lightness without its tails, so that a page of text counts as flat. */
static void measure(BhlAnalysis *analysis, float *contrast, float *chroma)
{
    enum {
        CELLS = 64
    };
    const float tail = 0.1f;
    g_autoptr(BhlColours) palette = bhl_palette(bhl_analysis_cells(analysis), CELLS, 0.2f, NULL);
    float tones[CELLS][2], below = 0;
    double mean[3], covariance[9];

    bhl_colours_moments(palette, mean, covariance);
    *chroma = sqrt(covariance[4] + covariance[8] + mean[1] * mean[1] + mean[2] * mean[2]);
    for (int i = 0; i < palette->n; i++) {
        tones[i][0] = palette->c[0][i];
        tones[i][1] = palette->weight[i];
    }
    qsort(tones, palette->n, sizeof *tones, darkest_first);
    *contrast = 0;
    for (int i = 1; i < palette->n; i++) {
        below += tones[i - 1][1];
        *contrast += (tones[i][0] - tones[i - 1][0]) / 3 *
                     smoothstep(tail / 2, 2 * tail, minf(below, 1 - below));
    }
}

BhlMap *bhl_allow_for_narrow_example(const BhlPair *pair, BhlMap *map)
{
    /* Of the source's own lightness; all of it would ignore whether the example is light or dark.
     */
    const float most_kept = 0.85f;
    float contrast, chroma, example_contrast, example_chroma;

    if (!map)
        return NULL;
    measure(pair->source, &contrast, &chroma);
    measure(pair->example, &example_contrast, &example_chroma);
    /* An example is flat when its contrast is under 2 to 6 Lab units and a small part of the
     * source's, and grey when its chroma is under 0.1 to 0.5 and less than the source's. */
    const float flat = smoothstep(0.3f, 0.1f, (example_contrast + 0.5f) / (contrast + 0.5f)) *
                       smoothstep(6, 2, example_contrast);
    const float coloured = maxf(smoothstep(0.1f, 0.5f, example_chroma),
                                smoothstep(0.5f, 0.9f, example_chroma / maxf(chroma, 0.1f)));
    BhlBlend *blend = bhl_blend_new();

    bhl_blend_add(blend, (BhlBlendPart){map, 1, most_kept * flat, coloured});
    return &blend->map;
}
