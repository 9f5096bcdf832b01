/* Dense algebra on row-major matrices. Every call of OpenBLAS goes through here. */
#pragma once

#include <glib.h>

/* Replaces a symmetric n x n matrix by its eigenvectors, one a row, in order of rising value. */
gboolean bhl_symmetric_eigen(int n, double *matrix, double *values);
/* The inverse: matrix = vectors' * diag(values) * vectors. */
void bhl_symmetric_compose(int n, const double *vectors, const double *values, double *matrix);
/* Solves matrix * x = right for a symmetric positive definite matrix, which becomes its Cholesky
 * factor. bhl_solve_factored() then serves further right sides. */
gboolean bhl_factor(int n, double *matrix);
void bhl_solve_factored(int n, const double *factor, double *right);
/* rows' * diag(weights) * rows, for weights that are not negative. Freed with g_free(). */
float *bhl_weighted_gram(const float *rows, int count, int columns, const float *weights);

/* Rows that lie stride floats apart. */
typedef struct {
    const float *values;
    int rows, columns, stride;
} BhlRows;

/* out = matrix * in */
void bhl_rows_times(BhlRows matrix, const float *in, float *out);
/* out += matrix' * in */
void bhl_rows_add_transposed(BhlRows matrix, const float *in, float *out);
/* out = a * b', the dot product of each row of a with each of b. */
void bhl_rows_dot(BhlRows a, BhlRows b, float *out);
