/* The main loop of bhl watch and bhl run: when to scan, to start jobs and to report. */
#pragma once

#include "daemon/plan/survey.h"

typedef struct Scheduler Scheduler;

/* Makes the first scan. only is as for survey_new(). */
Scheduler *scheduler_new(Studio *studio, gboolean watching, GHashTable *only, GError **error);
/* A run of what survey_new_for_series() plans, into studio->out. It makes the studio bare. */
Scheduler *scheduler_new_for_series(Studio *studio, Recipe *recipe, const GArray *sources,
                                    const char *const *names, gboolean replace, GError **error);
void scheduler_free(Scheduler *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scheduler, scheduler_free)

Survey *scheduler_survey(const Scheduler *self);
/* Until it is stopped or, unless it is watching, nothing is left to do. */
gboolean scheduler_loop(Scheduler *self, GError **error);
/* After a run: runs --on-done for each complete shoot, and tells whether that went well. */
gboolean scheduler_hand_over(Scheduler *self);
/* Whether it reports on the whole folder. A run does not beside a watch, or if kept to some files.
 */
gboolean scheduler_reports(const Scheduler *self);
