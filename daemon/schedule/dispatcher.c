#include "daemon/schedule/dispatcher.h"

#include "daemon/report/timings.h"
#include "daemon/schedule/service.h"
#include "daemon/work/perform.h"

#define RETRY_SECONDS 0.25

enum {
    MOST_KILLS = 3 /* after which it is the job that draws the out-of-memory killer */
};

static Job *find_by_source(const Survey *survey, const char *source)
{
    for (guint i = 0; source && i < survey->folders->len; i++) {
        const GPtrArray *jobs = ((Folder *)survey->folders->pdata[i])->jobs;
        for (guint j = 0; j < jobs->len; j++)
            if (!g_strcmp0(((Job *)jobs->pdata[j])->source.path, source))
                return jobs->pdata[j];
    }
    return NULL;
}

/* A failure that could not be stored must still be known here, or the job would go round. */
static void take_failure(const Studio *studio, Job *job, const Ending *ending)
{
    g_autoptr(GError) error = g_error_new_literal(FAULT, ending->code, ending->message);

    if (ending->died)
        perform_record_failure(studio, job, error);
    job->progress.redo = FALSE;
    job->progress.tried = TRUE;
    job_set_record(job, NULL);
    if (!job_failure(job, studio)) {
        error->code = FAULT_SYSTEM;
        record_set_failure(job->record, studio, job->key, error);
    }
}

static void take_success(const Studio *studio, Job *job, const Ending *ending)
{
    Record *record = record_load(studio, job->id);

    if (ending->code == REPLY_RENDERED)
        timings_log(job->id, record);
    job->progress.redo = FALSE;
    job_set_record(job, record);
}

static void note_room(Dispatcher *dispatcher, const Ending *ending)
{
    const gint64 now = g_get_monotonic_time();

    if (ending->code == FAULT_NO_ROOM) {
        if (!dispatcher->full_since) {
            g_warning("pausing until there is room: %s", ending->message);
            dispatcher->full_since = now;
        }
        dispatcher->next_probe = now + from_seconds(dispatcher->survey->studio->policy.poll);
    } else if (ending->code == REPLY_RENDERED && dispatcher->full_since) {
        g_message("there is room again");
        dispatcher->full_since = 0;
    }
}

static void job_ended(Job *ordered, const Ending *ending, gpointer data)
{
    Dispatcher *dispatcher = data;
    const Studio *studio = dispatcher->survey->studio;
    Job *planned = g_hash_table_lookup(dispatcher->survey->jobs_by_id, ordered->id);
    Job *job = planned && g_str_equal(planned->key, ordered->key) ? planned : ordered;
    Job *suspect = find_by_source(dispatcher->survey, ending->suspect);

    dispatcher->news = TRUE;
    note_room(dispatcher, ending);
    if (ending->died)
        studio_sweep_drafts(studio);
    if (planned && planned != job)
        job_set_record(planned, NULL);
    job->progress.held_until = studio_now(studio) + from_seconds(RETRY_SECONDS);

    if (ending->by_others && ++job->progress.kills < MOST_KILLS)
        return;
    if (ending->code < 0)
        take_success(studio, job, ending);
    else if (fault_is_recorded(ending->code))
        take_failure(studio, suspect ? suspect : job, ending);
    else if (ending->code == FAULT_CHANGED) {
        survey_invalidate(dispatcher->survey, job);
        dispatcher->survey_is_stale = TRUE;
    } else if (ending->code == FAULT_NO_ROOM) {
        /* Ever longer, so that a picture for which there never is room lets the others by. */
        const double seconds = 2 * ++job->progress.refusals * studio->policy.poll;
        job->progress.held_until += from_seconds(MIN(seconds, studio->policy.patience));
    }
}

Dispatcher *dispatcher_new(Survey *survey, gboolean once)
{
    Dispatcher *dispatcher = g_new(Dispatcher, 1);

    *dispatcher =
        (Dispatcher){survey, worker_pool_new(survey->studio, job_ended, dispatcher), once};
    return dispatcher;
}

void dispatcher_free(Dispatcher *dispatcher)
{
    worker_pool_free(dispatcher->workers);
    g_queue_clear(&dispatcher->ready);
    g_free(dispatcher);
}

static JobStatus status_here(const Dispatcher *dispatcher, Job *job, gint64 now)
{
    const Studio *studio = dispatcher->survey->studio;
    JobStatus status = job_status(job, studio, now);

    if (dispatcher->once && status.cause && status.cause->code == FAULT_SYSTEM &&
        status.cause == job_failure(job, studio))
        status = (JobStatus){job->progress.tried ? JOB_FAILED : JOB_READY};
    if (status.state == JOB_READY && now < job->progress.held_until)
        return (JobStatus){JOB_SETTLING, NULL, job->progress.held_until};
    return status;
}

gint64 dispatcher_review(Dispatcher *dispatcher)
{
    const Survey *survey = dispatcher->survey;
    const gint64 now = studio_now(survey->studio),
                 patience = from_seconds(survey->studio->policy.patience);
    gint64 next = G_MAXINT64;

    g_queue_clear(&dispatcher->ready);
    dispatcher->unfinished = 0;
    for (guint i = 0; i < survey->jobs->len; i++) {
        Job *job = survey->jobs->pdata[i];
        /* Reading the records of a large share takes a while. */
        if (!job->record)
            service_pulse();
        const JobStatus status = status_here(dispatcher, job, now);
        const gint64 note_due = job->progress.waiting_since + patience;
        if (status.state == JOB_READY && !worker_pool_has_job(dispatcher->workers, job->id))
            g_queue_push_tail(&dispatcher->ready, job);
        dispatcher->unfinished += status.state == JOB_READY || status.state == JOB_SETTLING ||
                                  g_error_matches(status.cause, FAULT, FAULT_ZERO_TAIL);
        if (status.until)
            next = MIN(next, status.until);
        if (status.state == JOB_WAITING && note_due > now)
            next = MIN(next, note_due);
    }
    if (!dispatcher->unfinished)
        dispatcher->full_since = 0;
    return next == G_MAXINT64 ? next : next - studio_now(survey->studio);
}

void dispatcher_start(Dispatcher *dispatcher)
{
    const Studio *studio = dispatcher->survey->studio;
    const guint most = !dispatcher->full_since                            ? studio->policy.workers
                       : g_get_monotonic_time() >= dispatcher->next_probe ? 1
                                                                          : 0;

    for (guint busy;
         (busy = worker_pool_busy(dispatcher->workers)) < most && dispatcher->ready.length;) {
        /* A lone job gets every core; many jobs do better with one each. */
        const guint at_once = MIN(busy + dispatcher->ready.length, most);
        Job *job = g_queue_pop_head(&dispatcher->ready);
        /* It may have been blamed for a crash since it was queued. */
        if (status_here(dispatcher, job, studio_now(studio)).state == JOB_READY)
            worker_pool_assign(dispatcher->workers, job,
                               (int)MAX(g_get_num_processors() / at_once, 1));
    }
}
