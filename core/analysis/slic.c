#include "core/analysis/slic.h"

#include "core/analysis/kernels.h"
#include "core/base/arithmetic.h"

constexpr int ROUNDS = 2;

/* The Lab distance that counts as much as one superpixel's width. Low, as colour matters here and
 * shape does not. */
constexpr int COMPACTNESS = 2;

typedef struct {
    float at[5]; /* L, a, b, x, y */
    float weight;
} Centre;

static void find_centres(const BhlSamples *samples, const int *labels, Centre *centres, int count)
{
    const BhlColours *lab = samples->lab;

    memset(centres, 0, count * sizeof *centres);
    for (int y = 0, i = 0; y < samples->height; y++)
        for (int x = 0; x < samples->width; x++, i++) {
            const float at[5] = {lab->c[0][i], lab->c[1][i], lab->c[2][i], x, y};
            const float weight = lab->weight[i];
            Centre *centre = &centres[labels[i]];
            centre->weight += weight;
            for (int k = 0; k < 5; k++)
                centre->at[k] += weight * at[k];
        }
    for (int j = 0; j < count; j++)
        for (int k = 0; k < 5 && centres[j].weight > 0; k++)
            centres[j].at[k] /= centres[j].weight;
}

/* Each centre column_sums the pixels within a step of it that have no nearer one. */
static void assign(const BhlSamples *samples, const Centre *centres, int count, float step,
                   float *distances, int *labels)
{
    const int reach = (int)ceilf(step);

    for (int i = 0; i < samples->lab->n; i++)
        distances[i] = G_MAXFLOAT;
    for (int j = 0; j < count; j++) {
        const int x = (int)(centres[j].at[3] + 1), y = (int)(centres[j].at[4] + 1);
        const int window[4] = {MAX(x - reach, 0), MAX(y - reach, 0), MIN(x + reach, samples->width),
                               MIN(y + reach, samples->height)};
        if (centres[j].weight > 0)
            bhl_analysis_kernels()->slic_assign(samples, window, centres[j].at,
                                                squaref(COMPACTNESS / step), j, distances, labels);
    }
}

int bhl_slic(const BhlSamples *samples, int wanted, int *labels)
{
    const int width = samples->width, height = samples->height;
    const int columns =
        CLAMP((int)lround(sqrt((double)wanted * width / height)), 1, MIN(width, wanted));
    const int rows = CLAMP(wanted / columns, 1, height), count = columns * rows;
    const float step = maxf((float)width / columns, (float)height / rows);
    g_autofree Centre *centres = g_new(Centre, count);
    g_autofree float *distances = g_new(float, samples->lab->n);

    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            labels[y * width + x] =
                y * rows / height * columns + (int)((x + 0.5f) * ((float)columns / width));
    for (int round = 0; round < ROUNDS; round++) {
        find_centres(samples, labels, centres, count);
        assign(samples, centres, count, MIN(floorf(step), 64), distances, labels);
    }
    return count;
}

/* The direction to each superpixel's furthest pixel stands in for its principal axis. */
static void find_axes(const BhlColours *lab, const int *labels, const Centre *centres, Centre *axes)
{
    for (int i = 0; i < lab->n; i++) {
        const float *mean = centres[labels[i]].at;
        Centre axis = {{lab->c[0][i] - mean[0], lab->c[1][i] - mean[1], lab->c[2][i] - mean[2]}};
        axis.weight = squaref(axis.at[0]) + squaref(axis.at[1]) + squaref(axis.at[2]);
        if (axis.weight > axes[labels[i]].weight && lab->weight[i] > 0)
            axes[labels[i]] = axis;
    }
}

BhlColours *bhl_slic_palette(const BhlSamples *samples)
{
    const BhlColours *lab = samples->lab;
    g_autofree int *labels = g_new(int, lab->n);
    const int count = bhl_slic(samples, BHL_SUPERPIXELS, labels);
    g_autofree Centre *centres = g_new(Centre, count), *axes = g_new0(Centre, count);
    g_autofree Centre *halves = g_new(Centre, 2 * count);
    BhlColours *palette = bhl_colours_new(2 * count);

    find_centres(samples, labels, centres, count);
    find_axes(lab, labels, centres, axes);
    for (int i = 0; i < lab->n; i++) {
        float side = 0;
        for (int k = 0; k < 3; k++)
            side += (lab->c[k][i] - centres[labels[i]].at[k]) * axes[labels[i]].at[k];
        labels[i] = 2 * labels[i] + (side > 0);
    }
    find_centres(samples, labels, halves, 2 * count);

    palette->n = 0;
    for (int j = 0; j < 2 * count; j++) {
        if (centres[j / 2].weight == 0)
            continue;
        const Centre *half = halves[j].weight > 0 ? &halves[j] : &centres[j / 2];
        for (int k = 0; k < 3; k++)
            palette->c[k][palette->n] = half->at[k];
        palette->weight[palette->n++] = halves[j].weight;
    }
    bhl_colours_normalise(palette);
    return palette;
}
