/* Errors travel as GError until they leave an operation. */
#pragma once

#include "core/base/error.h"

#include "vips-op/common/libvips.h"

/* These return FALSE, as bhl_refuse() does. */

/* Names the argument that an error is about. */
static inline gboolean bhl_blame(const char *name, GError **error)
{
    g_prefix_error(error, "%s: ", name);
    return FALSE;
}

static inline gboolean bhl_vips_failed(GError **error)
{
    g_autofree char *message = g_strchomp(vips_error_buffer_copy());

    g_set_error_literal(error, BHL_ERROR, BHL_ERROR_FAILED,
                        *message ? message : "could not be read");
    return FALSE;
}

static inline gboolean bhl_no_solution(GError **error)
{
    g_set_error_literal(error, BHL_ERROR, BHL_ERROR_FAILED,
                        "the fit found no solution; try another intent, or more smoothness");
    return FALSE;
}
