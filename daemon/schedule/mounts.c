#include "daemon/schedule/mounts.h"

#include "daemon/base/fault.h"
#include "daemon/base/text.h"

#include <mntent.h>
#include <stdio.h>

#define OWN_TABLE "/proc/self/mounts"

static char *remembered;

typedef FILE MountTable;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MountTable, endmntent)

static const struct mntent *next_above(MountTable *table, const char *folder)
{
    const struct mntent *mount = NULL;

    while (table && (mount = getmntent(table)))
        if (path_below(folder, mount->mnt_dir))
            break;
    return mount;
}

char *mounts_above(const char *table, const char *folder)
{
    g_autoptr(MountTable) mounts = setmntent(table, "re");

    if (!mounts)
        return NULL;
    GString *text = g_string_new(NULL);
    /* The options are left out, because a share may change them when it reconnects. */
    for (const struct mntent *mount; (mount = next_above(mounts, folder));)
        g_string_append_printf(text, "%s on %s\n", mount->mnt_fsname, mount->mnt_dir);
    return g_string_free(text, FALSE);
}

void mounts_remember(const char *root)
{
    /* Only bhl@.service sets this. Any other watch waits for its folder to return. */
    if (!remembered && g_getenv("BHL_EXIT_ON_REMOUNT"))
        remembered = mounts_above(OWN_TABLE, root);
}

gboolean mounts_check_unchanged(const char *root, GError **error)
{
    g_autofree char *present = remembered ? mounts_above(OWN_TABLE, root) : NULL;

    return !present || g_str_equal(present, remembered) ||
           fail(error, FAULT_SYSTEM,
                "%s has been replaced or remounted; ending, so that systemd starts bhl again",
                root);
}

static const char *cure_of(const struct mntent *mount)
{
    const char *type = mount->mnt_type;

    /* Under a lease the client takes itself for the file's only user, and tells the server of no
     * lock. Samba ends the lease for another client, but not for a program on the server. */
    if (g_str_equal(type, "cifs") || g_str_equal(type, "smb3"))
        return hasmntopt(mount, "nobrl")      ? "with the option nolease, and without nobrl"
               : !hasmntopt(mount, "nolease") ? "with the option nolease"
                                              : NULL;
    /* The table shows nolock as local_lock=all. local_lock=flock leaves our kind of lock alone. */
    if (hasmntopt(mount, "local_lock=all") || hasmntopt(mount, "local_lock=posix"))
        return "without the options nolock and local_lock";
    return NULL;
}

const char *mounts_cure_for_locks(const char *table, const char *folder)
{
    g_autoptr(MountTable) mounts = setmntent(table, "re");
    const char *cure = NULL;
    gsize deepest = 0;

    /* Of several mounts at one place, the last covers the others. */
    for (const struct mntent *mount; (mount = next_above(mounts, folder));)
        if (strlen(mount->mnt_dir) >= deepest) {
            deepest = strlen(mount->mnt_dir);
            cure = cure_of(mount);
        }
    return cure;
}

void mounts_check_locks(const char *folder)
{
    const char *cure = mounts_cure_for_locks(OWN_TABLE, folder);

    if (cure)
        g_warning("%s is on a share that may keep its locks from the server, so bhl on another "
                  "machine may do the same jobs; mount it %s",
                  folder, cure);
}
