/* The hot loops of conversions and look-ups. */
#pragma once

#include "core/base/tier.h"
#include "core/colour/pixels.h"
#include "core/colour/table.h"

constexpr int BHL_CURVE_STEPS = 1024;
constexpr int BHL_GRAIN_MARGIN = 4;
constexpr int BHL_GRAIN_SIDE = 2 * BHL_GRAIN_MARGIN + 1;

typedef struct {
    /* Triples to planes that run from 0 to 1, and back with rounding and clipping. */
    void (*unpack)(BhlDepth depth, const void *triples, const BhlColours *colours);
    void (*pack)(BhlDepth depth, const BhlColours *colours, void *triples);

    /* Table look-ups; in and out must not overlap. Coordinates are clamped to the table. */
    void (*lookup8)(const BhlTable8 *table, const guint8 *in, guint8 *out, int n);
    void (*lookup16)(const BhlTable *table, const guint16 *in, guint16 *out, int n);
    void (*lookup_float)(const BhlTable *table, const BhlColours *colours);
    /* Up to BHL_BLOCK pixels of four inks, with 8 or 16 bits, through both tables to four inks. */
    void (*lookup_inks)(const BhlInkTable *table, const BhlTable *separation, BhlDepth depth,
                        const void *in, void *out, int n);

    /* Tone curves of BHL_CURVE_STEPS + 1 entries; an encoding one is indexed by the square root
     * of light. Both are odd, and continue above 1 with a gamma of 2. */
    void (*decode)(const float *curve, float *values, int n);
    void (*encode)(const float *curve, float *values, int n);
    /* A cheap tone curve and its inverse; both keep the sign. */
    void (*root)(const BhlColours *colours);
    void (*square)(const BhlColours *colours);
    void (*multiply)(const float matrix[9], const BhlColours *colours);
    /* Divides each colour by the least factor, 1 or more, that leaves no channel above top. */
    void (*expose)(float top, const BhlColours *colours, float *factors);
    /* XYZ is relative to white, which is (1, 1, 1). */
    void (*xyz_to_lab)(const BhlColours *colours);
    void (*lab_to_xyz)(const BhlColours *colours);
    /* Brings linear RGB into the unit cube, keeping its hue. The knee never starts before the
     * colour's origin, so unchanged colours stay exact. hold, from 0 to 1, is how much saturation
     * a highlight gives up to keep its luminance. */
    void (*limit_gamut)(const float luminance[3], float hold, const BhlColours *origin,
                        const BhlColours *colours);
    /* One row of the grain pass, from rings of rows that start at top and hold n pixels and a
     * margin on either side. */
    void (*limit_grain)(const BhlBlock before[BHL_GRAIN_SIDE], const BhlBlock after[BHL_GRAIN_SIDE],
                        int top, float amount, BhlBlock *out, int n);
} BhlColourKernels;

BHL_DECLARE_KERNELS(BhlColourKernels, bhl_colour_kernels)
