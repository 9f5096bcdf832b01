#include "daemon/base/files.h"

#include "daemon/base/text.h"

#include <dirent.h>
#include <errno.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(XXH3_state_t, XXH3_freeState)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

static Fd open_without_links(const char *path, int flags)
{
    const struct open_how how = {flags | O_CLOEXEC, flags & O_CREAT ? 0666 : 0,
                                 RESOLVE_NO_SYMLINKS};

    return (Fd)syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof how);
}

static Fd open_parent(const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);

    return open_without_links(parent, O_RDONLY | O_DIRECTORY);
}

static gint64 microseconds(struct statx_timestamp time)
{
    return (gint64)((guint64)time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000);
}

int stamp_at(Fd folder, const char *name, Stamp *stamp)
{
    /* A single file is asked about in order to be sure, so a share must not answer from cache. */
    const int flags = AT_SYMLINK_NOFOLLOW | (*name ? 0 : AT_EMPTY_PATH | AT_STATX_FORCE_SYNC);
    struct statx status;

    *stamp = (Stamp){};
    if (folder < 0 || statx(folder, name, flags, STATX_BASIC_STATS, &status))
        return 0;
    *stamp = (Stamp){(gint64)status.stx_size, microseconds(status.stx_mtime),
                     microseconds(status.stx_ctime)};
    return status.stx_mode & S_IFMT;
}

int stamp_path(const char *path, Stamp *stamp)
{
    g_auto(Fd) fd = open_without_links(path, O_PATH | O_NOFOLLOW);

    return stamp_at(fd, "", stamp);
}

gboolean errno_means_absent(void)
{
    return errno == ENOENT || errno == ENOTDIR;
}

gboolean file_is_absent(const char *path)
{
    Stamp stamp;

    return !stamp_path(path, &stamp) && errno_means_absent();
}

gboolean stamp_equal(const Stamp *a, const Stamp *b)
{
    return a->size == b->size && a->modified == b->modified && a->changed == b->changed;
}

char *stamp_text(const Stamp *stamp)
{
    return g_strdup_printf("%" G_GINT64_FORMAT ":%" G_GINT64_FORMAT ":%" G_GINT64_FORMAT,
                           stamp->size, stamp->modified, stamp->changed);
}

Fd file_open(const char *path, int flags, GError **error)
{
    /* O_NONBLOCK, or a named pipe would hold us here. */
    g_auto(Fd) fd = open_without_links(path, flags | O_NONBLOCK | O_NOCTTY);

    /* A file server holds a lease on it, which the kernel takes back if we wait. */
    if (fd < 0 && errno == EAGAIN)
        fd = open_without_links(path, flags | O_NOCTTY);
    struct stat status;
    if (fd < 0 || fstat(fd, &status))
        fail_errno(error, "open", path);
    else if (!S_ISREG(status.st_mode)) {
        fail(error, FAULT_SYSTEM, "%s is not an ordinary file", path);
        errno = EINVAL;
    } else
        return g_steal_fd(&fd);
    return -1;
}

GString *file_read(const char *path, gsize limit, GError **error)
{
    g_auto(Fd) fd = file_open(path, O_RDONLY, error);
    char block[16384];

    if (fd < 0)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (gssize got; text->len < limit; g_string_append_len(text, block, got)) {
        got = read(fd, block, MIN(sizeof block, limit - text->len));
        if (got == 0)
            break;
        if (got < 0) {
            fail_errno(error, "read", path);
            return NULL;
        }
    }
    return g_steal_pointer(&text);
}

gboolean file_read_if_present(const char *path, gsize limit, GString **text, GError **error)
{
    g_autoptr(GError) failure = NULL;

    *text = file_read(path, limit, &failure);
    return *text || errno_means_absent() || fail_with(error, failure);
}

gboolean file_write(Fd fd, const void *data, gsize size)
{
    for (gsize done = 0; done < size;) {
        const gssize written = write(fd, (const char *)data + done, size - done);
        if (written < 0)
            return FALSE;
        done += written;
    }
    return TRUE;
}

