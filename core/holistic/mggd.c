#include "core/holistic/mggd.h"

#include "core/holistic/gamma.h"
#include "core/holistic/kernels.h"

#include <math.h>

constexpr double D = 3.0;
/* Added to variances, so that flat and grey pictures have a density. */
constexpr double RIDGE = 0.01;

BhlMggdInformation bhl_mggd_information(double beta)
{
    const double a = D / (2 * beta), psi = bhl_digamma(1 + a) + G_LN2;

    return (BhlMggdInformation){
        .mu = (2 * beta + 1) / D * exp(bhl_log_gamma(0.5 / beta) - bhl_log_gamma(a) - G_LN2 / beta),
        .sigma1 = (D + 2 * beta) / (2 * (D + 2)),
        .sigma2 = (beta - 1) / (2 * (D + 2)),
        .beta = (1 + a * a * bhl_trigamma(a) + 2 * a * (G_LN2 + bhl_digamma(a)) +
                 a * (psi * psi + bhl_trigamma(1 + a))) /
                (beta * beta),
        .scale = D * beta / 2,
        .scale_beta = -a * (1 + psi),
    };
}

/* The mean of the squared Mahalanobis distance to this power. */
static double distance_moment(double beta, double power)
{
    return exp(power * G_LN2 / beta + bhl_log_gamma((D / 2 + power) / beta) -
               bhl_log_gamma(D / 2 / beta));
}

double bhl_mggd_variance_factor(double beta)
{
    return distance_moment(beta, 1) / D;
}

typedef struct {
    double power, power_log, first[3];
    BhlMatrix second;
} Means;

/* The kernel sums floats, so it gets short runs and their totals are kept in doubles. */
static Means means_of(const BhlMggd *model, const BhlColours *colours)
{
    enum {
        RUN = 4096
    };
    const BhlMatrix inverse = bhl_matrix_inverse(model->sigma);
    const float centre[3] = {model->mu[0], model->mu[1], model->mu[2]};
    float precision[9];
    double weight = 0;
    Means means = {};

    for (int i = 0; i < 9; i++)
        precision[i] = inverse.m[i];
    for (int start = 0; start < colours->n; start += RUN) {
        BhlColours part = bhl_colours_view(colours, start, RUN);
        BhlMggdSums sums;
        bhl_holistic_kernels()->mggd_sums(&part, centre, precision, model->beta, &sums);
        weight += sums.weight;
        means.power += sums.power;
        means.power_log += sums.power_log;
        for (int k = 0; k < 3; k++)
            means.first[k] += sums.first[k];
        for (int i = 0; i < 9; i++)
            means.second.m[i] += sums.second[i];
    }
    return (Means){means.power / weight,
                   means.power_log / weight,
                   {means.first[0] / weight, means.first[1] / weight, means.first[2] / weight},
                   bhl_matrix_scale(means.second, 1 / weight)};
}

double bhl_mggd_cost(const BhlMggd *model, const BhlColours *colours)
{
    const double a = D / (2 * model->beta);
    const double log_constant =
        log(model->beta) - D / 2 * log(G_PI) - a * G_LN2 + bhl_log_gamma(D / 2) - bhl_log_gamma(a);

    return (log(bhl_matrix_determinant(model->sigma)) + means_of(model, colours).power) / 2 -
           log_constant;
}

static void transform(BhlMatrix matrix, double scale, const double in[3], double out[3])
{
    for (int k = 0; k < 3; k++) {
        const double *row = matrix.m + 3 * k;
        out[k] = scale * (row[0] * in[0] + row[1] * in[1] + row[2] * in[2]);
    }
}

BhlMggd bhl_mggd_gradient(const BhlMggd *model, const BhlColours *colours)
{
    const double beta = model->beta, a = D / (2 * beta);
    const BhlMatrix inverse = bhl_matrix_inverse(model->sigma);
    const Means means = means_of(model, colours);
    BhlMggd gradient = {
        .sigma = bhl_matrix_add(bhl_matrix_scale(inverse, 0.5), -beta / 2,
                                bhl_matrix_sandwich(inverse, means.second)),
        .beta = means.power_log / 2 - (1 + a * (bhl_digamma(a) + G_LN2)) / beta,
    };

    transform(inverse, -beta, means.first, gradient.mu);
    return gradient;
}

/* The cost's slope along the logarithm of sigma's size. */
static double scale_slope(const BhlMggd *model, const BhlMggd *gradient)
{
    return bhl_matrix_trace(bhl_matrix_product(model->sigma, gradient->sigma));
}

/* The parts for mu and for sigma's shape, which are uncorrelated with the rest. */
static BhlMggd with_scale_and_beta(const BhlMggd *model, const BhlMggd *gradient,
                                   BhlMggdInformation information, double scale, double beta)
{
    BhlMatrix shape = bhl_matrix_add(bhl_matrix_sandwich(model->sigma, gradient->sigma),
                                     -scale_slope(model, gradient) / D, model->sigma);
    BhlMggd direction = {
        .sigma =
            bhl_matrix_add(bhl_matrix_scale(model->sigma, scale), 1 / information.sigma1, shape),
        .beta = beta,
    };

    transform(model->sigma, 1 / information.mu, gradient->mu, direction.mu);
    return direction;
}

