/* Keeps what out/ says of itself true: the notes, the proof sheets and status.txt. */
#pragma once

#include "daemon/report/summary.h"

typedef struct Reporter Reporter;

Reporter *reporter_new(void);
void reporter_free(Reporter *reporter);

/* Rewrites what has changed since the last call. A wait of patience seconds gets a note. */
void reporter_update_folders(Reporter *reporter, const Survey *survey, double patience,
                             gboolean announce);
void reporter_write_status(const Summary *summary, const char *activity);

/* For a run that did only a part of the work, as it leaves. It writes the notes of its own jobs
 * and, if nobody else is at work, the proof sheets of the folders that it has read in full. */
void reporter_leave_part(const Survey *survey);
