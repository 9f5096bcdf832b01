#include "tests/core/dead_leaves.h"

#include <math.h>

constexpr int SIDE = 200;
constexpr int DISCS = 300;
constexpr int PAINTS = 5;

typedef struct {
    float x, y, radius, lab[3];
} Disc;

static void scatter(GRand *random, Disc *discs)
{
    float paints[PAINTS][3];

    for (int p = 0; p < PAINTS; p++)
        for (int k = 0; k < 3; k++)
            paints[p][k] = k ? g_rand_double_range(random, -20, 28) : 32 + 9 * p;
    for (int d = 0; d < DISCS; d++) {
        const float *paint = paints[g_rand_int_range(random, 0, PAINTS)];
        discs[d].x = g_rand_double(random);
        discs[d].y = g_rand_double(random);
        discs[d].radius = d + 1 < DISCS ? 0.015 + 0.1 * pow((double)d / DISCS, 3) : 2;
        for (int k = 0; k < 3; k++)
            discs[d].lab[k] = paint[k] + g_rand_double_range(random, -4, 4);
    }
}

BhlSamples *leaves(guint32 seed, float left, float top, float width)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    BhlSamples *samples = bhl_samples_new(SIDE, SIDE);
    Disc discs[DISCS];

    scatter(random, discs);
    for (int row = 0, i = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++, i++) {
            const float x = left + width * column / SIDE, y = top + fabsf(width) * row / SIDE;
            const Disc *disc = discs;
            while ((x - disc->x) * (x - disc->x) + (y - disc->y) * (y - disc->y) >
                   disc->radius * disc->radius)
                disc++;
            for (int k = 0; k < 3; k++)
                samples->lab->c[k][i] = disc->lab[k] + g_rand_double_range(random, -0.5, 0.5);
            samples->lab->c[0][i] += 8 * (disc->y - y) / disc->radius;
            samples->lab->weight[i] = 1.0f / (SIDE * SIDE);
        }
    return samples;
}
