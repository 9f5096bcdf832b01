/* Hands the jobs that are ready to workers, and takes note of how they end. */
#pragma once

#include "daemon/plan/survey.h"
#include "daemon/schedule/worker_pool.h"

typedef struct {
    Survey *survey;
    WorkerPool *workers;
    gboolean once; /* a failure that may pass is tried once, rather than again and again */
    GQueue ready;
    guint unfinished;  /* jobs that will be started without anyone's help */
    gint64 full_since; /* when the disk was found full, or 0; by the monotonic clock */
    gint64 next_probe; /* of that disk */
    gboolean news,
        survey_is_stale; /* a job has ended; the survey needs an update. The caller resets them. */
} Dispatcher;

Dispatcher *dispatcher_new(Survey *survey, gboolean once);
void dispatcher_free(Dispatcher *dispatcher);

/* Queues what is ready. It must follow any update that changes the survey. Returns the
 * microseconds after which time alone will have changed something, or G_MAXINT64. */
gint64 dispatcher_review(Dispatcher *dispatcher);
/* Gives work to every free worker. */
void dispatcher_start(Dispatcher *dispatcher);
