/* Reads all of an operation's images: the source on this thread, and the examples beside it. */
#pragma once

#include "core/fit/fit.h"
#include "vips-op/operation.h"
#include "vips-op/read/picture.h"

typedef struct {
    BhlPicture *source;
    BhlSamples *source_samples;            /* NULL for an operation without examples */
    BhlExample examples[BHL_MAX_EXAMPLES]; /* those with weight; the weights sum to 1 */
    int example_count;
    VipsImage *mask; /* where the result applies, or NULL */
} BhlInputs;

/* With keep, the source can be read again afterwards. */
BhlInputs *bhl_inputs_read(BhlOperation *operation, gboolean keep, GError **error);
void bhl_inputs_free(BhlInputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlInputs, bhl_inputs_free)

/* For strength 0: checks the source, and makes it the output, bit for bit. */
gboolean bhl_inputs_pass_through(BhlOperation *operation, GError **error);

/* For an operation that reads its own images. A NULL mask is no error. */
gboolean bhl_inputs_read_mask(const char *name, VipsImage *mask, VipsImage *picture,
                              VipsImage **read, GError **error);
/* mask is what was read of the operation's. One given twice may be readable only once, so what was
 * read of it is used again. */
gboolean bhl_inputs_read_fit_masks(const BhlOperation *operation, const char *const names[2],
                                   VipsImage *mask, VipsImage **source_mask,
                                   VipsImage **example_mask, GError **error);
/* names are the examples'. */
gboolean bhl_inputs_check_weights(BhlOperation *operation, const char *const *names,
                                  GError **error);
