#include "core/analysis/samples.h"

BhlSamples *bhl_samples_new(int width, int height)
{
    BhlSamples *samples = g_atomic_rc_box_new(BhlSamples);

    *samples = (BhlSamples){width, height, bhl_colours_new(width * height)};
    return samples;
}

BhlSamples *bhl_samples_ref(BhlSamples *samples)
{
    return g_atomic_rc_box_acquire(samples);
}

static void samples_clear(gpointer data)
{
    BhlSamples *samples = data;

    if (samples->analysis)
        samples->free_analysis(samples->analysis);
    g_free(samples->lab);
}

void bhl_samples_unref(BhlSamples *samples)
{
    g_atomic_rc_box_release_full(samples, samples_clear);
}

BhlSamples *bhl_samples_halve(const BhlSamples *samples)
{
    const BhlColours *in = samples->lab;
    BhlSamples *half = bhl_samples_new(samples->width / 2, samples->height / 2);
    const gsize below = samples->width;
    for (int y = 0; y < half->height; y++) {
        const float *w = in->weight + 2 * y * below;
        float *total = half->lab->weight + y * half->width;
        for (int x = 0; x < half->width; x++)
            total[x] = w[2 * x] + w[2 * x + 1] + w[below + 2 * x] + w[below + 2 * x + 1];
        for (int k = 0; k < 3; k++) {
            const float *c = in->c[k] + 2 * y * below;
            float *mean = half->lab->c[k] + y * half->width;
#pragma omp simd
            for (gsize x = 0; x < (gsize)half->width; x++)
                mean[x] = (w[2 * x] * c[2 * x] + w[2 * x + 1] * c[2 * x + 1] +
                           w[below + 2 * x] * c[below + 2 * x] +
                           w[below + 2 * x + 1] * c[below + 2 * x + 1]) /
                          (total[x] + 1e-30f);
        }
    }
    return half;
}
