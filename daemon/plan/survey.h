/* All the jobs under in/, kept up to date at the cost of what has changed. */
#pragma once

#include "daemon/plan/folder.h"

typedef struct {
    const Studio *studio;
    Listings *listings;
    GHashTable *only;   /* paths to keep to, each with whether it has led to a job; or NULL */
    GPtrArray *folders; /* from the top down */
    GPtrArray *jobs;
    GHashTable *jobs_by_id;
} Survey;

/* With only, it has the jobs of which those absolute paths are the source, a sidecar or a folder.
 */
Survey *survey_new(const Studio *studio, Watcher *watcher, GHashTable *only);
/* Has a job for each Input in sources, under the name at the same index, and never looks at in/. */
Survey *survey_new_for_series(const Studio *studio, Recipe *recipe, const GArray *sources,
                              const char *const *names);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

/* Lists the stale folders. If it returns TRUE, jobs and folders have been replaced. */
gboolean survey_update(Survey *survey);
/* Removes the small copies of frames for which no job has a use. The survey has all the jobs. */
void survey_prune_samples(const Survey *survey);
/* Has the next update look at the parts of this job again. */
void survey_invalidate(Survey *survey, const Job *job);
