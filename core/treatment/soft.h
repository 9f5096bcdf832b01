/* Bounds without a corner, which would show as a seam in a smooth gradient. */
#pragma once

#include "core/base/arithmetic.h"

static inline float lengthf(float a, float b)
{
    return sqrtf(a * a + b * b);
}

/* The factor that brings a move within a bound, given the square of their ratio:
 * (1 + ratio^4)^(-1/4). A move of half the bound loses 2%, and one of the bound itself 16%. */
static inline float soft_factor(float squared_ratio)
{
    return 1 / sqrtf(sqrtf(1 + squaref(squared_ratio)));
}

/* The bound is not negative. */
static inline float soft_limit(float move, float bound)
{
    return move * soft_factor(squaref(move / (bound + 1e-4f)));
}
