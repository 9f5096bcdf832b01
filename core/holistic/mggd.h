/* The multivariate generalised Gaussian distribution in three dimensions, and its estimation by
 * the unit-wise Riemannian information gradient (uRIG). docs/method.md has the equations. */
#pragma once

#include "core/base/colours.h"
#include "core/base/matrix.h"

/* Below this range the likelihood has spikes at flat colours; above it the law is a solid ball. */
constexpr double BHL_MGGD_LEAST_BETA = 0.5;
constexpr double BHL_MGGD_MOST_BETA = 4.0;

/* A distribution, or a direction in which one can move. */
typedef struct {
    double mu[3];
    BhlMatrix sigma;
    double beta;
} BhlMggd;

/* Fisher information. scale is the logarithm of sigma's size. */
typedef struct {
    double mu, sigma1, sigma2, beta, scale, scale_beta;
} BhlMggdInformation;

BhlMggdInformation bhl_mggd_information(double beta);
/* The covariance is sigma times this. */
double bhl_mggd_variance_factor(double beta);

/* The mean negative log-likelihood of weighted colours, and its ordinary gradient. */
double bhl_mggd_cost(const BhlMggd *model, const BhlColours *colours);
BhlMggd bhl_mggd_gradient(const BhlMggd *model, const BhlColours *colours);
/* The gradient in the information metric: with the paper's three units, or with sigma's scale and
 * beta coupled as one. */
BhlMggd bhl_mggd_unit_gradient(const BhlMggd *model, const BhlMggd *gradient);
BhlMggd bhl_mggd_coupled_gradient(const BhlMggd *model, const BhlMggd *gradient);
/* Moves by length times direction, along each unit's geodesic. */
BhlMggd bhl_mggd_retract(const BhlMggd *model, const BhlMggd *direction, double length);

BhlMggd bhl_mggd_from_moments(const BhlColours *colours);
/* One coupled step on a mini-batch, which ends by setting the scale in closed form. */
BhlMggd bhl_mggd_step(const BhlMggd *model, const BhlColours *batch, double rate);
BhlMggd bhl_mggd_fit(const BhlColours *colours);
