#include "daemon/schedule/worker_pool.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum {
    JOBS_IN_A_LIFE = 1000 /* of a worker, so that nothing that a decoder leaks can pile up */
};

typedef struct {
    WorkerPool *workers;
    GPid pid;
    Fd socket;
    guint source;
    Job *job;     /* NULL while it is idle */
    gint64 since; /* of its present step, or of being idle */
    int jobs_ended;
    gboolean queueing;
    char *suspect;
    char *excess; /* the limit for which we killed it */
} Worker;

struct WorkerPool {
    const Studio *studio;
    GPtrArray *workers;
    WorkerPoolFunc *ended;
    gpointer data;
};

static int reap(Worker *worker)
{
    int status = 0;

    if (worker->pid)
        TEMP_FAILURE_RETRY(waitpid(worker->pid, &status, 0));
    worker->pid = 0;
    return status;
}

static void worker_free(gpointer data)
{
    Worker *worker = data;

    g_source_remove(worker->source);
    close(worker->socket);
    /* An idle worker has nothing to lose, and waiting for one that is stuck would stop us too. */
    if (worker->pid)
        kill(worker->pid, SIGKILL);
    reap(worker);
    g_clear_pointer(&worker->job, job_unref);
    g_free(worker->suspect);
    g_free(worker->excess);
    g_free(worker);
}

static void end_job(Worker *worker, const Ending *ending)
{
    Job *job = g_steal_pointer(&worker->job);

    worker->since = g_get_monotonic_time();
    worker->jobs_ended++;
    worker->workers->ended(job, ending, worker->workers->data);
    job_unref(job);
}

static void on_worker_exit(Worker *worker)
{
    const int status = reap(worker);
    const int cause = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    g_autofree char *message =
        worker->excess ? g_strdup(worker->excess)
                       : g_strdup_printf("it crashed the worker (%s); save the picture again, or "
                                         "export it in another format",
                                         cause ? g_strsignal(cause) : "it exited");

    if (worker->job)
        end_job(worker, &(Ending){FAULT_INPUT, message, TRUE,
                                  !worker->excess && (cause == SIGKILL || cause == SIGTERM ||
                                                      cause == SIGINT || cause == SIGHUP),
                                  worker->suspect});
    g_ptr_array_remove(worker->workers->workers, worker);
}

static gboolean on_reply(Fd socket, G_GNUC_UNUSED GIOCondition condition, gpointer data)
{
    Worker *worker = data;
    int code = 0;
    g_autofree char *text = reply_receive(socket, &code);

    if (!text) {
        on_worker_exit(worker);
        return G_SOURCE_CONTINUE;
    }
    g_clear_pointer(&worker->suspect, g_free);
    worker->queueing = code == REPLY_QUEUEING;
    worker->since = g_get_monotonic_time();
    if (code == REPLY_READING && *text)
        worker->suspect = g_steal_pointer(&text);
    else if (code != REPLY_READING && code != REPLY_QUEUEING && worker->job)
        end_job(worker, &(Ending){code, text});
    if (worker->jobs_ended >= JOBS_IN_A_LIFE && !worker->job)
        g_ptr_array_remove(worker->workers->workers, worker);
    return G_SOURCE_CONTINUE;
}

static Worker *spawn(WorkerPool *workers, GError **error)
{
    const char *const command[] = {"/proc/self/exe", "bhl", "worker", workers->studio->root, NULL};
    Fd ends[2];
    GPid pid = 0;

    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends)) {
        fail_errno(error, "start", "a worker");
        return NULL;
    }
    g_auto(Fd) ours = ends[0];
    g_auto(Fd) theirs = ends[1];
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, command, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_FILE_AND_ARGV_ZERO, NULL, NULL,
            theirs, -1, -1, NULL, NULL, 0, &pid, NULL, NULL, NULL, error))
        return NULL;
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){workers, pid, g_steal_fd(&ours)};
    worker->source = g_unix_fd_add(worker->socket, G_IO_IN | G_IO_HUP, on_reply, worker);
    g_ptr_array_add(workers->workers, worker);
    return worker;
}

WorkerPool *worker_pool_new(const Studio *studio, WorkerPoolFunc *ended, gpointer data)
{
    WorkerPool *workers = g_new(WorkerPool, 1);

    *workers = (WorkerPool){studio, g_ptr_array_new_with_free_func(worker_free), ended, data};
    return workers;
}

static Worker *worker_at(const WorkerPool *workers, guint i)
{
    return workers->workers->pdata[i];
}

void worker_pool_free(WorkerPool *workers)
{
    g_ptr_array_unref(workers->workers);
    g_free(workers);
}

guint worker_pool_busy(const WorkerPool *workers)
{
    guint busy = 0;

    for (guint i = 0; i < workers->workers->len; i++)
        busy += worker_at(workers, i)->job != NULL;
    return busy;
}

gboolean worker_pool_has_job(const WorkerPool *workers, const char *id)
{
    for (guint i = 0; i < workers->workers->len; i++)
        if (worker_at(workers, i)->job && g_str_equal(worker_at(workers, i)->job->id, id))
            return TRUE;
    return FALSE;
}

void worker_pool_assign(WorkerPool *workers, Job *job, int threads)
{
    g_autoptr(GError) error = NULL;
    Worker *worker = NULL;

    for (guint i = 0; !worker && i < workers->workers->len; i++)
        if (!worker_at(workers, i)->job && !worker_at(workers, i)->excess)
            worker = worker_at(workers, i);
    if (!worker && !(worker = spawn(workers, &error))) {
        workers->ended(job, &(Ending){FAULT_SYSTEM, error->message}, workers->data);
        return;
    }
    worker->job = job_ref(job);
    worker->since = g_get_monotonic_time();
    /* If the worker has died, we are about to hear of it. */
    if (!request_send(worker->socket, job, workers->studio, threads) && errno != EPIPE &&
        errno != ECONNRESET)
        end_job(worker, &(Ending){FAULT_SYSTEM, g_strerror(errno)});
}

/* Pages of mapped files do not count, as the kernel can drop them. */
static double megabytes_used(GPid pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/statm", pid);
    g_autofree char *text = NULL;

    if (!g_file_get_contents(path, &text, NULL, NULL))
        return 0;
    g_auto(GStrv) pages = g_strsplit(text, " ", 4);
    return (g_ascii_strtod(pages[1], NULL) - g_ascii_strtod(pages[2], NULL)) * getpagesize() / 1e6;
}

static char *limit_exceeded(const Worker *worker, const Policy *policy)
{
    if (!worker->queueing && milliseconds_since(worker->since) > 1000 * policy->time_limit)
        return g_strdup_printf("it took longer than the limit of %g s; save the picture again, or "
                               "raise --time-limit and use bhl run --redo",
                               policy->time_limit);
    if (megabytes_used(worker->pid) > policy->memory_limit)
        return g_strdup_printf("it needed more than the limit of %d MB of memory; save the picture "
                               "as a TIFF, or raise --memory-limit and use bhl run --redo",
                               policy->memory_limit);
    return NULL;
}

void worker_pool_inspect(WorkerPool *workers, double idle_seconds)
{
    for (guint i = workers->workers->len; i-- > 0;) {
        Worker *worker = worker_at(workers, i);
        if (!worker->job && milliseconds_since(worker->since) >= 1000 * idle_seconds)
            g_ptr_array_remove_index(workers->workers, i);
        else if (worker->job && !worker->excess &&
                 (worker->excess = limit_exceeded(worker, &workers->studio->policy)))
            kill(worker->pid, SIGKILL);
    }
}
