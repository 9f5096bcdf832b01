#include "core/holistic/kernels.h"

#include "core/base/arithmetic.h"

static void mggd_sums(const BhlColours *colours, const float centre[3], const float precision[9],
                      float beta, BhlMggdSums *sums)
{
    const float *p = precision;
    float weight = 0, power = 0, power_log = 0, sx = 0, sy = 0, sz = 0;
    float xx = 0, xy = 0, xz = 0, yy = 0, yz = 0, zz = 0;

#pragma omp simd reduction(+ : weight, power, power_log, sx, sy, sz, xx, xy, xz, yy, yz, zz)
    for (int i = 0; i < colours->n; i++) {
        float x = colours->c[0][i] - centre[0], y = colours->c[1][i] - centre[1];
        float z = colours->c[2][i] - centre[2];
        float d = x * (p[0] * x + 2 * (p[1] * y + p[2] * z)) + y * (p[4] * y + 2 * p[5] * z) +
                  p[8] * z * z;
        d = maxf(d, 1e-6f);
        float log_d = fast_log2(d), pull = colours->weight[i] * fast_exp2((beta - 1) * log_d);
        weight += colours->weight[i];
        power += pull * d;
        power_log += pull * d * log_d;
        sx += pull * x;
        sy += pull * y;
        sz += pull * z;
        xx += pull * x * x;
        xy += pull * x * y;
        xz += pull * x * z;
        yy += pull * y * y;
        yz += pull * y * z;
        zz += pull * z * z;
    }
    *sums = (BhlMggdSums){weight,
                          power,
                          power_log * (float)G_LN2,
                          {sx, sy, sz},
                          {xx, xy, xz, xy, yy, yz, xz, yz, zz}};
}

static inline float dot3(const float row[3], float x, float y, float z)
{
    return row[0] * x + row[1] * y + row[2] * z;
}

static void transport(const BhlTransport *map, const BhlColours *colours)
{
    const BhlTransport t = *map;
    float *l = colours->c[0], *a = colours->c[1], *b = colours->c[2];

#pragma omp simd
    for (int i = 0; i < colours->n; i++) {
        float x = l[i] - t.from[0], y = a[i] - t.from[1], z = b[i] - t.from[2];
        float squared = squaref(dot3(t.whiten, x, y, z)) + squaref(dot3(t.whiten + 3, x, y, z)) +
                        squaref(dot3(t.whiten + 6, x, y, z));
        float gain = interpolate(map->gain, BHL_TRANSPORT_STEPS, sqrtf(sqrtf(squared)));
        l[i] = t.to[0] + gain * dot3(t.linear, x, y, z);
        a[i] = t.to[1] + gain * dot3(t.linear + 3, x, y, z);
        b[i] = t.to[2] + gain * dot3(t.linear + 6, x, y, z);
    }
}

const BhlHolisticKernels BHL_IN_TIER(bhl_holistic_kernels) = {
    .mggd_sums = mggd_sums,
    .transport = transport,
};
