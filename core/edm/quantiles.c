#include "core/edm/quantiles.h"

#include "core/base/arithmetic.h"

constexpr int STEPS = BHL_QUANTILE_STEPS;

/* The knots y minimise
 *     sum of weight[k] (y[k] - target[k])^2 + sum of penalty[k] (y[k + 1] - y[k] - rise[k])^2,
 * where target[k] is the mean result of the samples near knot k, subject to
 * 0 <= y[k + 1] - y[k] <= most_rise[k]. The normal equations are tridiagonal. */
typedef struct {
    double weight[STEPS + 1], weighted_target[STEPS + 1];
    double penalty[STEPS], rise[STEPS], most_rise[STEPS];
} Problem;

/* Against a total weight of 1, the first penalty smooths over about an eighth of the range, and
 * the second fixes a step at its limit. */
static const double smoothing_penalty = 1, fixing_penalty = 1e6;
/* A step without samples counts as having this weight of average ones. */
static const double empty_weight = 1e-6;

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

/* The slope where there are no samples: min(deviation after / deviation before, 1). */
static float default_slope(const BhlQuantileSamples *samples)
{
    const double before = variance(samples->before, samples->weight, samples->n);
    const double after = variance(samples->after, samples->weight, samples->n);

    return MIN(sqrt(after / (before + 1e-9)), 1);
}

static void gather(const BhlQuantileSamples *samples, const BhlQuantiles *curve, Problem *problem)
{
    const double width = curve->range / STEPS;
    double gain_used[STEPS + 1] = {}, mean_gain = 0;

    for (int i = 0; i < samples->n; i++) {
        const float at =
            clampf((samples->before[i] - curve->start) * (STEPS / curve->range), 0, STEPS);
        const int step = (int)minf(at, STEPS - 1);
        const float shift = samples->after[i] - samples->before[i];
        const float upper = samples->weight[i] * (at - step);
        const float shares[2] = {samples->weight[i] - upper, upper};
        for (int k = 0; k < 2; k++) {
            problem->weight[step + k] += shares[k];
            problem->weighted_target[step + k] += shares[k] * shift;
            gain_used[step + k] += shares[k] * samples->gain_used[i];
        }
    }
    for (int k = 0; k <= STEPS; k++) {
        problem->weighted_target[k] += problem->weight[k] * (curve->start + k * width);
        mean_gain += gain_used[k];
    }
    for (int k = 0; k < STEPS; k++) {
        const double weight = problem->weight[k] + problem->weight[k + 1] + empty_weight;
        problem->most_rise[k] =
            width * weight / (gain_used[k] + gain_used[k + 1] + empty_weight * mean_gain + 1e-12);
        problem->rise[k] = MIN(curve->default_slope * width, problem->most_rise[k]);
        problem->penalty[k] = smoothing_penalty;
    }
}

/* The Thomas algorithm: forward elimination, then back substitution. */
static void solve(const Problem *problem, double knots[STEPS + 1])
{
    double weight[STEPS + 1] = {problem->weight[0]},
                          right[STEPS + 1] = {problem->weighted_target[0]};

    for (int k = 0; k < STEPS; k++) {
        const double passed = problem->penalty[k] / (problem->penalty[k] + weight[k]);
        weight[k + 1] = problem->weight[k + 1] + passed * weight[k];
        right[k + 1] =
            problem->weighted_target[k + 1] + passed * (right[k] + weight[k] * problem->rise[k]);
    }
    knots[STEPS] = right[STEPS] / weight[STEPS];
    for (int k = STEPS - 1; k >= 0; k--)
        knots[k] = (right[k] + problem->penalty[k] * (knots[k + 1] - problem->rise[k])) /
                   (weight[k] + problem->penalty[k]);
}

/* Fixes each step that falls, or rises too steeply, at its limit. Says whether there was one. */
static gboolean fix_violations(Problem *problem, const double knots[STEPS + 1])
{
    gboolean found = FALSE;

    for (int k = 0; k < STEPS; k++) {
        const double rise = knots[k + 1] - knots[k];
        if (problem->penalty[k] == fixing_penalty || (rise >= 0 && rise <= problem->most_rise[k]))
            continue;
        problem->penalty[k] = fixing_penalty;
        problem->rise[k] = rise < 0 ? 0 : problem->most_rise[k];
        found = TRUE;
    }
    return found;
}

BhlQuantiles bhl_quantiles_fit(const BhlQuantileSamples *samples)
{
    BhlQuantiles curve = {.default_slope = default_slope(samples)};
    Problem problem = {};
    double knots[STEPS + 1];

    find_range(samples, &curve);
    gather(samples, &curve, &problem);
    do
        solve(&problem, knots);
    while (fix_violations(&problem, knots));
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
            curve->knots[step] + (at - step) * rise + curve->default_slope * (values[i] - inside);
        if (slopes)
            slopes[i] = rise * scale;
    }
}
