#pragma once

#include "core/base/arithmetic.h"
#include "core/colour/kernels.h"

/* A pixel's detail is its difference from those neighbours that resembled it in the source. Detail
 * that grew is scaled back by the square of its growth, as what lies in the mean stays enlarged. A
 * pixel only ever moves towards its neighbours, so no edge overshoots, and a monochrome result
 * stays monochrome. */
static void limit_grain(const BhlBlock before[BHL_GRAIN_SIDE], const BhlBlock after[BHL_GRAIN_SIDE],
                        int top, float amount, BhlBlock *out, int n)
{
    /* Knight's moves and the like reach far with few taps, and favour no row, column or parity. */
    static const int taps[][2] = {{2, 1},   {-1, 2}, {-2, -1}, {1, -2}, {1, 3},   {-3, 1},
                                  {-1, -3}, {3, -1}, {4, 2},   {-2, 4}, {-4, -2}, {2, -4}};
    enum {
        TAPS = G_N_ELEMENTS(taps),
        MIDDLE = BHL_GRAIN_MARGIN
    };
    const float edge = 0.4f; /* the distance between colours at which a neighbour stops counting */
    const BhlBlock *was = &before[(top + MIDDLE) % BHL_GRAIN_SIDE],
                   *is = &after[(top + MIDDLE) % BHL_GRAIN_SIDE];
    const float *near_was[TAPS], *near_is[TAPS];

    for (int tap = 0; tap < TAPS; tap++) {
        const int row = (top + MIDDLE + taps[tap][1]) % BHL_GRAIN_SIDE;
        near_was[tap] = (const float *)&before[row] + MIDDLE + taps[tap][0];
        near_is[tap] = (const float *)&after[row] + MIDDLE + taps[tap][0];
    }
#pragma omp simd
    for (int i = 0; i < n; i++) {
        float total = 1, old_r = 0, old_g = 0, old_b = 0, new_r = 0, new_g = 0, new_b = 0;
#pragma GCC unroll 12
        for (int tap = 0; tap < TAPS; tap++) {
            const float r = was->c[0][i + MIDDLE] - near_was[tap][i];
            const float g = was->c[1][i + MIDDLE] - near_was[tap][i + BHL_BLOCK];
            const float b = was->c[2][i + MIDDLE] - near_was[tap][i + 2 * BHL_BLOCK];
            const float weight =
                squaref(maxf(1 - (r * r + g * g + b * b) * (1 / (edge * edge)), 0));
            total += weight;
            old_r += weight * r;
            old_g += weight * g;
            old_b += weight * b;
            new_r += weight * (is->c[0][i + MIDDLE] - near_is[tap][i]);
            new_g += weight * (is->c[1][i + MIDDLE] - near_is[tap][i + BHL_BLOCK]);
            new_b += weight * (is->c[2][i + MIDDLE] - near_is[tap][i + 2 * BHL_BLOCK]);
        }
        const float old_size = old_r * old_r + old_g * old_g + old_b * old_b + 1e-12f;
        const float new_size = new_r * new_r + new_g * new_g + new_b * new_b + 1e-12f;
        const float cut = amount * (1 - old_size / new_size) / total;
        /* Beside a NaN or an infinity this is false too, and the pixel stays as it is. */
        const gboolean grew = cut > 0;
        out->c[0][i] = is->c[0][i + MIDDLE] - (grew ? cut * new_r : 0);
        out->c[1][i] = is->c[1][i + MIDDLE] - (grew ? cut * new_g : 0);
        out->c[2][i] = is->c[2][i + MIDDLE] - (grew ? cut * new_b : 0);
    }
}
