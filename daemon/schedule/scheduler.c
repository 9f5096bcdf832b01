#include "daemon/schedule/scheduler.h"

#include "daemon/base/log.h"
#include "daemon/report/reporter.h"
#include "daemon/schedule/dispatcher.h"
#include "daemon/schedule/handover.h"
#include "daemon/schedule/mounts.h"
#include "daemon/schedule/service.h"
#include "daemon/work/archive.h"

#include <glib-unix.h>

#define NEVER G_MAXINT64
constexpr double INSPECTION_SECONDS = 0.1;
constexpr int IDLE_WORKER_SECONDS = 60;
constexpr int HEARTBEAT_SECONDS = 30;
constexpr int STOP_SECONDS = 10;
constexpr int TIDY_SECONDS = 3600;

typedef enum {
    TIMER_POLL,
    TIMER_UPDATE,
    TIMER_RESCAN,
    TIMER_REVIEW,
    TIMER_INSPECT,
    TIMER_REPORT,
    TIMER_TIDY,
    TIMERS
} Timer;

struct Scheduler {
    Studio *studio;
    gboolean watching, absent;
    Fd claim; /* the watch's, of which there is one, or else one that shows a run at work */
    guint signals[3];
    Watcher *watcher;
    Survey *survey;
    Dispatcher *dispatcher;
    Reporter *reporter;
    Handover *handover;
    gint64 due[TIMERS], not_before[TIMERS]; /* by the monotonic clock */
    gint64 stop_by;                         /* 0 until we are asked to stop */
    GError *error;
};

static void schedule(Scheduler *self, Timer timer, double seconds)
{
    const gint64 moment = g_get_monotonic_time() + from_seconds(seconds);

    self->due[timer] = MIN(self->due[timer], MAX(moment, self->not_before[timer]));
}

static void schedule_now(Scheduler *self, Timer timer)
{
    self->due[timer] = 0;
}

static void forget_records(Scheduler *self, gboolean all)
{
    for (guint i = 0; i < self->survey->jobs->len; i++) {
        Job *job = self->survey->jobs->pdata[i];
        const GError *failure = job->record ? job_failure(job, self->studio) : NULL;
        const gboolean unread = job->record && job->record->problem;
        if (!all && !unread && (!failure || failure->code == FAULT_SYSTEM))
            continue;
        const gint64 time = job->record ? job->record->failure.time : 0;
        job_set_record(job, NULL);
        if (all || unread || job_record(job, self->studio)->failure.time != time)
            schedule(self, TIMER_REVIEW, 0);
    }
    for (guint i = 0; i < self->survey->folders->len; i++)
        if (siblings_refresh(((Folder *)self->survey->folders->pdata[i])->siblings, self->studio))
            schedule(self, TIMER_REVIEW, 0);
}

static void read_everything_again(Scheduler *self)
{
    listings_invalidate(self->survey->listings, NULL);
    forget_records(self, TRUE);
    reporter_free(self->reporter);
    self->reporter = reporter_new();
    schedule_now(self, TIMER_TIDY);
    schedule_now(self, TIMER_UPDATE);
    schedule_now(self, TIMER_REVIEW);
}

static gboolean claim_watch(Scheduler *self, GError **error)
{
    g_autoptr(GError) failure = NULL;

    if (self->claim >= 0)
        close(self->claim);
    self->claim = studio_claim(self->studio, CLAIM_OF_WATCH, FALSE, &failure);
    if (g_error_matches(failure, FAULT, FAULT_BUSY))
        return fail(error, FAULT_BUSY, "another bhl is already watching %s", self->studio->root);
    return !failure || fail_with(error, failure);
}

