/* How far a colour may move, judged from the colour alone. */
#pragma once

#include "core/treatment/treatment.h"

/* Shortens the palette's moves in a and b, from treated to moved. origin holds the source's own
 * colours. reach scales every bound, and is 1 by default. */
void bhl_bound_palette(float reach, const BhlColours *origin, const BhlColours *treated,
                       const BhlColours *moved);

/* In Lab, a blue that goes straight towards grey turns purple. This bends its way back. */
void bhl_hold_blue(const BhlColours *treated, const BhlColours *moved);

/* How far skin follows an example that plainly had a strong treatment. Both run from 0 to 1. */
typedef struct {
    float graded;     /* widens the bounds on its hue and on its gain of chroma */
    float saturation; /* the share of its chroma that the treatment may leave it */
} BhlSkinLeeway;

/* Keeps what was skin in origin looking like the same skin in mapped, which the treatment and the
 * palette have made of it. Takes up to BHL_BLOCK colours. */
void bhl_bound_skin(const BhlTreatment *treatment, BhlSkinLeeway leeway, const BhlColours *origin,
                    const BhlColours *mapped);

/* Bounds the tints, and the tone curve so that it keeps the exposure and rises everywhere. */
void bhl_bound_curves(BhlTreatment *treatment);
