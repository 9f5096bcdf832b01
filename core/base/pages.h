#pragma once

#include <glib.h>
#include <sys/mman.h>

/* Memory that starts on a cache line; free it with g_aligned_free(). A large block lies in huge
 * pages, as the faults on small ones would rival the work of filling it. */
static inline gpointer bhl_pages_alloc(gsize bytes)
{
    const gsize line = 64, page = 2 << 20, pages = (bytes + page - 1) / page;

    if (bytes < page)
        return g_aligned_alloc(bytes, 1, line);
    gpointer memory = g_aligned_alloc(pages, page, page);
    madvise(memory, pages * page, MADV_HUGEPAGE);
    return memory;
}
