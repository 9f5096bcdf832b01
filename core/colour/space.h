/* Colour spaces: what a picture's three values mean. The white point is D50 throughout. */
#pragma once

#include "core/colour/kernels.h"

typedef enum {
    BHL_SPACE_CURVED, /* RGB with a tone curve */
    BHL_SPACE_LINEAR, /* RGB in proportion to light */
    BHL_SPACE_LAB,    /* L / 100, (a + 128) / 255, (b + 128) / 255, as ICC profiles encode it */
} BhlSpaceKind;

/* Plain data: copy it by assignment. */
typedef struct {
    BhlSpaceKind kind;
    float to_xyz[9], from_xyz[9]; /* linear values to XYZ, scaled so that white is (1, 1, 1) */
    float decode[3][BHL_CURVE_STEPS + 1], encode[3][BHL_CURVE_STEPS + 1];
} BhlSpace;

/* The light that a channel's value stands for; both run from 0 to 1. */
typedef double BhlToneFunction(gconstpointer state, int channel, double value);
double bhl_srgb_tone(gconstpointer unused, int channel, double value);

/* primaries has the XYZ of red, green and blue as its columns, or is NULL for sRGB's. A NULL tone
 * is linear. Fails for primaries that span no volume, and for a curve that does not rise. */
gboolean bhl_space_init_rgb(BhlSpace *space, const double primaries[9], BhlToneFunction *tone,
                            gconstpointer state);
void bhl_space_init_srgb(BhlSpace *space);
void bhl_space_init_lab(BhlSpace *space);
gboolean bhl_space_equal(const BhlSpace *a, const BhlSpace *b);
/* Whether equal steps of value look about equal, as the nodes of a table must. */
gboolean bhl_space_is_perceptual(const BhlSpace *space);

/* All in place. The linear values of the Lab space are XYZ. */
void bhl_space_to_linear(const BhlSpace *space, const BhlColours *colours);
void bhl_space_from_linear(const BhlSpace *space, const BhlColours *colours);
/* From the linear values of one space to those of another. */
void bhl_space_change_primaries(const BhlSpace *from, const BhlSpace *to,
                                const BhlColours *colours);
void bhl_space_linear_to_lab(const BhlSpace *space, const BhlColours *colours);
void bhl_space_lab_to_linear(const BhlSpace *space, const BhlColours *colours);
/* Brings linear values into the space's range; see limit_gamut in kernels.h. */
void bhl_space_limit(const BhlSpace *space, float hold, const BhlColours *origin,
                     const BhlColours *colours);
/* Values to CIE Lab. A colour brighter than white counts as itself at the exposure that fits. */
void bhl_space_to_lab(const BhlSpace *space, const BhlColours *colours);
