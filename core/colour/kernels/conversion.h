#pragma once

#include "core/base/arithmetic.h"
#include "core/colour/kernels.h"

static void decode(const float *curve, float *values, int n)
{
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float size = fabsf(values[i]);
        values[i] = copysignf(interpolate(curve, BHL_CURVE_STEPS, size) * squaref(maxf(size, 1)),
                              values[i]);
    }
}

static void encode(const float *curve, float *values, int n)
{
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float root = sqrtf(fabsf(values[i]));
        values[i] = copysignf(interpolate(curve, BHL_CURVE_STEPS, root) * maxf(root, 1), values[i]);
    }
}

static void root(const BhlColours *colours)
{
    for (int k = 0; k < 3; k++) {
        float *values = colours->c[k];
        for (int i = 0; i < colours->n; i++)
            values[i] = copysignf(sqrtf(fabsf(values[i])), values[i]);
    }
}

static void square(const BhlColours *colours)
{
    for (int k = 0; k < 3; k++) {
        float *values = colours->c[k];
        for (int i = 0; i < colours->n; i++)
            values[i] *= fabsf(values[i]);
    }
}

static void multiply(const float matrix[9], const BhlColours *colours)
{
    float *x = colours->c[0], *y = colours->c[1], *z = colours->c[2], m[9];

    memcpy(m, matrix, sizeof m);
#pragma omp simd
    for (int i = 0; i < colours->n; i++) {
        float a = x[i], b = y[i], c = z[i];
        x[i] = m[0] * a + m[1] * b + m[2] * c;
        y[i] = m[3] * a + m[4] * b + m[5] * c;
        z[i] = m[6] * a + m[7] * b + m[8] * c;
    }
}

static void expose(float top, const BhlColours *colours, float *factors)
{
    float *r = colours->c[0], *g = colours->c[1], *b = colours->c[2];

#pragma omp simd
    for (int i = 0; i < colours->n; i++) {
        factors[i] = maxf(maxf(maxf(r[i], g[i]), b[i]) * (1 / top), 1);
        float scale = 1 / factors[i];
        r[i] *= scale;
        g[i] *= scale;
        b[i] *= scale;
    }
}

/* CIE Lab's cube root joins a straight line here. */
#define LAB_JOIN (6 / 29.0f)

static inline float lab_compress(float t)
{
    const float join = LAB_JOIN * LAB_JOIN * LAB_JOIN;
    return fast_cbrt(maxf(t, join)) + minf(t - join, 0) * (1 / (3 * LAB_JOIN * LAB_JOIN));
}

static inline float lab_expand(float f)
{
    float high = maxf(f, LAB_JOIN);
    return high * high * high + minf(f - LAB_JOIN, 0) * (3 * LAB_JOIN * LAB_JOIN);
}

static void xyz_to_lab(const BhlColours *colours)
{
    float *x = colours->c[0], *y = colours->c[1], *z = colours->c[2];

#pragma omp simd
    for (int i = 0; i < colours->n; i++) {
        float fx = lab_compress(x[i]), fy = lab_compress(y[i]), fz = lab_compress(z[i]);
        x[i] = 116 * fy - 16;
        y[i] = 500 * (fx - fy);
        z[i] = 200 * (fy - fz);
    }
}

static void lab_to_xyz(const BhlColours *colours)
{
    float *l = colours->c[0], *a = colours->c[1], *b = colours->c[2];

#pragma omp simd
    for (int i = 0; i < colours->n; i++) {
        float fy = (l[i] + 16) * (1 / 116.0f);
        l[i] = lab_expand(fy + a[i] * (1 / 500.0f));
        a[i] = lab_expand(fy);
        b[i] = lab_expand(fy - b[i] * (1 / 200.0f));
    }
}
