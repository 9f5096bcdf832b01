#include "core/base/matrix.h"

#include "core/base/linalg.h"

#include <math.h>

BhlMatrix bhl_matrix_diagonal(double value)
{
    return (BhlMatrix){{value, 0, 0, 0, value, 0, 0, 0, value}};
}

BhlMatrix bhl_matrix_product(BhlMatrix a, BhlMatrix b)
{
    BhlMatrix product = {};

    for (int i = 0; i < 9; i++)
        for (int k = 0; k < 3; k++)
            product.m[i] += a.m[i / 3 * 3 + k] * b.m[3 * k + i % 3];
    return product;
}

BhlMatrix bhl_matrix_sandwich(BhlMatrix outer, BhlMatrix inner)
{
    return bhl_matrix_product(bhl_matrix_product(outer, inner), outer);
}

BhlMatrix bhl_matrix_add(BhlMatrix a, double scale, BhlMatrix b)
{
    for (int i = 0; i < 9; i++)
        a.m[i] += scale * b.m[i];
    return a;
}

BhlMatrix bhl_matrix_scale(BhlMatrix a, double scale)
{
    return bhl_matrix_add(bhl_matrix_diagonal(0), scale, a);
}

double bhl_matrix_trace(BhlMatrix a)
{
    return a.m[0] + a.m[4] + a.m[8];
}

static double cofactor(BhlMatrix a, int row, int column)
{
    int r1 = (row + 1) % 3 * 3, r2 = (row + 2) % 3 * 3;
    int c1 = (column + 1) % 3, c2 = (column + 2) % 3;
    return a.m[r1 + c1] * a.m[r2 + c2] - a.m[r1 + c2] * a.m[r2 + c1];
}

double bhl_matrix_determinant(BhlMatrix a)
{
    return a.m[0] * cofactor(a, 0, 0) + a.m[1] * cofactor(a, 0, 1) + a.m[2] * cofactor(a, 0, 2);
}

BhlMatrix bhl_matrix_inverse(BhlMatrix a)
{
    const double determinant = bhl_matrix_determinant(a);
    BhlMatrix inverse;

    for (int i = 0; i < 9; i++)
        inverse.m[i] = cofactor(a, i % 3, i / 3) / determinant;
    return inverse;
}

typedef struct {
    BhlMatrix vectors;
    double values[3];
} Spectrum;

/* Failure gives NaN, which reaches the check at the end of the fit. */
static Spectrum decompose(BhlMatrix a)
{
    Spectrum spectrum = {a, {0}};

    if (!bhl_symmetric_eigen(3, spectrum.vectors.m, spectrum.values))
        spectrum.vectors = bhl_matrix_diagonal(NAN);
    return spectrum;
}

static BhlMatrix compose(Spectrum s)
{
    BhlMatrix a;

    bhl_symmetric_compose(3, s.vectors.m, s.values, a.m);
    return a;
}

BhlMatrix bhl_matrix_power(BhlMatrix a, double power)
{
    Spectrum s = decompose(a);

    for (int k = 0; k < 3; k++)
        s.values[k] = pow(MAX(s.values[k], 0), power);
    return compose(s);
}

BhlMatrix bhl_matrix_exp(BhlMatrix a)
{
    Spectrum s = decompose(a);

    for (int k = 0; k < 3; k++)
        s.values[k] = exp(s.values[k]);
    return compose(s);
}

BhlMatrix bhl_matrix_clamp(BhlMatrix a, double least_eigenvalue, double most_eigenvalue)
{
    Spectrum s = decompose(a);

    for (int k = 0; k < 3; k++)
        s.values[k] = CLAMP(s.values[k], least_eigenvalue, most_eigenvalue);
    return compose(s);
}
