/* A change of exposure and white balance, made as a camera would have made it: a gain for each
 * channel, ahead of the shoulder of its tone curve. docs/method.md has the equations. */
#pragma once

#include "core/base/arithmetic.h"
#include "core/map/map.h"

/* Between a straight curve, 0, and the strongest shoulder that cameras have, about 0.9. */
constexpr float BHL_USUAL_SHOULDER = 0.5f;

typedef struct {
    float stops[3]; /* log2 of the gains of red, green and blue, in sRGB's primaries */
    float shoulder; /* from 0 to below 1 */
    float
        toe; /* flare in the shadows, in hundredths of white; negative where blacks are deepened */
    /* From 0, where each gain acts on one primary, to 1, where they act on a typical sensor's broad
     * channels. Greys get the same gains either way. */
    float crosstalk;
    /* A clipped channel was at least white. This is added to its result, and eased in below it. */
    float recovery[3];
    /* From 0 to 1: how firmly results near white are drawn up to it. A table cannot follow the
     * corner where a channel clips, and would leave a white sweep a level or two short. */
    float whitening;
} BhlLight;

/* All in stops: of every channel, of red against blue, and of magenta against green. Warmth and
 * tint leave the brightness of grey about as it was. */
BhlLight bhl_light_of_trims(float exposure, float warmth, float tint);

/* A share of the change, from 0 to 1. */
BhlLight bhl_light_scaled(BhlLight light, float share);

/* How much of the recovery a value in linear light gets: from about level 241 of 255 up. A narrower
 * ramp would enlarge JPEG's noise. */
static inline float bhl_light_recovered_share(float y)
{
    return smoothstep(0.88f, 1, y);
}

/* In place: between Lab and linear sRGB, and the change itself on up to BHL_BLOCK of the latter. */
void bhl_light_from_lab(const BhlColours *colours);
void bhl_light_to_lab(const BhlColours *colours);
void bhl_light_apply(const BhlLight *light, const BhlColours *linear);

/* A copy of Lab colours in linear sRGB. */
BhlColours *bhl_light_linear(const BhlColours *lab);

BhlMap *bhl_light_map_new(BhlLight light);
