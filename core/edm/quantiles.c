#include "core/edm/quantiles.h"

#include "core/base/arithmetic.h"

enum {
    STEPS = BHL_QUANTILE_STEPS
};

/* Least squares over a chain: each knot is drawn to where its samples went, and each step is a
 * spring that wants a certain rise. */
typedef struct {
    double weight[STEPS + 1], pull[STEPS + 1];
    double stiffness[STEPS], rise[STEPS], most_rise[STEPS];
} Chain;

/* Stiffnesses, against a total weight of 1. The first smooths over about an eighth of the range. */
static const double supple = 1, rigid = 1e6;

static void find_range(const BhlQuantileSamples *samples, BhlQuantiles *curve)
{
    float low = INFINITY, high = -INFINITY;

#pragma omp simd reduction(min : low) reduction(max : high)
    for (int i = 0; i < samples->n; i++) {
        low = minf(low, samples->weight[i] > 0 ? samples->before[i] : INFINITY);
        high = maxf(high, samples->weight[i] > 0 ? samples->before[i] : -INFINITY);
    }
    curve->range = maxf(high - low, 1);
    curve->start = (low + high - curve->range) / 2;
}

static double variance(const float *values, const float *weight, int n)
{
    double sum = 0, squares = 0;

#pragma omp simd reduction(+ : sum, squares)
    for (int i = 0; i < n; i++) {
        const double value = values[i] - values[0];
        sum += weight[i] * value;
        squares += weight[i] * value * value;
    }
    return MAX(squares - sum * sum, 0);
}

/* Where there are no samples, the curve narrows colours as it does on the whole, but widens none.
 */
static float plain_slope(const BhlQuantileSamples *samples)
{
    const double before = variance(samples->before, samples->weight, samples->n);
    const double after = variance(samples->after, samples->weight, samples->n);

    return MIN(sqrt(after / (before + 1e-9)), 1);
}

static void gather(const BhlQuantileSamples *samples, const BhlQuantiles *curve, Chain *chain)
{
    const double width = curve->range / STEPS;
    double strain[STEPS + 1] = {0}, usual = 0;

    for (int i = 0; i < samples->n; i++) {
        const float at =
            clampf((samples->before[i] - curve->start) * (STEPS / curve->range), 0, STEPS);
        const int step = (int)minf(at, STEPS - 1);
        const float shift = samples->after[i] - samples->before[i];
        const float upper = samples->weight[i] * (at - step);
        const float shares[2] = {samples->weight[i] - upper, upper};
        for (int k = 0; k < 2; k++) {
            chain->weight[step + k] += shares[k];
            chain->pull[step + k] += shares[k] * shift;
            strain[step + k] += shares[k] * samples->strain[i];
        }
    }
    for (int k = 0; k <= STEPS; k++) {
        chain->pull[k] += chain->weight[k] * (curve->start + k * width);
        usual += strain[k];
    }
    for (int k = 0; k < STEPS; k++) {
        const double weight = chain->weight[k] + chain->weight[k + 1] + 1e-6;
        chain->most_rise[k] = width * weight / (strain[k] + strain[k + 1] + 1e-6 * usual + 1e-12);
        chain->rise[k] = MIN(curve->plain_slope * width, chain->most_rise[k]);
        chain->stiffness[k] = supple;
    }
}

/* Elimination up the chain, and substitution back down it. */
static void relax(const Chain *chain, double knots[STEPS + 1])
{
    double weight[STEPS + 1] = {chain->weight[0]}, pull[STEPS + 1] = {chain->pull[0]};

    for (int k = 0; k < STEPS; k++) {
        const double passed = chain->stiffness[k] / (chain->stiffness[k] + weight[k]);
        weight[k + 1] = chain->weight[k + 1] + passed * weight[k];
        pull[k + 1] = chain->pull[k + 1] + passed * (pull[k] + weight[k] * chain->rise[k]);
    }
    knots[STEPS] = pull[STEPS] / weight[STEPS];
    for (int k = STEPS - 1; k >= 0; k--)
        knots[k] = (pull[k] + chain->stiffness[k] * (knots[k + 1] - chain->rise[k])) /
                   (weight[k] + chain->stiffness[k]);
}

/* Fixes each step that falls, or rises too steeply, at its limit. Says whether there was one. */
static gboolean hold_at_limits(Chain *chain, const double knots[STEPS + 1])
{
    gboolean found = FALSE;

    for (int k = 0; k < STEPS; k++) {
        const double rise = knots[k + 1] - knots[k];
        if (chain->stiffness[k] == rigid || (rise >= 0 && rise <= chain->most_rise[k]))
            continue;
        chain->stiffness[k] = rigid;
        chain->rise[k] = rise < 0 ? 0 : chain->most_rise[k];
        found = TRUE;
    }
    return found;
}

BhlQuantiles bhl_quantiles_fit(const BhlQuantileSamples *samples)
{
    BhlQuantiles curve = {.plain_slope = plain_slope(samples)};
    Chain chain = {0};
    double knots[STEPS + 1];

    find_range(samples, &curve);
    gather(samples, &curve, &chain);
    do
        relax(&chain, knots);
    while (hold_at_limits(&chain, knots));
    for (int k = 0; k <= STEPS; k++)
        curve.knots[k] = knots[k];
    return curve;
}

void bhl_quantiles_map(const BhlQuantiles *curve, float *values, float *slopes, int n)
{
    const float start = curve->start, end = start + curve->range, scale = STEPS / curve->range;

    for (int i = 0; i < n; i++) {
        const float inside = clampf(values[i], start, end), at = (inside - start) * scale;
        const int step = (int)minf(at, STEPS - 1);
        const float rise = curve->knots[step + 1] - curve->knots[step];
        values[i] =
            curve->knots[step] + (at - step) * rise + curve->plain_slope * (values[i] - inside);
        if (slopes)
            slopes[i] = rise * scale;
    }
}
