/* Hands the jobs that are ready to workers, and takes note of how they end. */
#pragma once

#include "daemon/plan/survey.h"
#include "daemon/schedule/worker_pool.h"

typedef struct {
    Survey *survey;
    WorkerPool *workers;
    gboolean once; /* in a run: a lasting error is tried once, and a passing one for the patience */
    GQueue ready;
    guint unfinished;    /* jobs that will be started without anyone's help */
    gint64 full_since;   /* when the disk was found full, or 0; by the monotonic clock */
    gint64 next_probe;   /* of that disk */
    gint64 doubt_since;  /* since when passing errors have held jobs up, or 0; by that clock too */
    gint64 next_reading; /* of the folders and records that gave such errors */
    /* The caller resets these two. */
    gboolean job_ended;
    gboolean survey_is_stale;
} Dispatcher;

Dispatcher *dispatcher_new(Survey *survey, gboolean once);
void dispatcher_free(Dispatcher *dispatcher);

/* Queues what is ready. It must follow any update that changes the survey. Returns the
 * microseconds after which time alone will have changed something, or G_MAXINT64. */
gint64 dispatcher_review(Dispatcher *dispatcher);
/* Gives work to every free worker. */
void dispatcher_start(Dispatcher *dispatcher);
