#pragma once

#include <glib.h>

#define BHL_ERROR g_quark_from_static_string("bhl-error")

typedef enum {
    BHL_ERROR_INPUT,  /* the caller can mend it */
    BHL_ERROR_FAILED, /* the computation or the system failed */
} BhlErrorCode;

/* Returns FALSE, so that a failure is reported and returned in one statement. */
G_GNUC_PRINTF(2, 3) static inline gboolean bhl_refuse(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(BHL_ERROR, BHL_ERROR_INPUT, format, arguments));
    va_end(arguments);
    return FALSE;
}
