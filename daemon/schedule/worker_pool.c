#include "daemon/schedule/worker_pool.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/socket.h>
#include <sys/wait.h>

constexpr int JOBS_PER_WORKER = 1000; /* so that nothing that a decoder leaks can pile up */
constexpr int EXIT_POLL_MS = 2;       /* between looks at a worker that is on its way out */
constexpr int EXIT_WAIT_MS = 1000;    /* for those, when we leave */
/* The most that one inspection adds to a job's time. If we were held up for longer, as by a
 * share that hung, then so was the worker. */
constexpr int LONGEST_STEP_MS = 1000;

typedef struct {
    WorkerPool *pool;
    GPid pid;
    Fd socket;
    guint source;
    Job *job;        /* NULL while it is idle */
    gint64 since;    /* its last message or inspection */
    double spent_ms; /* on its present step */
    int jobs_ended;
    gboolean queueing, hung_up;
    char *suspect;
    char *excess; /* the limit for which we killed it */
} Worker;

struct WorkerPool {
    const Studio *studio;
    GPtrArray *workers;
    GArray *killed; /* of GPid, until they are reaped */
    WorkerPoolFunc *ended;
    gpointer data;
};

/* A process that is stuck in a file system cannot die, so we never wait for one. */
static void reap_killed(WorkerPool *pool)
{
    for (guint i = pool->killed->len; i-- > 0;)
        if (waitpid(g_array_index(pool->killed, GPid, i), NULL, WNOHANG))
            g_array_remove_index_fast(pool->killed, i);
}

static void worker_free(gpointer data)
{
    Worker *worker = data;

    g_source_remove(worker->source);
    close(worker->socket);
    if (worker->pid) {
        kill(worker->pid, SIGKILL);
        g_array_append_val(worker->pool->killed, worker->pid);
    }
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
    worker->pool->ended(job, ending, worker->pool->data);
    job_unref(job);
}

static void on_worker_exit(Worker *worker, int status)
{
    const int cause = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    g_autofree char *message =
        worker->excess ? g_strdup(worker->excess)
                       : g_strdup_printf("it crashed the worker (%s); save the picture again, or "
                                         "export it in another format",
                                         cause ? g_strsignal(cause) : "it exited");

    /* SIGBUS is how a file that is mapped into memory reports a read error. */
    const gboolean by_others = cause == SIGKILL || cause == SIGTERM || cause == SIGINT ||
                               cause == SIGHUP || cause == SIGBUS;

    if (worker->job)
        end_job(worker, &(Ending){FAULT_INPUT, message, TRUE, !worker->excess && by_others,
                                  worker->suspect});
    g_ptr_array_remove(worker->pool->workers, worker);
}

static gboolean poll_exit(gpointer data)
{
    Worker *worker = data;
    int status = 0;

    if (waitpid(worker->pid, &status, WNOHANG)) {
        worker->pid = 0;
        on_worker_exit(worker, status);
    }
    return G_SOURCE_CONTINUE;
}

static gboolean on_reply(Fd socket, [[maybe_unused]] GIOCondition condition, gpointer data)
{
    Worker *worker = data;
    int code = 0;
    g_autofree char *text = reply_receive(socket, &code);

    if (!text) {
        worker->hung_up = TRUE;
        worker->source = g_timeout_add(EXIT_POLL_MS, poll_exit, worker);
        return G_SOURCE_REMOVE;
    }
    g_clear_pointer(&worker->suspect, g_free);
    worker->queueing = code == REPLY_QUEUEING;
    worker->spent_ms = 0;
    worker->since = g_get_monotonic_time();
    if (code == REPLY_READING && *text)
        worker->suspect = g_steal_pointer(&text);
    else if (code != REPLY_READING && code != REPLY_QUEUEING && worker->job)
        end_job(worker, &(Ending){code, text});
    if (worker->jobs_ended >= JOBS_PER_WORKER && !worker->job)
        g_ptr_array_remove(worker->pool->workers, worker);
    return G_SOURCE_CONTINUE;
}

