/* What the jobs of one folder need to know of each other in order to share a fit. */
#pragma once

#include "daemon/plan/record.h"

typedef struct {
    GPtrArray *candidates; /* of Job, not owned; in the order of selection_compare() */
    guint count;           /* of all the frames that share */
    gint64 changed;        /* the latest change to any of them */
    GHashTable *editions;  /* of the stored selections that have been read, by their names */
    GError *problem;       /* why one could not be read */
} Siblings;

Siblings *siblings_new(void);
Siblings *siblings_ref(Siblings *siblings);
void siblings_unref(Siblings *siblings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Siblings, siblings_unref)

/* Whether the shoot has been reviewed, with another result, since this record was written. */
gboolean siblings_have_moved_on(Siblings *siblings, const Studio *studio, const Record *record);
/* Reads the editions again, and tells whether anything has changed. */
gboolean siblings_refresh(Siblings *siblings, const Studio *studio);
