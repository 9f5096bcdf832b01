/* Reads all of an operation's images: the source on this thread, and the examples beside it. */
#pragma once

#include "core/series/pool.h"
#include "vips-op/operation.h"
#include "vips-op/ops/frame.h"

typedef struct {
    BhlPicture *source;
    BhlSourceFrame *frames;                /* the source's, and then those of further sources */
    BhlSeries series;                      /* their samples */
    BhlExample examples[BHL_MAX_EXAMPLES]; /* those with weight; the weights sum to 1 */
    int example_count;
    BhlSamples *hero;
    VipsImage *look;   /* the example's pixels, where it is a look and not a picture */
    VipsImage *mask;   /* where the result applies, or NULL */
    double confidence; /* the mean of the evenings' */
    gint64 evening_microseconds;
} BhlInputs;

/* With BHL_FRAME_KEEP, the source can be read again afterwards. With BHL_FRAME_SAMPLES, the frames
 * are sampled and any examples are read, unless the example is a look. */
BhlInputs *bhl_inputs_read(BhlOperation *operation, BhlFrameNeeds needs, GError **error);
void bhl_inputs_free(BhlInputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlInputs, bhl_inputs_free)

/* For strength 0: checks the source, and makes it the output, bit for bit. */
gboolean bhl_inputs_pass_through(BhlOperation *operation, GError **error);

/* For an operation that reads its own images. A NULL mask is no error. */
gboolean bhl_inputs_read_mask(const char *name, VipsImage *mask, VipsImage *picture,
                              VipsImage **read, GError **error);
/* mask is what was read of the operation's. */
gboolean bhl_inputs_read_fit_masks(const BhlOperation *operation, const char *const names[2],
                                   VipsImage *mask, VipsImage **source_mask,
                                   VipsImage **example_mask, GError **error);
/* names are the examples'. */
gboolean bhl_inputs_check_weights(BhlOperation *operation, const char *const *names,
                                  GError **error);