BhlMggd bhl_mggd_unit_gradient(const BhlMggd *model, const BhlMggd *gradient)
{
    const BhlMggdInformation i = bhl_mggd_information(model->beta);

    return with_scale_and_beta(model, gradient, i, scale_slope(model, gradient) / i.scale,
                               gradient->beta / i.beta);
}

BhlMggd bhl_mggd_coupled_gradient(const BhlMggd *model, const BhlMggd *gradient)
{
    const BhlMggdInformation i = bhl_mggd_information(model->beta);
    const double slope = scale_slope(model, gradient);
    const double determinant = i.scale * i.beta - i.scale_beta * i.scale_beta;

    return with_scale_and_beta(model, gradient, i,
                               (i.beta * slope - i.scale_beta * gradient->beta) / determinant,
                               (i.scale * gradient->beta - i.scale_beta * slope) / determinant);
}

/* Steps are capped, as far from the optimum the quadratic model behind them is wrong. */
BhlMggd bhl_mggd_retract(const BhlMggd *model, const BhlMggd *direction, double length)
{
    const double most_log_beta = 0.4, most_log_sigma = 2;
    BhlMatrix whitened = bhl_matrix_sandwich(bhl_matrix_power(model->sigma, -0.5),
                                             bhl_matrix_scale(direction->sigma, length));
    BhlMatrix growth = bhl_matrix_exp(bhl_matrix_clamp(whitened, -most_log_sigma, most_log_sigma));
    double log_beta = CLAMP(length * direction->beta / model->beta, -most_log_beta, most_log_beta);
    BhlMggd moved = {
        .sigma = bhl_matrix_sandwich(bhl_matrix_power(model->sigma, 0.5), growth),
        .beta = CLAMP(model->beta * exp(log_beta), BHL_MGGD_LEAST_BETA, BHL_MGGD_MOST_BETA),
    };

    for (int k = 0; k < 3; k++)
        moved.mu[k] = model->mu[k] + length * direction->mu[k];
    return moved;
}

/* beta is the one with the colours' kurtosis, which falls as beta rises. */
BhlMggd bhl_mggd_from_moments(const BhlColours *colours)
{
    BhlMggd model = {.beta = 2};
    double low = BHL_MGGD_LEAST_BETA, high = BHL_MGGD_MOST_BETA;

    bhl_colours_moments(colours, model.mu, model.sigma.m);
    model.sigma = bhl_matrix_add(model.sigma, RIDGE, bhl_matrix_diagonal(1));
    const double kurtosis = means_of(&model, colours).power;
    for (int i = 0; i < 20; i++) {
        model.beta = sqrt(low * high);
        double expected =
            distance_moment(model.beta, 2) / pow(bhl_mggd_variance_factor(model.beta), 2);
        *(expected > kurtosis ? &low : &high) = model.beta;
    }
    model.sigma = bhl_matrix_scale(model.sigma, 1 / bhl_mggd_variance_factor(model.beta));
    return model;
}

BhlMggd bhl_mggd_step(const BhlMggd *model, const BhlColours *batch, double rate)
{
    BhlMggd gradient = bhl_mggd_gradient(model, batch);
    BhlMggd direction = bhl_mggd_coupled_gradient(model, &gradient);
    BhlMggd moved = bhl_mggd_retract(model, &direction, -rate);

    double excess = moved.beta * means_of(&moved, batch).power / D;
    /* Only the share of the batch that the rate allows, as its optimum is noisy too. */
    double scale = pow(1 + MIN(2 * rate, 1) * (excess - 1), 1 / moved.beta);
    moved.sigma = bhl_matrix_clamp(bhl_matrix_scale(moved.sigma, scale),
                                   RIDGE / bhl_mggd_variance_factor(moved.beta), INFINITY);
    return moved;
}

/* Deals the seen colours out like cards, so that each batch covers the whole picture. */
static BhlColours *deal(const BhlColours *colours, int batches)
{
    BhlColours *dealt = bhl_colours_new(colours->n);

    dealt->n = 0;
    for (int batch = 0; batch < batches; batch++)
        for (int i = batch; i < colours->n; i += batches) {
            for (int k = 0; k < 3; k++)
                dealt->c[k][dealt->n] = colours->c[k][i];
            dealt->weight[dealt->n] = colours->weight[i];
            dealt->n += colours->weight[i] > 0;
        }
    return dealt;
}

BhlMggd bhl_mggd_fit(const BhlColours *colours)
{
    enum {
        STEPS = 21,
        BATCHES = 7,
        LEAST_BATCH = 4096
    };
    g_autoptr(BhlColours) dealt = deal(colours, BATCHES);
    const int batches = CLAMP(dealt->n / LEAST_BATCH, 1, BATCHES), size = dealt->n / batches;
    BhlMggd model = bhl_mggd_from_moments(dealt);

    for (int step = 0; step < STEPS; step++) {
        BhlColours batch = bhl_colours_view(dealt, step % batches * size, size);
        model = bhl_mggd_step(&model, &batch, MIN(0.5, 4.0 / (step + 1)));
    }
    return model;
}
