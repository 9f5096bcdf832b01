/* The hot loops of EDM and its networks. */
#pragma once

#include "core/base/colours.h"
#include "core/base/tier.h"

constexpr int BHL_FEATURE_SLACK = 64; /* floats that a kernel may read past the end of a row */

/* Weighted sums over a square of side x side positions in every input channel. */
typedef struct {
    int inputs, outputs, side;
    float *weight; /* [output][input][y][x] */
    float *bias;
    float least; /* results below this are raised to it */
} BhlConvolution;

typedef struct {
    /* One row of n results in each output plane. in is the top left of the first square, whose side
     * is 1 or 3, and its rows can be read BHL_FEATURE_SLACK further. Strides count floats. */
    void (*convolve)(const BhlConvolution *convolution, const float *in, gsize in_plane,
                     gsize in_row, float *out, gsize out_plane, int n);
    /* Adds the dot products of count rows of BHL_BLOCK values to a matrix's lower triangle. */
    void (*add_products)(const double *rows, int count, double *products);
} BhlEdmKernels;

BHL_DECLARE_KERNELS(BhlEdmKernels, bhl_edm_kernels)
