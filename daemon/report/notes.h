/* The .error.txt and .waiting.txt files that stand where an output is missing. */
#pragma once

#include "daemon/plan/job.h"

/* Whether a job that stands so has been held up for long enough to get a note. */
gboolean note_is_due(const Job *job, JobStatus status, gint64 waited_since);

/* Leaves in out/FOLDER the notes of these jobs and no others. With announce, new notes are logged.
 * A wait gets a note if it began before waited_since. */
void notes_update(const Studio *studio, const char *folder, const GPtrArray *jobs,
                  gint64 waited_since, gboolean announce);
/* The same for one job, whatever else is in its folder. */
void note_update(const Studio *studio, Job *job, gint64 waited_since);
