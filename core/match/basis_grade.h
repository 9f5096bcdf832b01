/* A stiff basis, shaped like the changes of light and grade between two shots. Its penalty is a
 * Gaussian prior around no change, so where evidence is thin it does less. */
#pragma once

#include "core/mixture/gmm.h"

/* Displacements are to be weighted by their precision: one over their variance in Lab units. knots
 * are the colours of a few local adjustments. */
BhlBasis *bhl_grade_new(const BhlColours *components, const BhlColours *knots);
/* The part of a grade that changes lightness by lightness alone. */
BhlBasis *bhl_tone_curve_new(const BhlColours *components);

/* The squared Mahalanobis distance of a fitted grade from no change, in two parts. */
typedef struct {
    float smooth, local;
} BhlGradeCost;

BhlGradeCost bhl_grade_cost(const BhlBasis *grade);
