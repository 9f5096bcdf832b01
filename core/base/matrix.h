/* Matrices of 3 x 3, in row-major order and passed by value. */
#pragma once

typedef struct {
    double m[9];
} BhlMatrix;

BhlMatrix bhl_matrix_diagonal(double value);
BhlMatrix bhl_matrix_product(BhlMatrix a, BhlMatrix b);
/* outer * inner * outer */
BhlMatrix bhl_matrix_sandwich(BhlMatrix outer, BhlMatrix inner);
/* a + scale * b */
BhlMatrix bhl_matrix_add(BhlMatrix a, double scale, BhlMatrix b);
BhlMatrix bhl_matrix_scale(BhlMatrix a, double scale);
double bhl_matrix_trace(BhlMatrix a);
double bhl_matrix_determinant(BhlMatrix a);
BhlMatrix bhl_matrix_inverse(BhlMatrix a);
/* These three are for symmetric matrices. A power counts negative eigenvalues as 0. */
BhlMatrix bhl_matrix_power(BhlMatrix a, double power);
BhlMatrix bhl_matrix_exp(BhlMatrix a);
BhlMatrix bhl_matrix_clamp(BhlMatrix a, double least_eigenvalue, double most_eigenvalue);
