/* One source, as a fit sees it: through its mask, and evened to the hero if there is one. */
#pragma once

#include "core/fit/fit.h"
#include "vips-op/read/picture.h"

typedef struct {
    GBytes *profile;     /* of the space in which its look is kept; NULL stands for sRGB */
    BhlSamples *samples; /* NULL if no fit needs them */
    BhlSamples *whole;   /* without the mask; only until it is evened */
    BhlMap *evening;     /* NULL without a hero */
    double confidence;   /* in the evening */
} BhlSourceFrame;

typedef enum {
    BHL_FRAME_KEEP = 1,    /* the picture will be read again */
    BHL_FRAME_SAMPLES = 2, /* for a fit */
    BHL_FRAME_WHOLE = 4,   /* for bhl_frame_even() */
} BhlFrameNeeds;

/* Decodes the picture once at most. mask is NULL, or comes from bhl_mask_read(). */
gboolean bhl_frame_read(BhlSourceFrame *frame, BhlPicture *picture, VipsImage *mask,
                        BhlFrameNeeds needs, GError **error);
/* Matches the whole frame to hero, and recolours its samples to suit. */
gboolean bhl_frame_even(BhlSourceFrame *frame, BhlSamples *hero, GError **error);
void bhl_frame_clear(BhlSourceFrame *frame);
