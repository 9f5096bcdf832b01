/* The intent or the look that was decided for a shoot. docs/records.md describes the stored form.
 */
#pragma once

#include "daemon/plan/record.h"

typedef struct {
    char *intent; /* NULL if nothing has been decided */
    double confidence;
    GStrv frames;  /* the names of those that it was made from; may be NULL */
    char *edition; /* of the selection that it was last checked against; NULL if it is final */
    char *frame;   /* the hash of the fit-on frame */
    char *look;    /* the hash of the look's file; the first release stored none */
    char *stored;  /* the text that is in the file */
} Decision;

/* One that cannot be read is a failure. */
Decision *decision_load(const Studio *studio, const char *name, GError **error);
gboolean decision_save(Decision *decision, const Studio *studio, const char *name,
                       const char *shoot, GError **error);
void decision_free(Decision *decision);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decision, decision_free)

/* look is as in Decision. */
char *decision_look_path(const Studio *studio, const char *name, const char *look);

/* Sentences that say what was decided for the job of this record, and from which frames. Empty
 * for a job that shares nothing. They hold names as they are. */
GStrv decision_describe(const Studio *studio, const Record *record);
