#include "core/base/colours.h"

#include <string.h>

BhlColours *bhl_colours_new(int n)
{
    BhlColours *colours = g_malloc0(sizeof *colours + 4 * sizeof(float) * n);
    float *planes = (float *)(colours + 1);

    *colours = (BhlColours){n, {planes, planes + n, planes + 2 * n}, planes + 3 * n};
    return colours;
}

BhlColours *bhl_colours_dup(const BhlColours *colours)
{
    BhlColours *copy = bhl_colours_new(colours->n);

    bhl_colours_copy(copy, colours);
    if (colours->weight)
        memcpy(copy->weight, colours->weight, sizeof(float) * colours->n);
    return copy;
}

void bhl_colours_copy(const BhlColours *to, const BhlColours *from)
{
    for (int k = 0; k < 3; k++)
        memcpy(to->c[k], from->c[k], sizeof(float) * from->n);
}

double bhl_colours_normalise(BhlColours *colours)
{
    double total = 0;

#pragma omp simd reduction(+ : total)
    for (int i = 0; i < colours->n; i++)
        total += colours->weight[i];
    float scale = total > 0 ? 1 / total : 0;
    for (int i = 0; i < colours->n; i++)
        colours->weight[i] *= scale;
    return total;
}

static double weighted_product(const BhlColours *colours, int j, int k, const double centre[3])
{
    double sum = 0;

#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < colours->n; i++)
        sum += colours->weight[i] * (colours->c[j][i] - centre[j]) * (colours->c[k][i] - centre[k]);
    return sum;
}

void bhl_colours_moments(const BhlColours *colours, double mean[3], double covariance[9])
{
    double total = 0, sum[3] = {};

    for (int i = 0; i < colours->n; i++) {
        total += colours->weight[i];
        for (int k = 0; k < 3; k++)
            sum[k] += (double)colours->weight[i] * colours->c[k][i];
    }
    for (int k = 0; k < 3; k++)
        mean[k] = sum[k] / total;
    for (int j = 0; j < 3; j++)
        for (int k = 0; k <= j; k++)
            covariance[3 * j + k] = covariance[3 * k + j] =
                weighted_product(colours, j, k, mean) / total;
}