static Worker *spawn(WorkerPool *pool, GError **error)
{
    const char *const command[] = {"/proc/self/exe", "bhl", "worker", pool->studio->root, NULL};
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
    *worker = (Worker){pool, pid, g_steal_fd(&ours)};
    worker->source = g_unix_fd_add(worker->socket, G_IO_IN | G_IO_HUP, on_reply, worker);
    g_ptr_array_add(pool->workers, worker);
    return worker;
}

WorkerPool *worker_pool_new(const Studio *studio, WorkerPoolFunc *ended, gpointer data)
{
    WorkerPool *pool = g_new(WorkerPool, 1);

    *pool = (WorkerPool){studio, g_ptr_array_new_with_free_func(worker_free),
                         g_array_new(FALSE, FALSE, sizeof(GPid)), ended, data};
    return pool;
}

static Worker *worker_at(const WorkerPool *pool, guint i)
{
    return pool->workers->pdata[i];
}

void worker_pool_free(WorkerPool *pool)
{
    g_ptr_array_unref(pool->workers);
    /* Their drafts can be swept only once they are dead. */
    for (int waited = 0; pool->killed->len && waited < EXIT_WAIT_MS; waited++) {
        g_usleep(G_TIME_SPAN_MILLISECOND);
        reap_killed(pool);
    }
    g_array_unref(pool->killed);
    g_free(pool);
}

guint worker_pool_busy(const WorkerPool *pool)
{
    guint busy = 0;

    for (guint i = 0; i < pool->workers->len; i++)
        busy += worker_at(pool, i)->job != NULL;
    return busy;
}

gboolean worker_pool_has_job(const WorkerPool *pool, const char *id)
{
    for (guint i = 0; i < pool->workers->len; i++)
        if (worker_at(pool, i)->job && g_str_equal(worker_at(pool, i)->job->id, id))
            return TRUE;
    return FALSE;
}

void worker_pool_assign(WorkerPool *pool, Job *job, int threads)
{
    g_autoptr(GError) error = NULL;
    Worker *worker = NULL;

    for (guint i = 0; !worker && i < pool->workers->len; i++)
        if (!worker_at(pool, i)->job && !worker_at(pool, i)->excess && !worker_at(pool, i)->hung_up)
            worker = worker_at(pool, i);
    if (!worker && !(worker = spawn(pool, &error))) {
        pool->ended(job, &(Ending){FAULT_PASSING, error->message}, pool->data);
        return;
    }
    worker->job = job_ref(job);
    worker->since = g_get_monotonic_time();
    /* If the worker has died, we are about to hear of it. */
    if (!request_send(worker->socket, job, pool->studio, threads) && errno != EPIPE &&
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
    if (!worker->queueing && worker->spent_ms > 1000 * policy->time_limit)
        return g_strdup_printf("it took longer than the limit of %g s; save the picture again, or "
                               "raise --time-limit and use bhl run --redo",
                               policy->time_limit);
    if (megabytes_used(worker->pid) > policy->memory_limit)
        return g_strdup_printf("it needed more than the limit of %d MB of memory; save the picture "
                               "as a TIFF, or raise --memory-limit and use bhl run --redo",
                               policy->memory_limit);
    return NULL;
}

void worker_pool_inspect(WorkerPool *pool, double idle_seconds)
{
    reap_killed(pool);
    for (guint i = pool->workers->len; i-- > 0;) {
        Worker *worker = worker_at(pool, i);
        if (!worker->job && milliseconds_since(worker->since) >= 1000 * idle_seconds) {
            g_ptr_array_remove_index(pool->workers, i);
        } else if (worker->job && !worker->excess && !worker->hung_up) {
            worker->spent_ms += MIN(milliseconds_since(worker->since), LONGEST_STEP_MS);
            worker->since = g_get_monotonic_time();
            if ((worker->excess = limit_exceeded(worker, &pool->studio->policy)))
                kill(worker->pid, SIGKILL);
        }
    }
}
