#include "core/holistic/transport.h"

#include "core/holistic/gamma.h"
#include "core/holistic/kernels.h"

#include <math.h>

/* Half a Mahalanobis radius to the power 2 beta follows a gamma law of this shape. */
static double radius_at(double beta, double probability)
{
    return pow(2 * bhl_gamma_p_inverse(1.5 / beta, probability), 0.5 / beta);
}

static double probability_at(double beta, double radius)
{
    return bhl_gamma_p(1.5 / beta, pow(radius, 2 * beta) / 2);
}

/* The paper draws a new random radius for each pixel, which turns a picture to noise. Giving each
 * radius the one of equal probability reaches the same law, and is smooth. */
BhlTransport bhl_transport_new(const BhlMggd *source, const BhlMggd *example, double most_gain)
{
    const BhlMatrix root = bhl_matrix_power(source->sigma, 0.5);
    const BhlMatrix whiten = bhl_matrix_power(source->sigma, -0.5);
    const double top = radius_at(source->beta, 0.999);
    const double mean_gain =
        sqrt(bhl_mggd_variance_factor(example->beta) / bhl_mggd_variance_factor(source->beta));
    BhlMatrix linear = bhl_matrix_sandwich(
        whiten, bhl_matrix_power(bhl_matrix_sandwich(root, example->sigma), 0.5));
    BhlTransport transport;

    linear = bhl_matrix_clamp(bhl_matrix_scale(linear, mean_gain), 0, most_gain);
    for (int k = 0; k < 3; k++) {
        transport.from[k] = source->mu[k];
        transport.to[k] = example->mu[k];
    }
    for (int i = 0; i < 9; i++) {
        transport.linear[i] = linear.m[i];
        transport.whiten[i] = whiten.m[i] / top;
    }
    for (int i = 0; i <= BHL_TRANSPORT_STEPS; i++) {
        double radius = top * pow(MAX(i, 0.5) / BHL_TRANSPORT_STEPS, 2);
        transport.gain[i] =
            radius_at(example->beta, probability_at(source->beta, radius)) / radius / mean_gain;
    }
    return transport;
}

void bhl_transport_map(const BhlTransport *transport, const BhlColours *colours)
{
    bhl_holistic_kernels()->transport(transport, colours);
}
