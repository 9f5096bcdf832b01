/* Moves a job's drafts into out/. Its record says at every moment which files there are ours, so
 * that a crash neither loses an output nor makes one look like someone else's. */
#pragma once

#include "daemon/work/encode.h"

/* Finds out what became of the outputs that a crash left pending. */
gboolean publish_recover(const Studio *studio, Record *record, GError **error);

/* Keeps just the targets that have not been made yet, and marks the outputs that are to go. */
void publish_select(Record *record, GArray *targets, gboolean redo);

/* source is the hash of the job's source. The record is left for the caller to finish. If a target
 * would replace what is not ours, the result is FAULT_BLOCKED, with the file noted in record. */
gboolean publish(const Studio *studio, const char *id, const char *source, Record *record,
                 GArray *targets, GError **error);
