/* Runs the colour operations with a job's options. */
#pragma once

#include "daemon/base/pipeline.h"

/* What a fit reports. */
typedef struct {
    char intent[16];
    double confidence, fit_ms;
} Choice;

/* bhl_transfer, bhl_apply or edm_transfer. */
const char *recolour_operation(GVariant *options);

/* Images that take the place of the files that options name. */
typedef struct {
    VipsImage *source, *source_mask; /* the mask may be NULL */
} Given;

/* Options that the operation does not have are passed over. */
VipsImage *recolour(const char *operation, GVariant *options, const Given *given, Choice *choice,
                    GError **error);

/* After a failure: finds any file, source included, that is the cause because it does not decode.
 */
void recolour_blame(const char *source, GVariant *options, GError **error);