/* A share that is unmounted and mounted again has lost our claim. */
static gboolean check_presence(Scheduler *self)
{
    const gboolean present = studio_is_present(self->studio);
    g_autoptr(GError) error = NULL;

    if (!self->watching)
        return present || fail(self->error ? NULL : &self->error, FAULT_SYSTEM, "%s has gone",
                               self->studio->root);
    if (!mounts_check_unchanged(self->studio->root, self->error ? NULL : &self->error)) {
        self->absent = TRUE;
        return FALSE;
    }
    if (present && !self->absent && studio_claim_stands(self->studio, self->claim))
        return TRUE;
    if (present && claim_watch(self, &error)) {
        g_message("%s is back", self->studio->root);
        self->absent = FALSE;
        read_everything_again(self);
        return TRUE;
    }
    if (g_error_matches(error, FAULT, FAULT_BUSY) && !self->error)
        self->error = g_steal_pointer(&error);
    else if (!self->absent) {
        g_warning("%s has gone; waiting for it to return", self->studio->root);
        service_status("paused: the hot folder has gone");
    }
    self->absent = TRUE;
    return FALSE;
}

static void poll_folders(Scheduler *self)
{
    if (check_presence(self) && self->watching && listings_poll(self->survey->listings))
        schedule(self, TIMER_UPDATE, 0);
    schedule(self, TIMER_POLL, self->studio->policy.poll);
}

static void update(Scheduler *self)
{
    if (check_presence(self) && survey_update(self->survey)) {
        g_queue_clear(&self->dispatcher->ready);
        schedule_now(self, TIMER_REVIEW);
    }
}

/* For what changes no folder's time: a file rewritten from another machine, or a failure that
 * someone else has dealt with. */
static void rescan(Scheduler *self)
{
    if (!self->watching)
        return;
    listings_invalidate(self->survey->listings, NULL);
    update(self);
    if (!self->absent)
        forget_records(self, FALSE);
    schedule(self, TIMER_RESCAN, self->studio->policy.poll);
}

static void show_progress(const Scheduler *self)
{
    enum {
        WIDTH = 20
    };
    g_auto(Summary) summary = summary_of(self->survey);
    g_autofree char *counts = summary_line(&summary);
    const int left = (int)(WIDTH * summary.to_do / MAX(self->survey->jobs->len, 1));
    g_autofree char *bar = g_strnfill(WIDTH - left, '#');
    g_autofree char *line = g_strdup_printf("[%-*s] %s", WIDTH, bar, counts);

    log_show_progress(line);
}

static void review(Scheduler *self)
{
    if (self->absent)
        return;
    const gint64 next = dispatcher_review(self->dispatcher);
    if (next != NEVER)
        schedule(self, TIMER_REVIEW, (double)next / G_USEC_PER_SEC);
    if (!self->watching && isatty(STDERR_FILENO))
        show_progress(self);
    schedule(self, TIMER_REPORT, 0);
}

static void inspect(Scheduler *self)
{
    worker_pool_inspect(self->dispatcher->workers, IDLE_WORKER_SECONDS);
    schedule(self, TIMER_INSPECT, IDLE_WORKER_SECONDS);
}

static const char *activity(const Scheduler *self)
{
    return self->dispatcher->full_since ? "paused, because the disk is full"
           : self->watching             ? "watching"
                                        : "running";
}

gboolean scheduler_reports(const Scheduler *self)
{
    return self->watching || (!self->survey->only && !self->studio->bare &&
                              !studio_is_claimed(self->studio, CLAIM_OF_WATCH));
}

static void report(Scheduler *self)
{
    schedule(self, TIMER_REPORT, MIN(HEARTBEAT_SECONDS, self->studio->policy.patience));
    if (self->absent || !scheduler_reports(self))
        return;
    g_auto(Summary) summary = summary_of(self->survey);
    g_autofree char *counts = summary_line(&summary);
    g_autofree char *status = g_strdup_printf("%s: %s", activity(self), counts);

    studio_read_clock(self->studio);
    reporter_update_folders(self->reporter, self->survey, self->studio->policy.patience,
                            self->watching);
    reporter_write_status(&summary, activity(self));
    service_status(status);
    if (self->watching && !self->stop_by &&
        handover_update(self->handover, self->studio->policy.patience))
        schedule(self, TIMER_REPORT, 0);
}

static void tidy(Scheduler *self)
{
    studio_sweep_drafts(self->studio);
    if (!self->survey->only && !self->studio->bare && !self->absent) {
        archive_prune(self->studio);
        survey_prune_samples(self->survey);
    }
    schedule(self, TIMER_TIDY, TIDY_SECONDS);
}

