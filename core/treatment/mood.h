/* The map that the mood intent fits: a treatment, then a palette, both within their bounds. */
#pragma once

#include "core/map/map.h"
#include "core/treatment/bounds.h"
#include "core/treatment/toning.h"

/* A shift in a and b for the tones around the source's black or white point; see ends.h. */
typedef struct {
    float lightness;
    float shift[2];
    float goal[2]; /* no colour is shifted far beyond this tint */
} BhlEndTint;

typedef struct {
    BhlMap map;
    BhlTreatment treatment;
    BhlMap *mixture; /* fitted from bhl_mood_start(), and owned; NULL for the treatment alone */
    float reach;     /* see bhl_bound_palette() */
    BhlEndTint end_tints[2]; /* black's, then white's */
    BhlSkinLeeway skin;
    float amount;     /* from 0 to 1: how much of all that is applied */
    BhlToning toning; /* comes last, and holds for skin too */
} BhlMood;

/* It changes nothing until its members are set. */
BhlMood *bhl_mood_new(void);
/* A map that applies the mood's treatment, as it is at the time of each call. */
BhlMap *bhl_mood_start(const BhlMood *mood);
