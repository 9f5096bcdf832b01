#include "core/base/parallel.h"

typedef struct {
    BhlTask *task;
    gconstpointer state;
    int count, next;
} Queue;

static void drain(gpointer data, gpointer)
{
    Queue *queue = data;

    for (int index = 0; (index = g_atomic_int_add(&queue->next, 1)) < queue->count;)
        queue->task(queue->state, index);
}

void bhl_parallel(int threads, int count, BhlTask *task, gconstpointer state)
{
    const int helpers = MIN(threads, count) - 1;
    GThreadPool *pool = helpers > 0 ? g_thread_pool_new(drain, NULL, helpers, FALSE, NULL) : NULL;
    Queue queue = {task, state, count, 0};

    for (int i = 0; i < helpers; i++)
        g_thread_pool_push(pool, &queue, NULL);
    drain(&queue, NULL);
    /* The queue is empty by now, so helpers that have not started are not needed. */
    if (pool)
        g_thread_pool_free(pool, TRUE, TRUE);
}
