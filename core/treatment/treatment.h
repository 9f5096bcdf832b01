/* A treatment: what a film or a grade does to any picture. It is a displacement in Lab, linear in
 * its terms, so that treatments can be scaled, summed and fitted. */
#pragma once

#include "core/treatment/statistics.h"

/* Functions of a and b that are 0 for grey; the first two are a and b. */
constexpr int BHL_COLOUR_SHAPES = 7;
constexpr int BHL_COLOUR_TONES = 3; /* shadows, middle tones and highlights */
constexpr int BHL_TERMS = BHL_TONE_KNOTS + BHL_COLOUR_TONES * BHL_COLOUR_SHAPES;

/* For each of L, a and b: first the displacement of grey at each knot, which gives the tone curve
 * and the tints, then the weight of each shape in each range of tones. All zeros change nothing. */
typedef struct {
    float terms[3][BHL_TERMS];
} BhlTreatment;

/* Changes up to BHL_BLOCK colours in place. */
void bhl_treatment_apply(const BhlTreatment *treatment, const BhlColours *lab);
/* From 0 to 1: the share of its chroma, over that of grey, that it leaves to a middle skin tone. */
float bhl_treatment_saturation(const BhlTreatment *treatment);
