#include "daemon/work/worker.h"

#include "daemon/base/pipeline.h"
#include "daemon/work/perform.h"

#include <malloc.h>
#include <signal.h>
#include <sys/prctl.h>

enum {
    KEPT_BYTES = 32 << 20
};

int worker_main(const char *root)
{
    g_autoptr(Studio) studio = studio_new(root, &(Policy){});

    /* The scheduler decides when we stop. If it has died already, there will be no request. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "bhl-worker");
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    /* The next job needs the same buffers, and fresh pages cost a fault each. */
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    /* Otherwise each of libvips's threads keeps its own. */
    mallopt(M_ARENA_MAX, 1);

    for (;;) {
        g_autoptr(Request) request = request_receive(WORKER_SOCKET);
        g_autoptr(GError) error = NULL;
        if (!request)
            return EXIT_SUCCESS;
        g_free(studio->out);
        studio->out = g_strdup(request->out);
        studio->bare = request->bare;
        studio->replace = request->replace;
        studio->skew = request->skew;
        studio->policy.keep_days = request->keep_days;
        vips_concurrency_set(request->threads);
        gboolean rendered = FALSE;
        perform(studio, request, &rendered, &error);
        reply_send(error      ? error->code
                   : rendered ? REPLY_RENDERED
                              : REPLY_UNCHANGED,
                   error ? error->message : "");
    }
}
