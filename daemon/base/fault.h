/* Errors. The code says what to do next, and the message gives "cause; remedy". */
#pragma once

#include <glib.h>

#define FAULT (fault_quark())
GQuark fault_quark(void);

typedef enum {
    FAULT_INPUT,      /* stands until an input changes */
    FAULT_MISSING,    /* a part of the job has not arrived */
    FAULT_INCOMPLETE, /* a file cannot be decoded, perhaps only because it is half copied */
    FAULT_ZERO_TAIL,  /* a file is half copied, or else ends in black */
    FAULT_BLOCKED,    /* someone's file is where an output belongs */
    FAULT_SYSTEM,     /* not the job's doing, but it lasts until someone mends it */
    /* The rest pass by themselves, and are never stored. */
    FAULT_NO_ROOM,
    FAULT_CHANGED, /* an input is no longer as it was planned */
    FAULT_BUSY,    /* another process has the claim */
    FAULT_PASSING, /* the system gave no answer, as when a share is away for a moment */
} Fault;

/* The one place that sorts the system's errors into those that pass and those that last. */
Fault fault_of_errno(int cause);

/* Each returns FALSE, so that a failure is reported and returned in one statement. */
gboolean fail(GError **error, Fault fault, const char *format, ...) G_GNUC_PRINTF(3, 4);
gboolean fail_errno(GError **error, const char *verb, const char *path);
gboolean fail_with(GError **error, const GError *cause);

static inline gboolean fault_passes(const GError *error)
{
    return g_error_matches(error, FAULT, FAULT_PASSING) ||
           g_error_matches(error, FAULT, FAULT_NO_ROOM);
}

static inline gboolean fault_is_recorded(int fault)
{
    return fault >= 0 && fault <= FAULT_SYSTEM;
}
