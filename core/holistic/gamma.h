/* Relatives of the gamma function that the C library lacks. All are for positive arguments. */
#pragma once

double bhl_log_gamma(double x);
double bhl_digamma(double x);
double bhl_trigamma(double x);
/* The regularised lower incomplete gamma function, and the x at which it reaches p. */
double bhl_gamma_p(double a, double x);
double bhl_gamma_p_inverse(double a, double p);
