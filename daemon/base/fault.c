#include "daemon/base/fault.h"

#include <errno.h>

G_DEFINE_QUARK(bhl_fault, fault)

gboolean fail(GError **error, Fault fault, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(FAULT, fault, format, arguments));
    va_end(arguments);
    return FALSE;
}

Fault fault_of_errno(int cause)
{
    switch (cause) {
    case ENOSPC:
    case EDQUOT:
        return FAULT_NO_ROOM;
    case EACCES:
    case EPERM:
    case EROFS:
    case ELOOP:
    case ENOTDIR:
    case EISDIR:
    case ENAMETOOLONG:
    case EILSEQ:
    case EINVAL:
    case EFBIG:
    case EXDEV:
    case ENXIO:
    case ENOSYS:
    case EOPNOTSUPP:
        return FAULT_SYSTEM;
    default:
        /* Network file systems have dozens of ways to say "not now", so those are not listed. */
        return FAULT_PASSING;
    }
}

gboolean fail_errno(GError **error, const char *verb, const char *path)
{
    const int cause = errno;
    const char *wording = cause == ELOOP    ? "a symbolic link is in the way; use a real folder"
                          : cause == EACCES ? "permission denied; let the user who runs bhl in"
                                            : g_strerror(cause);

    fail(error, fault_of_errno(cause), "cannot %s %s: %s", verb, path, wording);
    errno = cause;
    return FALSE;
}

gboolean fail_with(GError **error, const GError *cause)
{
    g_propagate_error(error, g_error_copy(cause));
    return FALSE;
}