/* A timer that took t to run does not run again for times * t, kept between least and most seconds.
 * So however large the folder is, each takes about 1 / times of a core: a quarter of a percent for
 * the scans that go on for ever, and more for what follows a change. */
static const struct {
    void (*run)(Scheduler *self);
    double times, least, most;
} timers[TIMERS] = {
    [TIMER_POLL] = {poll_folders, 400, 0, 60},
    [TIMER_UPDATE] = {update, 3, 0.02, 5},
    [TIMER_RESCAN] = {rescan, 400, 0, 600},
    [TIMER_REVIEW] = {review, 20, 0.05, 0.15},
    [TIMER_INSPECT] = {inspect},
    [TIMER_REPORT] = {report, 30, 0.5, 10},
    [TIMER_TIDY] = {tidy},
};

static void run_timer(Scheduler *self, Timer timer)
{
    const gint64 start = g_get_monotonic_time();

    self->due[timer] = NEVER;
    timers[timer].run(self);
    const double rest = timers[timer].times * milliseconds_since(start) / 1000;
    self->not_before[timer] =
        g_get_monotonic_time() + from_seconds(CLAMP(rest, timers[timer].least, timers[timer].most));
    self->due[timer] = MAX(self->due[timer], self->not_before[timer]);
}

static gboolean wake(gpointer alarm)
{
    *(guint *)alarm = 0;
    return G_SOURCE_REMOVE;
}

static void sleep_until_due(Scheduler *self)
{
    gint64 wait = service_pulse();

    for (Timer timer = 0; timer < TIMERS; timer++)
        wait = MIN(wait, self->due[timer] - g_get_monotonic_time());
    guint alarm = 0;
    alarm = g_timeout_add((guint)((MAX(wait, 0) + 999) / 1000), wake, &alarm);
    g_main_context_iteration(NULL, TRUE);
    g_clear_handle_id(&alarm, g_source_remove);
}

static gboolean is_over(const Scheduler *self)
{
    const Dispatcher *dispatcher = self->dispatcher;
    const gboolean idle = !worker_pool_busy(dispatcher->workers);

    if (self->stop_by)
        return idle || g_get_monotonic_time() >= self->stop_by;
    if (self->error)
        return TRUE;
    return !self->watching && idle && self->due[TIMER_UPDATE] == NEVER &&
           (!dispatcher->unfinished ||
            (dispatcher->full_since &&
             milliseconds_since(dispatcher->full_since) > 1000 * self->studio->policy.patience));
}

static void schedule_for_dispatcher(Scheduler *self)
{
    Dispatcher *dispatcher = self->dispatcher;

    if (dispatcher->survey_is_stale)
        schedule(self, TIMER_UPDATE, 0);
    if (dispatcher->job_ended && !dispatcher->ready.length &&
        !worker_pool_busy(dispatcher->workers))
        schedule_now(self, TIMER_REVIEW);
    else if (dispatcher->job_ended)
        schedule(self, TIMER_REVIEW, 0);
    dispatcher->job_ended = dispatcher->survey_is_stale = FALSE;
    if (worker_pool_busy(dispatcher->workers) || dispatcher->full_since)
        schedule(self, TIMER_INSPECT, INSPECTION_SECONDS);
}

static void folder_changed(const char *folder, gpointer data)
{
    Scheduler *self = data;

    listings_invalidate(self->survey->listings, folder);
    schedule(self, TIMER_UPDATE, 0);
}

/* Jobs in hand get a moment to finish, unless we are asked twice. */
static gboolean stop(gpointer data)
{
    Scheduler *self = data;

    service_stopping();
    g_message("stopping");
    self->stop_by = g_get_monotonic_time() + (self->stop_by ? 0 : from_seconds(STOP_SECONDS));
    return G_SOURCE_CONTINUE;
}

