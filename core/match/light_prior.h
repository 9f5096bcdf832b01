/* The changes of light that happen between two frames, and the cameras that record them. */
#pragma once

#include "core/map/light.h"

typedef enum {
    BHL_EXPOSURE, /* these three in stops */
    BHL_WARMTH,
    BHL_TINT,
    BHL_SHOULDER, /* these three as in BhlLight */
    BHL_TOE,
    BHL_CROSSTALK,
    BHL_LIGHT_PARAMETERS
} BhlLightParameter;

/* A Gaussian, cut off at least and most. */
typedef struct {
    float mean, deviation, least, most;
} BhlPrior;

extern const BhlPrior bhl_light_priors[BHL_LIGHT_PARAMETERS];

void bhl_light_to_parameters(const BhlLight *light, float parameters[BHL_LIGHT_PARAMETERS]);
/* Without recovery. */
BhlLight bhl_light_from_parameters(const float parameters[BHL_LIGHT_PARAMETERS]);

/* The light that takes one colour to another on the usual camera. Both sets are linear. */
BhlLight bhl_light_between(const BhlColours *from, int i, const BhlColours *to, int j);
/* How unusual a change is within one shoot: a squared Mahalanobis distance from none. */
float bhl_light_surprise(const BhlLight *light);
