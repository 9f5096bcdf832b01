#include "core/treatment/reading.h"

#include "core/base/arithmetic.h"
#include "core/treatment/estimate.h"

constexpr int CELLS = 128;
constexpr int FINE_CELLS = 512;

/* A lamp or a logo, small and far from all other colours, says nothing of a mood, and would make
 * frames flicker as it comes and goes. Scales the cells' weights, and sets each one's factor. */
static void discount_strays(BhlColours *cells, float factors[CELLS])
{
    const float near = 35, least_share = 0.004f, full_share = 0.015f; /* Lab units, and shares */

    for (int i = 0; i < cells->n; i++) {
        float share = 0;
        for (int j = 0; j < cells->n; j++)
            share += cells->weight[j] *
                     maxf(1 - bhl_squared_distance(cells, i, cells, j) / squaref(near), 0);
        factors[i] = 0.001f + smoothstep(least_share, full_share, share);
    }
    for (int i = 0; i < cells->n; i++)
        cells->weight[i] *= factors[i];
    bhl_colours_normalise(cells);
}

/* Evenly spaced samples from those that have weight, each scaled by the factor of its cell. */
static BhlColours *thinned(const BhlColours *lab, int most, const int *owners, const float *factors)
{
    int seen = 0, count = 0;

    for (int i = 0; i < lab->n; i++)
        seen += lab->weight[i] > 0;
    const int stride = 1 + seen / most;
    BhlColours *kept = bhl_colours_new((seen + stride - 1) / stride);
    for (int i = 0, wait = 0; i < lab->n; i++) {
        if (!(lab->weight[i] > 0) || wait-- > 0)
            continue;
        wait = stride - 1;
        for (int k = 0; k < 3; k++)
            kept->c[k][count] = lab->c[k][i];
        kept->weight[count++] = lab->weight[i] * factors[owners[i]];
    }
    bhl_colours_normalise(kept);
    return kept;
}

BhlReading bhl_reading(BhlAnalysis *picture, int most_samples, const BhlSpace *srgb)
{
    const BhlColours *all = bhl_analysis_samples(picture)->lab;
    g_autofree int *owners = g_new(int, all->n);
    float factors[CELLS] = {};
    /* Both favour rare colours a little, so that a lamp, or the darkest tone, gets its own cell. */
    BhlReading reading = {
        .cells = bhl_palette(bhl_analysis_cells(picture), CELLS, 0.7f, owners),
        .fine = bhl_palette(bhl_analysis_cells(picture), FINE_CELLS, 0.6f, NULL),
    };

    discount_strays(reading.cells, factors);
    g_autoptr(BhlColours) lab = thinned(all, most_samples, owners, factors);
    bhl_statistics(srgb, lab, &reading.statistics);
    reading.trust = smoothstep(5, 15, reading.statistics.tonal_width);
    reading.treatment = bhl_treatment_estimate(&reading.statistics);
    for (int k = 0; k < 3; k++)
        for (int term = 0; term < BHL_TERMS; term++)
            reading.treatment.terms[k][term] *= reading.trust;
    return reading;
}

void bhl_reading_clear(BhlReading *reading)
{
    g_free(reading->cells);
    g_free(reading->fine);
}
