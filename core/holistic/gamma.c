#include "core/holistic/gamma.h"

#include <math.h>

/* lgamma() writes a global. */
double bhl_log_gamma(double x)
{
    int sign;
    return lgamma_r(x, &sign);
}

/* Both recur upwards until their asymptotic series is exact to about 1e-11. */
double bhl_digamma(double x)
{
    double sum = 0;

    while (x < 12)
        sum -= 1 / x++;
    double q = 1 / (x * x);
    return sum + log(x) - 0.5 / x - q * (1.0 / 12 - q * (1.0 / 120 - q / 252));
}

double bhl_trigamma(double x)
{
    double sum = 0;

    while (x < 12)
        sum += pow(x++, -2);
    double q = 1 / (x * x);
    return sum + (1 + 0.5 / x + q * (1.0 / 6 - q * (1.0 / 30 - q / 42))) / x;
}

double bhl_gamma_p(double a, double x)
{
    double term = 1, sum = 1;

    if (x > 50 + 5 * a)
        return 1;
    for (int k = 1; term > 1e-15 * sum; k++) {
        term *= x / (a + k);
        sum += term;
    }
    return sum * exp(a * log(x) - x - bhl_log_gamma(a + 1));
}

/* ln P is concave in ln x, so Newton's method climbs to the root from the series' first term. */
double bhl_gamma_p_inverse(double a, double p)
{
    const double log_gamma = bhl_log_gamma(a);
    double log_x = (log(p * a) + log_gamma) / a, step = 1;

    for (int i = 0; i < 100 && fabs(step) > 1e-9; i++) {
        double x = exp(log_x), reached = bhl_gamma_p(a, x);
        step = log(p / reached) * reached / exp(a * log_x - x - log_gamma);
        log_x += step;
    }
    return exp(log_x);
}