char *file_hash_fd(Fd fd, const char *path, GError **error)
{
    g_autoptr(XXH3_state_t) state = XXH3_createState();
    char block[65536];
    gssize got;

    XXH3_128bits_reset(state);
    for (off_t at = 0; (got = pread(fd, block, sizeof block, at)) > 0; at += got)
        XXH3_128bits_update(state, block, got);
    if (got < 0) {
        fail_errno(error, "read", path);
        return NULL;
    }
    return text_of_hash(XXH3_128bits_digest(state));
}

char *file_hash(const char *path, GError **error)
{
    g_auto(Fd) fd = file_open(path, O_RDONLY, error);

    return fd < 0 ? NULL : file_hash_fd(fd, path, error);
}

gboolean file_move(const char *from, const char *to, gboolean replace, GError **error)
{
    g_auto(Fd) old = open_parent(from);
    g_auto(Fd) new = old < 0 ? -1 : open_parent(to);

    if (new < 0)
        return fail_errno(error, "write", to);
    if (!renameat2(old, path_name(from), new, path_name(to), replace ? 0 : RENAME_NOREPLACE))
        return TRUE;
    /* NFS has no such flag, but a link never replaces either. */
    return (errno == EINVAL && !linkat(old, path_name(from), new, path_name(to), 0) &&
            !unlinkat(old, path_name(from), 0)) ||
           fail_errno(error, "write", to);
}

static gboolean remove_entry(const char *path, int flags)
{
    g_auto(Fd) parent = open_parent(path);

    return parent >= 0 && !unlinkat(parent, path_name(path), flags);
}

gboolean file_remove(const char *path)
{
    return remove_entry(path, 0);
}

gboolean file_lock(Fd fd, gint64 byte, gboolean wait, const char *path, GError **error)
{
    struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};

    if (!TEMP_FAILURE_RETRY(fcntl(fd, wait ? F_OFD_SETLKW : F_OFD_SETLK, &range)))
        return TRUE;
    if (errno == EAGAIN || errno == EACCES)
        return fail(error, FAULT_BUSY, "another bhl is working on it");
    return fail_errno(error, "lock", path);
}

Fd folder_open(const char *path, GError **error)
{
    const Fd fd = open_without_links(path, O_RDONLY | O_DIRECTORY);

    if (fd < 0)
        fail_errno(error, "open", path);
    return fd;
}

GPtrArray *folder_names(const char *path, GError **error)
{
    const Fd fd = folder_open(path, error);
    g_autoptr(DIR) folder = fd < 0 ? NULL : fdopendir(fd);

    if (!folder) {
        if (fd >= 0) {
            fail_errno(error, "read", path);
            close(fd);
        }
        return NULL;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; errno = 0, (entry = readdir(folder));)
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            g_ptr_array_add(names, g_strdup(entry->d_name));
    return !errno || fail_errno(error, "read", path) ? g_steal_pointer(&names) : NULL;
}

gboolean folder_make(const char *path, GError **error)
{
    g_auto(Fd) existing = open_without_links(path, O_PATH | O_DIRECTORY);

    if (existing >= 0 || errno != ENOENT)
        return existing >= 0 || fail_errno(error, "use the folder", path);
    g_autofree char *parent_path = g_path_get_dirname(path);
    if (!folder_make(parent_path, error))
        return FALSE;
    g_auto(Fd) parent = open_parent(path);
    if (parent < 0 || (mkdirat(parent, path_name(path), 0777) && errno != EEXIST))
        return fail_errno(error, "make the folder", path);
    return folder_sync_parent(path, error);
}

gboolean folder_sync_parent(const char *path, GError **error)
{
    g_auto(Fd) parent = open_parent(path);

    /* Shares that commit each change to a folder by themselves answer EINVAL. */
    return (parent >= 0 && (!fsync(parent) || errno == EINVAL)) || fail_errno(error, "sync", path);
}

void folder_remove_tree(const char *path)
{
    g_autoptr(GPtrArray) names = folder_names(path, NULL);

    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *inner = g_build_filename(path, names->pdata[i], NULL);
        if (!file_remove(inner))
            folder_remove_tree(inner);
    }
    remove_entry(path, AT_REMOVEDIR);
}
