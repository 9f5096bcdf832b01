#include "core/metrics/distances.h"

#include "core/base/arithmetic.h"
#include "core/base/matrix.h"

constexpr int DIRECTIONS = 128;
constexpr int BINS = 4096;

/* A Fibonacci spiral over half of the sphere; opposite directions give equal distances. */
static void direction(int index, float axis[3])
{
    const double height = (index + 0.5) / DIRECTIONS, angle = G_PI * (3 - sqrt(5)) * index;

    axis[0] = height;
    axis[1] = sqrt(1 - height * height) * cos(angle);
    axis[2] = sqrt(1 - height * height) * sin(angle);
}

static float longest(const BhlColours *colours)
{
    float most = 1;

    for (int i = 0; i < colours->n; i++)
        most = maxf(most, squaref(colours->c[0][i]) + squaref(colours->c[1][i]) +
                              squaref(colours->c[2][i]));
    return sqrtf(most);
}

/* Each weight is shared between its two nearest bins, which keeps every mean exact. */
static void add_projection(const BhlColours *colours, const float axis[3], float reach, double sign,
                           double bins[BINS + 2])
{
    for (int i = 0; i < colours->n; i++) {
        const float along =
            axis[0] * colours->c[0][i] + axis[1] * colours->c[1][i] + axis[2] * colours->c[2][i];
        const float position = clampf((along / reach + 1) * BINS / 2, 0, BINS);
        const int bin = (int)position;
        bins[bin] += sign * colours->weight[i] * (bin + 1 - position);
        bins[bin + 1] += sign * colours->weight[i] * (position - bin);
    }
}

/* On a line, the distance is the area between the two cumulative distributions. */
double bhl_sliced_wasserstein(const BhlColours *a, const BhlColours *b)
{
    const float reach = maxf(longest(a), longest(b));
    double area = 0;

    for (int index = 0; index < DIRECTIONS; index++) {
        double bins[BINS + 2] = {}, gap = 0;
        float axis[3];
        direction(index, axis);
        add_projection(a, axis, reach, 1, bins);
        add_projection(b, axis, reach, -1, bins);
        for (int bin = 0; bin <= BINS; bin++) {
            gap += bins[bin];
            area += fabs(gap);
        }
    }
    return area * 2 * reach / BINS / DIRECTIONS;
}

double bhl_frechet(const BhlColours *a, const BhlColours *b)
{
    double mean_a[3], mean_b[3];
    BhlMatrix spread_a, spread_b;

    bhl_colours_moments(a, mean_a, spread_a.m);
    bhl_colours_moments(b, mean_b, spread_b.m);
    const BhlMatrix shared =
        bhl_matrix_power(bhl_matrix_sandwich(bhl_matrix_power(spread_a, 0.5), spread_b), 0.5);
    double square =
        bhl_matrix_trace(spread_a) + bhl_matrix_trace(spread_b) - 2 * bhl_matrix_trace(shared);
    for (int k = 0; k < 3; k++)
        square += pow(mean_a[k] - mean_b[k], 2);
    return sqrt(MAX(square, 0));
}