static gboolean reload(gpointer data)
{
    Scheduler *self = data;

    service_reloading();
    g_message("reading everything again");
    worker_pool_inspect(self->dispatcher->workers, 0);
    read_everything_again(self);
    service_ready();
    return G_SOURCE_CONTINUE;
}

static Scheduler *scheduler_begin(Studio *studio, gboolean watching, GError **error)
{
    Scheduler *self = g_new(Scheduler, 1);
    g_autofree char *unique = g_uuid_string_random();

    *self = (Scheduler){studio, watching, .claim = -1};
    mounts_remember(studio->root);
    if (!studio->bare)
        mounts_check_locks(studio->root);
    studio_share_with_group(studio);
    if (watching ? !claim_watch(self, error)
                 : (self->claim = studio_claim(studio, unique, FALSE, error)) < 0) {
        g_free(self);
        return NULL;
    }
    self->watcher = watching ? watcher_new(folder_changed, self) : NULL;
    self->reporter = reporter_new();
    self->signals[0] = g_unix_signal_add(SIGTERM, stop, self);
    self->signals[1] = g_unix_signal_add(SIGINT, stop, self);
    self->signals[2] = g_unix_signal_add(SIGHUP, watching ? reload : stop, self);
    studio_read_clock(studio);
    return self;
}

Scheduler *scheduler_new(Studio *studio, gboolean watching, GHashTable *only, GError **error)
{
    Scheduler *self = scheduler_begin(studio, watching, error);

    if (!self)
        return NULL;
    self->survey = survey_new(studio, self->watcher, only);
    self->handover = handover_new(self->survey);
    service_ready();
    survey_update(self->survey);
    return self;
}

Scheduler *scheduler_new_for_series(Studio *studio, Recipe *recipe, const GArray *sources,
                                    const char *const *names, gboolean replace, GError **error)
{
    studio->bare = TRUE;
    studio->replace = replace;
    Scheduler *self = scheduler_begin(studio, FALSE, error);

    if (!self)
        return NULL;
    self->survey = survey_new_for_series(studio, recipe, sources, names);
    self->handover = handover_new(self->survey);
    return self;
}

void scheduler_free(Scheduler *self)
{
    for (gsize i = 0; i < G_N_ELEMENTS(self->signals); i++)
        g_source_remove(self->signals[i]);
    reporter_free(self->reporter);
    handover_free(self->handover);
    survey_free(self->survey);
    g_clear_pointer(&self->watcher, watcher_free);
    if (self->claim >= 0)
        close(self->claim);
    g_clear_error(&self->error);
    g_free(self);
}

Survey *scheduler_survey(const Scheduler *self)
{
    return self->survey;
}

gboolean scheduler_loop(Scheduler *self, GError **error)
{
    self->dispatcher = dispatcher_new(self->survey, !self->watching);
    for (;;) {
        for (Timer timer = 0; timer < TIMERS; timer++) {
            if (self->due[timer] <= g_get_monotonic_time())
                run_timer(self, timer);
            if (timer == TIMER_REVIEW && !self->stop_by && !self->absent)
                dispatcher_start(self->dispatcher);
        }
        schedule_for_dispatcher(self);
        if (is_over(self))
            break;
        sleep_until_due(self);
        schedule_for_dispatcher(self);
    }
    log_show_progress(NULL);
    g_clear_pointer(&self->dispatcher, dispatcher_free);
    studio_sweep_drafts(self->studio);
    if (self->error)
        return fail_with(error, self->error);
    if (scheduler_reports(self) && !self->absent) {
        g_auto(Summary) summary = summary_of(self->survey);
        /* After a run nobody will come back to write a note, so every wait gets one now. */
        reporter_update_folders(self->reporter, self->survey,
                                self->watching ? self->studio->policy.patience : 0, self->watching);
        reporter_write_status(&summary, self->watching ? "stopped" : "the run has ended");
    }
    close(g_steal_fd(&self->claim));
    return TRUE;
}

gboolean scheduler_hand_over(Scheduler *self)
{
    while (!self->stop_by && handover_update(self->handover, 0))
        g_main_context_iteration(NULL, TRUE);
    return !handover_has_failed(self->handover);
}
