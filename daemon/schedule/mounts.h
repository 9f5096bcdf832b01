/* What the system's table of mounts says of a folder. Paths are absolute, and free of links. */
#pragma once

#include <glib.h>

/* Text that changes whenever something is mounted or unmounted at the folder or above it. NULL if
 * the table cannot be read. */
char *mounts_above(const char *table, const char *folder);

/* systemd confines the service with mounts that hold on to the hot folder as it was at the start.
 * There the check fails once the mounts differ from those remembered, as after a restore. The watch
 * then ends, and systemd starts it again, confined to the folder that is there now. */
void mounts_remember(const char *root);
gboolean mounts_check_unchanged(const char *root, GError **error);

/* If the folder is on a share that may keep its locks from the server, returns the cure as words
 * that follow "mount it". Otherwise returns NULL. */
const char *mounts_cure_for_locks(const char *table, const char *folder);

/* Logs that cure, if one is needed. */
void mounts_check_locks(const char *folder);
