/* Scalar functions without branches or library calls, so that loops around them vectorise. */
#pragma once

#include <glib.h>
#include <math.h>

typedef union {
    float real;
    gint32 bits;
} FloatBits;

static inline float minf(float a, float b)
{
    return a < b ? a : b;
}

static inline float maxf(float a, float b)
{
    return a > b ? a : b;
}

/* NaN becomes low, so the result is safe as an index. */
static inline float clampf(float value, float low, float high)
{
    return minf(maxf(value, low), high);
}

static inline float squaref(float value)
{
    return value * value;
}

/* The nearest of the levels from 0 to top, to a value from 0 to 1. */
static inline int nearest_level(float value, int top)
{
    const float raised = clampf(value, 0, 1) * top + 0.5f;
    return (int)raised;
}

/* Reads a curve of steps + 1 entries, spread evenly from 0 to 1. */
static inline float interpolate(const float *curve, int steps, float at)
{
    float position = clampf(at, 0, 1) * steps;
    int step = (int)minf(position, steps - 1);
    return curve[step] + (position - step) * (curve[step + 1] - curve[step]);
}

/* Rises smoothly from 0 at from to 1 at to, which may be the lower. */
static inline float smoothstep(float from, float to, float value)
{
    float t = clampf((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

/* Relative error under 4e-6. Levels off at 2^-60, where products are still not denormal. */
static inline float fast_exp2(float x)
{
    const float round_off = 12582912; /* 1.5 * 2^23: adding it leaves the integer in the low bits */
    x = clampf(x, -60, 120);
    FloatBits whole = {x + round_off};
    float f = x - (whole.real - round_off);
    FloatBits result = {
        1 + f * (0.69312419f + f * (0.24024099f + f * (0.05590642f + f * 0.00958285f)))};
    result.bits = (gint32)((guint32)result.bits + ((guint32)whole.bits << 23));
    return result.real;
}

/* For positive normal x; absolute error about 1e-6. */
static inline float fast_log2(float x)
{
    FloatBits value = {x};
    gint32 exponent = (value.bits - 0x3f3504f3) >> 23; /* leaves a mantissa around 1 */
    value.bits -= exponent * (1 << 23);
    float s = (value.real - 1) / (value.real + 1), q = s * s;
    return exponent + 2.8853901f * s * (1 + q * (1 / 3.0f + q * (1 / 5.0f + q / 7)));
}

/* For positive normal x. */
static inline float fast_cbrt(float x)
{
    FloatBits guess = {x};
    guess.bits = (gint32)(guess.bits * (1 / 3.0f)) + 0x2a5137a0;
    float y = guess.real, cube = y * y * y;
    y *= (cube + 2 * x) / (2 * cube + x); /* one step of Halley's method, one of Newton's */
    return (2 * y + x / (y * y)) * (1 / 3.0f);
}
