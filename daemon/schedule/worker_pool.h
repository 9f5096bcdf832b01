/* The worker processes of one scheduler, and the limits on their time and memory. */
#pragma once

#include "daemon/work/request.h"

typedef struct WorkerPool WorkerPool;

/* How a job ended. */
typedef struct {
    int code; /* a Reply or a Fault */
    const char *message;
    gboolean died;       /* its worker did, and so recorded nothing */
    gboolean by_others;  /* of a signal that says nothing about the job */
    const char *suspect; /* another frame that it was reading then, or NULL */
} Ending;

typedef void WorkerPoolFunc(Job *job, const Ending *ending, gpointer data);

WorkerPool *worker_pool_new(const Studio *studio, WorkerPoolFunc *ended, gpointer data);
/* Kills the workers, busy or not. */
void worker_pool_free(WorkerPool *pool);

guint worker_pool_busy(const WorkerPool *pool);
gboolean worker_pool_has_job(const WorkerPool *pool, const char *id);
/* There must be fewer busy than the policy has workers. */
void worker_pool_assign(WorkerPool *pool, Job *job, int threads);
/* Enforces the limits, and stops the workers that have been idle for idle_seconds. */
void worker_pool_inspect(WorkerPool *pool, double idle_seconds);
