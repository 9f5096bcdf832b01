/* The way to the file system. No symbolic link is followed in any part of a path, so a path that
 * has been checked as text cannot be made to lead elsewhere. Failures leave errno set. */
#pragma once

#include "daemon/base/fault.h"

#include <fcntl.h>
#include <unistd.h>

constexpr int DIGEST_LENGTH = 32; /* hexadecimal digits, in a hash or a digest */

typedef int Fd;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Fd, close, -1)

/* What tells, without reading a file, that it has changed. It has no inode number, because
 * machines that share a folder need not agree on those. Times are in microseconds. */
typedef struct {
    gint64 size, modified, changed;
} Stamp;

/* Return the S_IFMT bits. A failure gives 0 and a stamp of zeros, and does not show that the file
 * is absent: errno_means_absent() tells that. */
int stamp_at(Fd folder, const char *name, Stamp *stamp);
int stamp_path(const char *path, Stamp *stamp);
gboolean errno_means_absent(void);
/* TRUE only if the system has said that there is no such file. */
gboolean file_is_absent(const char *path);
gboolean stamp_equal(const Stamp *a, const Stamp *b);
char *stamp_text(const Stamp *stamp);

/* Refuses all but regular files. */
Fd file_open(const char *path, int flags, GError **error);
GString *file_read(const char *path, gsize limit, GError **error);
/* As file_read(), but an absent file is no failure, and leaves *text NULL. */
gboolean file_read_if_present(const char *path, gsize limit, GString **text, GError **error);
gboolean file_write(Fd fd, const void *data, gsize size);
char *file_hash_fd(Fd fd, const char *path, GError **error);
char *file_hash(const char *path, GError **error);
gboolean file_move(const char *from, const char *to, gboolean replace, GError **error);
gboolean file_remove(const char *path);

/* Locks one byte until fd is closed. Without wait, FAULT_BUSY tells that someone else holds it. */
gboolean file_lock(Fd fd, gint64 byte, gboolean wait, const char *path, GError **error);

Fd folder_open(const char *path, GError **error);
GPtrArray *folder_names(const char *path, GError **error);
/* Makes any parents too, durably. */
gboolean folder_make(const char *path, GError **error);
gboolean folder_sync_parent(const char *path, GError **error);
void folder_remove_tree(const char *path);
