#include "daemon/schedule/dispatcher.h"

#include "daemon/report/timings.h"
#include "daemon/schedule/cpus.h"
#include "daemon/schedule/service.h"
#include "daemon/work/perform.h"

#include <math.h>

constexpr double RETRY_SECONDS = 0.25; /* the first wait before a job is tried again */

constexpr int MOST_KILLS = 3; /* after which it is the job that draws the out-of-memory killer */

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

/* A failure that could not be stored must still be known here, or the job would be started for
 * ever. */
static void take_failure(const Studio *studio, Job *job, const Ending *ending)
{
    g_autoptr(GError) error = g_error_new_literal(FAULT, ending->code, ending->message);

    if (ending->died)
        perform_record_failure(studio, job, error);
    job->progress.redo = FALSE;
    job->progress.tried = TRUE;
    job_set_record(job, NULL);
    if (!job_failure(job, studio) && !job->record->problem) {
        error->code = FAULT_SYSTEM;
        record_set_failure(job->record, studio, job->key, error);
    }
}

static void log_remarks(const char *id, const Record *record)
{
    g_autoptr(GHashTable) logged = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < record->outputs->len; i++)
        for (char **text = g_array_index(record->outputs, Output, i).remarks; text && *text; text++)
            if (g_hash_table_add(logged, *text))
                g_warning("%s: %s", id, *text);
}

static void take_success(const Studio *studio, Job *job, const Ending *ending)
{
    Record *record = record_load(studio, job->id);

    if (ending->code == REPLY_RENDERED && !record->problem) {
        if (!studio->bare)
            timings_log(job->id, record);
        log_remarks(job->id, record);
    }
    job->progress.redo = FALSE;
    job_set_record(job, record);
}

/* The waits double, so that a job whose error never passes lets the others by. */
static void take_setback(const Studio *studio, Job *job, const Ending *ending)
{
    Progress *progress = &job->progress;
    const double seconds = ldexp(RETRY_SECONDS, MIN(progress->setbacks, DBL_MANT_DIG));

    if (!progress->setbacks++)
        progress->waiting_since = studio_now(studio);
    progress->setback = g_error_new_literal(FAULT, ending->code, ending->message);
    progress->held_until = studio_now(studio) + from_seconds(MIN(seconds, studio->policy.patience));
    job_set_record(job, NULL);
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

static void job_ended(Job *sent, const Ending *ending, gpointer data)
{
    Dispatcher *dispatcher = data;
    const Studio *studio = dispatcher->survey->studio;
    Job *planned = g_hash_table_lookup(dispatcher->survey->jobs_by_id, sent->id);
    Job *job = planned && g_str_equal(planned->key, sent->key) ? planned : sent;
    Job *suspect = find_by_source(dispatcher->survey, ending->suspect);

    dispatcher->job_ended = TRUE;
    note_room(dispatcher, ending);
    if (ending->died)
        studio_sweep_drafts(studio);
    if (planned && planned != job)
        job_set_record(planned, NULL);
    job->progress.held_until = studio_now(studio) + from_seconds(RETRY_SECONDS);

    g_clear_error(&job->progress.setback);
    siblings_refresh(job->siblings, studio);

    if (ending->by_others && ++job->progress.kills < MOST_KILLS)
        return;
    if (ending->code == FAULT_NO_ROOM || ending->code == FAULT_PASSING) {
        take_setback(studio, job, ending);
        return;
    }
    job->progress.setbacks = 0;
    if (ending->code < 0)
        take_success(studio, job, ending);
    else if (fault_is_recorded(ending->code))
        take_failure(studio, suspect ? suspect : job, ending);
    else if (ending->code == FAULT_CHANGED && studio->bare)
        take_failure(studio, job, ending);
    else if (ending->code == FAULT_CHANGED) {
        survey_invalidate(dispatcher->survey, job);
        dispatcher->survey_is_stale = TRUE;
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
    if (status.cause && status.cause == job->progress.setback)
        status.state = JOB_READY;
    if (status.state == JOB_READY && now < job->progress.held_until)
        return (JobStatus){JOB_SETTLING, status.cause, job->progress.held_until};
    return status;
}

/* For an error that the planning met, as opposed to a worker. */
static void read_again(Dispatcher *dispatcher, Job *job, const GError *cause)
{
    if (cause == job->record->problem)
        job_set_record(job, NULL);
    else if (cause == job->siblings->problem)
        siblings_refresh(job->siblings, dispatcher->survey->studio);
    else if (!dispatcher->survey_is_stale) {
        listings_invalidate(dispatcher->survey->listings, NULL);
        dispatcher->survey_is_stale = TRUE;
    }
}

static gboolean is_out_of_patience(const Dispatcher *dispatcher, const Job *job, gint64 now)
{
    const double patience = dispatcher->survey->studio->policy.patience;

    return dispatcher->once &&
           (job->progress.setback
                ? job->progress.setbacks > 1 &&
                      now - job->progress.waiting_since > from_seconds(patience)
                : dispatcher->doubt_since &&
                      milliseconds_since(dispatcher->doubt_since) > 1000 * patience);
}

/* Returns when it is next worth looking at the job, or 0. */
static gint64 review_job(Dispatcher *dispatcher, Job *job, gint64 now, gboolean may_read,
                         gboolean *in_doubt)
{
    const JobStatus status = status_here(dispatcher, job, now);
    const gint64 note_due =
        job->progress.waiting_since + from_seconds(dispatcher->survey->studio->policy.patience);
    const gboolean passes = fault_passes(status.cause);

    *in_doubt |= passes && status.state == JOB_WAITING;
    if (passes && is_out_of_patience(dispatcher, job, now))
        return 0;
    if (status.state == JOB_READY && !worker_pool_has_job(dispatcher->workers, job->id))
        g_queue_push_tail(&dispatcher->ready, job);
    dispatcher->unfinished += status.state == JOB_READY || status.state == JOB_SETTLING || passes ||
                              g_error_matches(status.cause, FAULT, FAULT_ZERO_TAIL);
    if (passes && status.state == JOB_WAITING) {
        if (may_read)
            read_again(dispatcher, job, status.cause);
        return now + from_seconds(RETRY_SECONDS);
    }
    if (status.state == JOB_WAITING && note_due > now)
        return status.until ? MIN(status.until, note_due) : note_due;
    return status.until;
}

gint64 dispatcher_review(Dispatcher *dispatcher)
{
    const Survey *survey = dispatcher->survey;
    const gint64 now = studio_now(survey->studio), start = g_get_monotonic_time();
    const gboolean may_read = start >= dispatcher->next_reading;
    gboolean in_doubt = FALSE;
    gint64 next = G_MAXINT64;

    g_queue_clear(&dispatcher->ready);
    dispatcher->unfinished = 0;
    for (guint i = 0; i < survey->jobs->len; i++) {
        Job *job = survey->jobs->pdata[i];
        /* Reading the records of a large share takes a while. */
        if (!job->record)
            service_pulse();
        const gint64 due = review_job(dispatcher, job, now, may_read, &in_doubt);
        if (due)
            next = MIN(next, due);
    }
    if (!in_doubt || !dispatcher->doubt_since)
        dispatcher->doubt_since = in_doubt ? start : 0;
    /* Each wait is as long as the error has lasted. */
    if (in_doubt && may_read)
        dispatcher->next_reading = start + MIN(start - dispatcher->doubt_since,
                                               from_seconds(survey->studio->policy.patience));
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
                               (int)MAX((guint)cpus_usable() / at_once, 1));
        else
            dispatcher->job_ended = TRUE;
    }
}
