/* Style transfer by a cascade: at each level, from the deepest, encode, match and decode. */
#pragma once

#include "core/edm/layer.h"
#include "core/stylize/model.h"

/* Pictures are three channels of gamma-encoded sRGB from 0 to 1, of any size. */
typedef struct {
    BhlFeatures *picture;
    double weight; /* those of all styles sum to 1 */
} BhlStyle;

/* Hears how much is done, from 0 to 1, and stops the cascade by failing. */
typedef gboolean BhlProgress(gpointer state, double done, GError **error);

typedef struct {
    const BhlModel *model;
    BhlLayer *layer;
    guint levels;   /* bit 0 is level 1 */
    float strength; /* the share of the matched features at each level */
    int threads;
    BhlProgress *progress; /* or NULL */
    gpointer progress_state;
} BhlCascade;

/* The result is not clipped at 1. */
BhlFeatures *bhl_cascade_run(const BhlCascade *cascade, const BhlFeatures *content,
                             const BhlStyle *styles, int style_count, GError **error);
