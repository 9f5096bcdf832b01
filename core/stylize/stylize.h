/* Style transfer by either of the paper's two networks. */
#pragma once

#include "core/edm/layer.h"
#include "core/stylize/adain.h"
#include "core/stylize/model.h"

/* Pictures are three channels of gamma-encoded sRGB from 0 to 1, of any size. */
typedef struct {
    BhlFeatures *picture;
    double weight; /* those of all styles sum to 1 */
} BhlStyle;

/* Is told how much is done, from 0 to 1, and stops the work by failing. */
typedef gboolean BhlProgress(gpointer state, double done, GError **error);

typedef struct {
    const BhlModel *model;
    BhlLayer *layer;
    guint levels;   /* those that take the style; bit 0 is level 1 */
    float strength; /* the share of the matched features at each level */
    int threads;
    BhlProgress *progress; /* or NULL */
    gpointer progress_state;
} BhlStylizeOptions;

/* The result is not clipped at 1. */
typedef BhlFeatures *BhlStylize(const BhlStylizeOptions *options, const BhlFeatures *content,
                                const BhlStyle *styles, int style_count, GError **error);

/* Encodes, applies the layer and decodes, at each level in turn from the coarsest. */
BhlStylize bhl_stylize_cascade;
/* Encodes once, applies the layer at the coarsest level, and decodes once with AdaIN at each finer
 * level. The model must have the hourglass's decoder. */
BhlStylize bhl_stylize_hourglass;

/* The second half of the hourglass. skips has the moments that each finer level is to take, and
 * picture, which has the result's size, supplies the weights. */
BhlFeatures *bhl_hourglass_decode(const BhlNetwork *decoder, const BhlFeatures *features,
                                  BhlChannelMoments *const skips[BHL_SKIPS],
                                  const BhlFeatures *picture, int threads);
