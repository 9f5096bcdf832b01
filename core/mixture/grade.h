/* A stiff basis, shaped like the changes of light and grade between two shots. Its penalty is a
 * Gaussian prior around no change, so where evidence is thin it does less. */
#pragma once

#include "core/mixture/gmm.h"

/* Displacements are to be weighted by their precision: one over their variance in Lab units. knots
 * is NULL, or the places of a few local adjustments, for when the evidence can bear them. */
BhlBasis *bhl_grade_new(const BhlColours *components, const BhlColours *knots);
