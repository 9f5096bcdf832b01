/* Runs the colour operations with a job's options. */
#pragma once

#include "daemon/base/pipeline.h"
#include "daemon/image/method.h"

/* What a fit reports. With match-to, the confidence is at most that of the evening. */
typedef struct {
    char intent[16];
    double confidence, fit_ms;
} Choice;

/* Recolours source by the method that options select. choice always gets an intent. */
VipsImage *operation_recolour(VipsImage *source, GVariant *options, Choice *choice, GError **error);

/* Builds an operation on one source or several. Options that it does not take are passed over, and
 * choice may be NULL. */
VipsOperation *operation_run(const char *nickname, VipsImage **sources, guint count,
                             GVariant *options, Choice *choice, GError **error);
/* Frees what operation_run() returned, and returns the output image of that name. Either may be
 * NULL. */
VipsImage *operation_finish(VipsOperation *operation, const char *output);

/* After a failure: finds any file that is the cause because it does not decode. source may be NULL.
 */
void recolour_blame(const char *source, GVariant *options, GError **error);
