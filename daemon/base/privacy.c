#include "daemon/base/privacy.h"

#include "daemon/base/text.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/xattr.h>

typedef struct {
    gboolean others, group;
    gboolean has_acl; /* then the group's bits are the mask of the list, and name no one group */
    uid_t uid;        /* these two count once others are shut out */
    gid_t gid;
} Readers;

static gboolean narrow(Readers *readers, const char *path, GError **error)
{
    struct stat status;

    if (lstat(path, &status))
        return fail_errno(error, "open", path);
    const gboolean is_folder = S_ISDIR(status.st_mode);
    if (status.st_mode & (is_folder ? S_IXOTH : S_IROTH))
        return TRUE;
    if (!(status.st_mode & (is_folder ? S_IXGRP : S_IRGRP)) ||
        (!readers->others && readers->gid != status.st_gid))
        readers->group = FALSE;
    readers->has_acl |= lgetxattr(path, "system.posix_acl_access", NULL, 0) > 0;
    readers->others = FALSE;
    readers->uid = status.st_uid;
    readers->gid = status.st_gid;
    return TRUE;
}

gboolean privacy_copy(Fd fd, const char *model, const char *root, GError **error)
{
    g_autofree char *path = g_strdup(model);
    Readers readers = {TRUE, TRUE};
    struct stat status;

    for (const char *inside = path; inside && *inside;) {
        if (!narrow(&readers, path, error))
            return FALSE;
        *strrchr(path, '/') = '\0';
        inside = path_below(path, root);
    }
    if (readers.others)
        return TRUE;
    /* Only root can give the copy to the picture's owner, and only a member to its group. */
    const gboolean same_group =
        !fchown(fd, readers.uid, readers.gid) || !fchown(fd, (uid_t)-1, readers.gid);
    const mode_t denied =
        S_IRWXO | (readers.has_acl || (readers.group && same_group) ? 0 : S_IRWXG);
    /* A share that is mounted with fixed modes refuses, and then the server decides. */
    return (!fstat(fd, &status) && (!fchmod(fd, status.st_mode & ALLPERMS & ~denied) ||
                                    fault_of_errno(errno) == FAULT_SYSTEM)) ||
           fail_errno(error, "keep private the copy of", model);
}
