#pragma once

#include <glib.h>

typedef void BhlTask(gconstpointer state, int index);

/* Runs task for each index below count, in any order, and waits for them all. Callers split their
 * work without regard to threads, so that results do not depend on it. */
void bhl_parallel(int threads, int count, BhlTask *task, gconstpointer state);
