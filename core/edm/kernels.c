#include "core/edm/kernels.h"

#include "core/base/arithmetic.h"

/* A tile of OUTPUTS x VECTORS sums stays in registers while every input passes by. */
enum {
    OUTPUTS = 4,
#if defined(__AVX512F__)
    WIDTH = 16,
    VECTORS = 4,
#elif defined(__AVX2__)
    WIDTH = 8,
    VECTORS = 3,
#else
    WIDTH = 4,
    VECTORS = 2,
#endif
    RUN = WIDTH * VECTORS
};
static_assert((int)RUN <= (int)BHL_FEATURE_SLACK);

typedef float Floats __attribute__((vector_size(4 * WIDTH), aligned(4), may_alias));

static inline __attribute__((always_inline)) void
convolve_tile(const BhlConvolution *convolution, int side, int first, const float *in,
              gsize in_plane, gsize in_row, float tile[OUTPUTS][RUN])
{
    const float *weight[OUTPUTS];
    Floats sum[OUTPUTS][VECTORS];

    for (int o = 0; o < OUTPUTS; o++) {
        const int output = MIN(first + o, convolution->outputs - 1);
        weight[o] = convolution->weight + output * convolution->inputs * side * side;
        for (int v = 0; v < VECTORS; v++)
            sum[o][v] = (Floats){} + convolution->bias[output];
    }
    for (gsize i = 0; i < (gsize)convolution->inputs; i++)
#pragma GCC unroll 9
        for (int tap = 0; tap < side * side; tap++) {
            const Floats *near =
                (const Floats *)(in + i * in_plane + tap / side * in_row + tap % side);
#pragma GCC unroll 4
            for (int o = 0; o < OUTPUTS; o++)
#pragma GCC unroll 4
                for (int v = 0; v < VECTORS; v++)
                    sum[o][v] += weight[o][i * side * side + tap] * near[v];
        }
    for (int o = 0; o < OUTPUTS; o++)
        for (int v = 0; v < VECTORS; v++)
            ((Floats *)tile[o])[v] = sum[o][v];
}

static inline void store_run(const float *sums, float least, float *out, int n)
{
#pragma omp simd
    for (int i = 0; i < n; i++)
        out[i] = maxf(least, sums[i]);
}

static void convolve(const BhlConvolution *convolution, const float *in, gsize in_plane,
                     gsize in_row, float *out, gsize out_plane, int n)
{
    alignas(64) float tile[OUTPUTS][RUN];

    for (int x = 0; x < n; x += RUN)
        for (int first = 0; first < convolution->outputs; first += OUTPUTS) {
            /* A constant side in each call gives each its own loop. */
            if (convolution->side == 1)
                convolve_tile(convolution, 1, first, in + x, in_plane, in_row, tile);
            else
                convolve_tile(convolution, 3, first, in + x, in_plane, in_row, tile);
            for (int o = 0; o < MIN(OUTPUTS, convolution->outputs - first); o++)
                store_run(tile[o], convolution->least, out + (first + o) * out_plane + x,
                          MIN(RUN, n - x));
        }
}

static void add_products(const double *rows, int count, double *products)
{
    for (int j = 0; j < count; j++)
        for (int k = 0; k <= j; k++) {
            const double *a = rows + j * BHL_BLOCK, *b = rows + k * BHL_BLOCK;
            double sum = 0;
        /* Four products a step, as each addition to the sum waits for the one before. */
#pragma omp simd reduction(+ : sum)
            for (int i = 0; i < BHL_BLOCK / 4; i++)
                sum += a[i] * b[i] + a[i + BHL_BLOCK / 4] * b[i + BHL_BLOCK / 4] +
                       a[i + BHL_BLOCK / 2] * b[i + BHL_BLOCK / 2] +
                       a[i + 3 * BHL_BLOCK / 4] * b[i + 3 * BHL_BLOCK / 4];
            products[j * count + k] += sum;
        }
}

const BhlEdmKernels BHL_IN_TIER(bhl_edm_kernels) = {
    .convolve = convolve,
    .add_products = add_products,
};
