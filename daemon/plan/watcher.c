#include "daemon/plan/watcher.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/inotify.h>

struct Watcher {
    int fd;
    guint source;
    GHashTable *folders; /* by watch descriptor */
    WatcherFunc *changed;
    gpointer data;
    gboolean complained;
};

static void complain(Watcher *watcher)
{
    if (!watcher->complained)
        g_warning("inotify is unavailable or at its limit, so some changes will be noticed a few "
                  "seconds later; raise fs.inotify.max_user_watches or max_user_instances");
    watcher->complained = TRUE;
}

static gboolean read_events(int fd, [[maybe_unused]] GIOCondition condition, gpointer data)
{
    const Watcher *watcher = data;
    alignas(struct inotify_event) char buffer[65536];
    const gssize length = read(fd, buffer, sizeof buffer);

    for (gssize at = 0; at < length;) {
        const struct inotify_event *event = (const struct inotify_event *)(buffer + at);
        const char *folder = g_hash_table_lookup(watcher->folders, GINT_TO_POINTER(event->wd));
        if (event->mask & IN_Q_OVERFLOW)
            g_message("too many changes to follow; looking at everything again");
        if (folder || event->mask & IN_Q_OVERFLOW)
            watcher->changed(folder, watcher->data);
        at += (gssize)sizeof *event + event->len;
    }
    return G_SOURCE_CONTINUE;
}

Watcher *watcher_new(WatcherFunc *changed, gpointer data)
{
    Watcher *watcher = g_new(Watcher, 1);

    *watcher = (Watcher){inotify_init1(IN_NONBLOCK | IN_CLOEXEC), 0,
                         g_hash_table_new_full(NULL, NULL, NULL, g_free), changed, data};
    if (watcher->fd >= 0)
        watcher->source = g_unix_fd_add(watcher->fd, G_IO_IN, read_events, watcher);
    return watcher;
}

void watcher_free(Watcher *watcher)
{
    if (watcher->fd >= 0) {
        g_source_remove(watcher->source);
        close(watcher->fd);
    }
    g_hash_table_unref(watcher->folders);
    g_free(watcher);
}

int watcher_add(Watcher *watcher, const char *folder)
{
    /* Not IN_MODIFY, which a large copy would send by the thousand. */
    const int handle =
        inotify_add_watch(watcher->fd, folder,
                          IN_CREATE | IN_DELETE | IN_MOVE | IN_CLOSE_WRITE | IN_ATTRIB |
                              IN_DELETE_SELF | IN_MOVE_SELF | IN_ONLYDIR | IN_DONT_FOLLOW);

    if (handle >= 0)
        g_hash_table_insert(watcher->folders, GINT_TO_POINTER(handle), g_strdup(folder));
    else if (errno == ENOSPC || errno == EBADF)
        complain(watcher);
    return handle;
}

void watcher_remove(Watcher *watcher, int handle, const char *folder)
{
    /* A renamed folder keeps its handle, which then belongs to the new name. */
    if (g_strcmp0(g_hash_table_lookup(watcher->folders, GINT_TO_POINTER(handle)), folder) != 0)
        return;
    inotify_rm_watch(watcher->fd, handle);
    g_hash_table_remove(watcher->folders, GINT_TO_POINTER(handle));
}
