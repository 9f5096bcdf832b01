#include "core/treatment/treatment.h"

#include "core/map/skin.h"

/* Lab units: the chroma around which the curved shapes become straight. */
constexpr int BEND = 30;

void bhl_treatment_apply(const BhlTreatment *treatment, const BhlColours *lab)
{
    float tone[BHL_BLOCK], shapes[BHL_COLOUR_SHAPES][BHL_BLOCK];

#pragma omp simd
    for (int i = 0; i < lab->n; i++) {
        const float a = lab->c[1][i], b = lab->c[2][i], chroma = sqrtf(a * a + b * b);
        const float bent_a = a / (chroma + BEND), bent_b = b / (chroma + BEND);
        tone[i] = clampf(lab->c[0][i] / 100, 0, 1);
        shapes[0][i] = a;
        shapes[1][i] = b;
        shapes[2][i] = bent_a * a;
        shapes[3][i] = bent_a * b;
        shapes[4][i] = bent_b * b;
        shapes[5][i] = bent_a * chroma;
        shapes[6][i] = bent_b * chroma;
    }
    for (int k = 0; k < 3; k++) {
        float *out = lab->c[k];
        for (int i = 0; i < lab->n; i++)
            out[i] += interpolate(treatment->terms[k], BHL_TONE_KNOTS - 1, tone[i]);
        float weights[BHL_COLOUR_SHAPES][BHL_COLOUR_TONES];
        memcpy(weights, treatment->terms[k] + BHL_TONE_KNOTS, sizeof weights);
#pragma omp simd
        for (int i = 0; i < lab->n; i++) {
            const float t = tone[i], u = 1 - t;
            float dark = 0, middle = 0, light = 0;
#pragma GCC unroll 7
            for (int s = 0; s < BHL_COLOUR_SHAPES; s++) {
                dark += weights[s][0] * shapes[s][i];
                middle += weights[s][1] * shapes[s][i];
                light += weights[s][2] * shapes[s][i];
            }
            out[i] += u * u * dark + 2 * t * u * middle + t * t * light;
        }
    }
}

float bhl_treatment_saturation(const BhlTreatment *treatment)
{
    const float lightness = 55, chroma = 25;
    float l[2] = {lightness, lightness}, a[2] = {0, SKIN_COS * chroma},
          b[2] = {0, SKIN_SIN * chroma};

    bhl_treatment_apply(treatment, &(BhlColours){2, {l, a, b}, NULL});
    return clampf(skin_along(a[1] - a[0], b[1] - b[0]) / chroma, 0, 1);
}
