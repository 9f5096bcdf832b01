#include "daemon/metadata/blocks.h"

#include "daemon/base/remarks.h"

#include <errno.h>
#include <string.h>

void blocks_clear(Blocks *blocks)
{
    block_replace(&blocks->exif, NULL);
    block_replace(&blocks->xmp, NULL);
    block_replace(&blocks->iptc, NULL);
    block_replace(&blocks->resources, NULL);
    block_replace(&blocks->credits, NULL);
}

void block_offer(GBytes **block, const void *data, gsize size)
{
    if (!*block && data && size && block_size_is_allowed(size))
        *block = g_bytes_new(data, size);
}

void block_offer_exif(Blocks *blocks, const void *data, gsize size)
{
    enum {
        LONGEST_LABEL = 16
    };
    const char *text = data;

    for (gsize at = 0; at <= LONGEST_LABEL && at + 4 <= size; at++)
        if (!memcmp(text + at, "II*\0", 4) || !memcmp(text + at, "MM\0*", 4))
            block_offer(&blocks->exif, text + at, size - at);
}

void block_offer_xml(Blocks *blocks, const void *data, gsize size)
{
    static const char rdf[] = "rdf-syntax-ns";

    if (size && memmem(data, size, rdf, strlen(rdf)))
        block_offer(&blocks->xmp, data, size);
}

void block_replace(GBytes **block, GBytes *content)
{
    g_bytes_unref(*block);
    *block = content;
    if (content && !g_bytes_get_size(content))
        g_clear_pointer(block, g_bytes_unref);
}

GBytes *block_read(Fd fd, guint64 at, guint64 size)
{
    g_autofree char *data = size && block_size_is_allowed(size) ? g_malloc(size) : NULL;

    return data && pread(fd, data, size, (off_t)at) == (gssize)size
               ? g_bytes_new_take(g_steal_pointer(&data), size)
               : NULL;
}

gboolean block_size_is_allowed(guint64 size)
{
    if (size > MOST_BLOCK_BYTES)
        remark("a block of metadata of more than %d MiB was left out", MOST_BLOCK_BYTES >> 20);
    return size <= MOST_BLOCK_BYTES;
}

guint32 get_be32(const void *data)
{
    guint32 value = 0;

    memcpy(&value, data, sizeof value);
    return GUINT32_FROM_BE(value);
}

void append_be32(GByteArray *array, guint32 value)
{
    value = GUINT32_TO_BE(value);
    g_byte_array_append(array, (const guint8 *)&value, sizeof value);
}

void append_bytes(GByteArray *array, GBytes *bytes)
{
    if (bytes)
        g_byte_array_append(array, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

gboolean blocks_rewrite_file(Fd fd, const Blocks *blocks,
                             GByteArray *(*change)(const GByteArray *file, const Blocks *blocks))
{
    /* What Linux reads in one call. */
    const off_t most = 0x7ffff000, size = lseek(fd, 0, SEEK_END);

    if (!blocks->exif && !blocks->xmp)
        return TRUE;
    errno = size > most ? EFBIG : EIO;
    if (size < 0 || size > most)
        return FALSE;
    g_autoptr(GByteArray) file = g_byte_array_set_size(g_byte_array_new(), size);
    g_autoptr(GByteArray) changed =
        pread(fd, file->data, size, 0) == size ? change(file, blocks) : NULL;
    return changed && !lseek(fd, 0, SEEK_SET) && file_write(fd, changed->data, changed->len) &&
           !ftruncate(fd, changed->len);
}
