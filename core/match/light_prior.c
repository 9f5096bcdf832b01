#include "core/match/light_prior.h"

/* Auto exposure strays by under a stop, and a wrong preset is about 1.5 stops of warmth, but only
 * cheap lamps are far off in tint. Of the camera, the means lie between what an editor does to sRGB
 * values, with no shoulder, toe or crosstalk, and what a camera does to its sensor's. */
const BhlPrior bhl_light_priors[BHL_LIGHT_PARAMETERS] = {
    [BHL_EXPOSURE] = {0, 0.8f, -6, 6},   [BHL_WARMTH] = {0, 1.6f, -8, 8},
    [BHL_TINT] = {0, 0.15f, -4, 4},      [BHL_SHOULDER] = {BHL_USUAL_SHOULDER, 0.18f, 0, 0.92f},
    [BHL_TOE] = {0.2f, 0.15f, -1, 0.7f}, [BHL_CROSSTALK] = {0.45f, 0.3f, -0.2f, 1.2f},
};

/* Daylight and lamps lie on a line from amber to blue, along which red makes this share of the
 * change and blue the rest. */
constexpr float RED_SHARE = 0.45f;

void bhl_light_to_parameters(const BhlLight *light, float parameters[BHL_LIGHT_PARAMETERS])
{
    const float *stops = light->stops, warmth = stops[0] - stops[2];
    const float tint = stops[0] - RED_SHARE * warmth - stops[1];

    parameters[BHL_EXPOSURE] = stops[1] + 2 * tint / 3;
    parameters[BHL_WARMTH] = warmth;
    parameters[BHL_TINT] = tint;
    parameters[BHL_SHOULDER] = light->shoulder;
    parameters[BHL_TOE] = light->toe;
    parameters[BHL_CROSSTALK] = light->crosstalk;
}

BhlLight bhl_light_from_parameters(const float parameters[BHL_LIGHT_PARAMETERS])
{
    const float warmth = parameters[BHL_WARMTH], tint = parameters[BHL_TINT];
    const float red = parameters[BHL_EXPOSURE] + RED_SHARE * warmth + tint / 3;

    return (BhlLight){
        .stops = {red, parameters[BHL_EXPOSURE] - 2 * tint / 3, red - warmth},
        .shoulder = parameters[BHL_SHOULDER],
        .toe = parameters[BHL_TOE],
        .crosstalk = parameters[BHL_CROSSTALK],
    };
}

BhlLight bhl_light_between(const BhlColours *from, int i, const BhlColours *to, int j)
{
    const float faint = 0.01f; /* in linear light: a darker channel says little of its gain */
    BhlLight light = {.shoulder = BHL_USUAL_SHOULDER};

    for (int k = 0; k < 3; k++) {
        const float was = clampf(from->c[k][i], 0, 1), is = clampf(to->c[k][j], 0, 1);
        light.stops[k] = log2f((is / (1 - light.shoulder * is) + faint) /
                               (was / (1 - light.shoulder * was) + faint));
    }
    return light;
}

/* Narrower than the priors, which must let a fit reach any light that is really there. Cameras
 * differ in their line from amber to blue, so a large cast may be further off in tint. */
float bhl_light_surprise(const BhlLight *light)
{
    const float exposure = 0.8f, warmth = 0.85f, tint = 0.12f, tint_per_warmth = 0.1f; /* stops */
    float t[BHL_LIGHT_PARAMETERS];

    bhl_light_to_parameters(light, t);
    return squaref(t[BHL_EXPOSURE] / exposure) + squaref(t[BHL_WARMTH] / warmth) +
           squaref(t[BHL_TINT] / (tint + tint_per_warmth * fabsf(t[BHL_WARMTH])));
}
