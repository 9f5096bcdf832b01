#include "daemon/base/studio.h"

#include "daemon/base/privacy.h"
#include "daemon/base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#define DRAFTS ".drafts"
/* Two ticks of the slowest clock by which Linux stamps files. */
constexpr double CLOCK_TICK_SECONDS = 0.02;

Studio *studio_new(const char *root, const Policy *policy)
{
    Studio *studio = g_new(Studio, 1);

    *studio = (Studio){g_strdup(root), g_build_filename(root, "in", NULL),
                       g_build_filename(root, "out", NULL), g_build_filename(root, ".bhl", NULL),
                       *policy};
    return studio;
}

Studio *studio_open(const char *path, const Policy *policy, GError **error)
{
    g_autofree char *root = realpath(path, NULL);
    g_autoptr(Studio) studio = root ? studio_new(root, policy) : NULL;

    if (!studio)
        fail_errno(error, "open", path);
    else if (!studio_is_present(studio))
        fail(error, FAULT_INPUT, "%s is not a hot folder; make it one with: bhl init %s", path,
             path);
    else
        return g_steal_pointer(&studio);
    return NULL;
}

Studio *studio_find(const char *path, const Policy *policy, GError **error)
{
    g_autofree char *folder = g_strdup(path);

    for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0') {
        g_autoptr(Studio) studio = studio_new(folder, policy);
        if (studio_is_present(studio) && path_below(path, studio->in))
            return g_steal_pointer(&studio);
    }
    fail(error, FAULT_INPUT, "%s is not under the in/ of a hot folder; see bhl init", path);
    return NULL;
}

void studio_free(Studio *studio)
{
    g_free(studio->root);
    g_free(studio->in);
    g_free(studio->out);
    g_free(studio->state);
    g_free(studio);
}

void studio_share_with_group(const Studio *studio)
{
    struct stat root;

    if (!stat(studio->root, &root) && root.st_mode & S_IWGRP)
        umask(umask(0) & ~S_IRWXG);
}

gboolean studio_is_present(const Studio *studio)
{
    Stamp stamp;
    const int type = stamp_path(studio->state, &stamp);

    return type ? type == S_IFDIR : !errno_means_absent() && fault_of_errno(errno) == FAULT_PASSING;
}

gint64 studio_now(const Studio *studio)
{
    return g_get_real_time() + studio->skew;
}

char *studio_shorten(const Studio *studio, const char *text)
{
    g_autofree char *prefix = g_strconcat(studio->root, "/", NULL);
    GString *shorter = g_string_new(text);

    g_string_replace(shorter, prefix, "", 0);
    return g_string_free(shorter, FALSE);
}

/* Each claim is one byte of this empty file, so there are no lock files to leave behind. */
static Fd open_claims(const Studio *studio, int flags, GError **error)
{
    g_autofree char *path = g_build_filename(studio->state, "claims", NULL);

    return file_open(path, flags, error);
}

static gint64 claim_byte(const char *name)
{
    return (gint64)(XXH3_64bits(name, strlen(name)) >> 2);
}

void studio_read_clock(Studio *studio)
{
    g_autofree char *unused = g_build_filename(studio->state, "clock", NULL);
    const gint64 before = g_get_real_time();
    /* A new file, because an SMB client that touches an old one sends its own time. */
    g_autoptr(Draft) draft = studio_draft(studio, unused, NULL);
    Stamp stamp;

    /* What the round trip and the clock's coarseness explain is not skew. */
    if (draft && stamp_at(draft->fd, "", &stamp)) {
        const gint64 after = g_get_real_time();
        studio->skew =
            stamp.changed - CLAMP(stamp.changed, before - from_seconds(CLOCK_TICK_SECONDS), after);
    }
}

Fd studio_claim(const Studio *studio, const char *name, gboolean wait, GError **error)
{
    g_auto(Fd) fd = open_claims(studio, O_RDWR | O_CREAT, error);

    return fd >= 0 && file_lock(fd, claim_byte(name), wait, studio->state, error) ? g_steal_fd(&fd)
                                                                                  : -1;
}

static gboolean is_locked(Fd fd, gint64 start, gint64 length)
{
    struct flock range = {.l_type = F_RDLCK, .l_start = start, .l_len = length};

    return fd >= 0 && !fcntl(fd, F_OFD_GETLK, &range) && range.l_type != F_UNLCK;
}

gboolean studio_is_claimed(const Studio *studio, const char *name)
{
    g_auto(Fd) fd = open_claims(studio, O_RDONLY, NULL);

    return is_locked(fd, claim_byte(name), 1);
}

gboolean studio_is_in_use(const Studio *studio, Fd own)
{
    g_auto(Fd) fd = own < 0 ? open_claims(studio, O_RDONLY, NULL) : -1;

    return is_locked(own < 0 ? fd : own, 0, 0);
}

