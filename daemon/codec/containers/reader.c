#include "daemon/codec/containers/reader.h"

#include <errno.h>
#include <sys/stat.h>

Reader reader_new(Fd fd, const char *path)
{
    struct stat status;

    return fstat(fd, &status) ? (Reader){fd, path, 0, errno} : (Reader){fd, path, status.st_size};
}

gboolean reader_check(const Reader *reader, GError **error)
{
    if (!reader->failure)
        return TRUE;
    g_clear_error(error);
    errno = reader->failure;
    return fail_errno(error, "read", reader->path);
}

gsize reader_get(Reader *reader, gint64 at, void *data, gsize size)
{
    const gssize count = at >= 0 && at < reader->size ? pread(reader->fd, data, size, at) : 0;
    const gsize got = MAX(count, 0);

    if (count < 0 && !reader->failure)
        reader->failure = errno;
    memset((guint8 *)data + got, 0, size - got);
    return got;
}

guint64 reader_number(Reader *reader, gint64 at, int bytes, int byte_order)
{
    guint8 data[sizeof(guint64)];
    guint64 number = 0;

    reader_get(reader, at, data, bytes);
    for (int i = 0; i < bytes; i++)
        number = number << 8 | data[byte_order == G_BIG_ENDIAN ? i : bytes - 1 - i];
    return number;
}

gboolean reader_matches(Reader *reader, gint64 at, const char *expected, gsize size)
{
    char found[32];

    g_assert(size <= sizeof found);
    return reader_get(reader, at, found, size) == size && !memcmp(found, expected, size);
}