gboolean studio_claim_stands(const Studio *studio, Fd claim)
{
    g_auto(Fd) fd = open_claims(studio, O_RDONLY, NULL);
    struct stat held, present;

    return fd >= 0 && claim >= 0 && !fstat(claim, &held) && !fstat(fd, &present) &&
           held.st_dev == present.st_dev && held.st_ino == present.st_ino;
}

/* A new folder of out/ is as private as its counterpart in in/. */
static gboolean make_folder(const Studio *studio, const char *folder, GError **error)
{
    const char *inside = path_below(folder, studio->out);
    Stamp stamp;

    if (!inside || !*inside || !file_is_absent(folder))
        return folder_make(folder, error);
    g_autofree char *parent = g_path_get_dirname(folder);
    g_autofree char *counterpart = g_build_filename(studio->in, inside, NULL);
    if (!make_folder(studio, parent, error) || !folder_make(folder, error))
        return FALSE;
    if (stamp_path(counterpart, &stamp) != S_IFDIR)
        return TRUE;
    g_auto(Fd) fd = folder_open(folder, error);
    return fd >= 0 && privacy_copy(fd, counterpart, studio->root, error);
}

static char *drafts_folder(const Studio *studio, gboolean for_state)
{
    /* out/ may be a file system of its own, which a rename cannot enter. */
    return g_build_filename(for_state ? studio->state : studio->out,
                            for_state || !studio->bare ? DRAFTS : NULL, NULL);
}

Draft *studio_draft(const Studio *studio, const char *destination, GError **error)
{
    g_autofree char *drafts = drafts_folder(studio, path_below(destination, studio->state) != NULL);
    g_autofree char *folder = g_path_get_dirname(destination);

    /* Otherwise we would build a new tree on the bare mount point. */
    if (!studio_is_present(studio)) {
        fail(error, FAULT_CHANGED, "the hot folder has gone");
        return NULL;
    }
    return folder_make(drafts, error) && make_folder(studio, folder, error)
               ? draft_new(drafts, error)
               : NULL;
}

Draft *studio_draft_like(const Studio *studio, const char *destination, const char *model,
                         GError **error)
{
    g_autoptr(Draft) draft = studio_draft(studio, destination, error);

    return draft && privacy_copy(draft->fd, model, studio->root, error) ? g_steal_pointer(&draft)
                                                                        : NULL;
}

static gboolean fill(Draft *draft, const char *destination, const void *data, gsize size,
                     Durability durability, GError **error)
{
    return draft &&
           (file_write(draft->fd, data, size) || fail_errno(error, "write", destination)) &&
           (durability == WRITE_QUICK || draft_sync(draft, destination, error));
}

static gboolean put_in_place(Draft *draft, const char *destination, gboolean replace,
                             Durability durability, GError **error)
{
    return draft_publish(draft, destination, replace, error) &&
           (durability != WRITE_DURABLE || folder_sync_parent(destination, error));
}

gboolean studio_write(const Studio *studio, const char *destination, const void *data, gsize size,
                      Durability durability, GError **error)
{
    g_autoptr(Draft) draft = studio_draft(studio, destination, error);

    return fill(draft, destination, data, size, durability, error) &&
           put_in_place(draft, destination, TRUE, durability, error);
}

gboolean studio_write_like(const Studio *studio, const char *destination, const void *data,
                           gsize size, const char *model, GError **error)
{
    g_autoptr(Draft) draft = studio_draft_like(studio, destination, model, error);

    return fill(draft, destination, data, size, WRITE_QUICK, error) &&
           put_in_place(draft, destination, TRUE, WRITE_QUICK, error);
}

static gboolean check_still_holds(const char *path, const char *old, GError **error)
{
    g_autoptr(GString) text = file_read(path, strlen(old) + 1, error);

    return text && (g_str_equal(text->str, old) ||
                    fail(error, FAULT_PASSING, "another bhl has just changed %s", path));
}

gboolean studio_update(const Studio *studio, const char *destination, const char *old,
                       const char *text, Durability durability, GError **error)
{
    g_autoptr(Draft) draft = studio_draft(studio, destination, error);

    /* Only the server can refuse a rename, so a client's cached "no such file" does no harm. */
    return fill(draft, destination, text, strlen(text), durability, error) &&
           (!old || check_still_holds(destination, old, error)) &&
           put_in_place(draft, destination, old != NULL, durability, error);
}

void studio_sweep_drafts(const Studio *studio)
{
    g_autofree char *outputs = drafts_folder(studio, FALSE);
    g_autofree char *records = drafts_folder(studio, TRUE);

    draft_sweep(outputs);
    draft_sweep(records);
}
