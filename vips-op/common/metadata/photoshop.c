#include "vips-op/common/metadata/photoshop.h"

#include <string.h>

/* A resource is a signature, a 16-bit id, a counted name, a 32-bit size and the content. The name
 * and the content are each padded to an even length. */
constexpr int NAME_AT = 6;
constexpr int SHORTEST = 12;

static gboolean has_signature(const guint8 *start)
{
    static const char signatures[][5] = {"8BIM", "PHUT", "DCSR", "AgHg", "MeSa"};

    for (gsize i = 0; i < G_N_ELEMENTS(signatures); i++)
        if (!memcmp(start, signatures[i], 4))
            return TRUE;
    return FALSE;
}

gboolean bhl_photoshop_next(GBytes *list, BhlResource *resource)
{
    gsize total = 0;
    const guint8 *first = g_bytes_get_data(list, &total);
    const gsize at = resource->start ? resource->start - first + resource->length : 0;
    guint32 size = 0;

    if (total - at < SHORTEST || !has_signature(first + at))
        return FALSE;
    const guint8 *start = first + at;
    const gsize left = total - at, header = NAME_AT + ((start[NAME_AT] + 2U) & ~1U) + sizeof size;
    if (header > left)
        return FALSE;
    memcpy(&size, start + header - sizeof size, sizeof size);
    size = GUINT32_FROM_BE(size);
    if (size > left - header)
        return FALSE;
    /* Under the other signatures, the ids mean other things. */
    const guint id = *start == '8' ? start[4] << 8 | start[5] : 0;
    *resource = (BhlResource){id, start, start + header, MIN(header + size + size % 2, left), size};
    return TRUE;
}

static void append_padded(GByteArray *list, const guint8 *data, gsize size)
{
    g_byte_array_append(list, data, size);
    g_byte_array_append(list, (const guint8 *)"", size % 2);
}

GBytes *bhl_photoshop_filter(GBytes *list, gboolean (*wanted)(guint id))
{
    GByteArray *kept = g_byte_array_new();

    for (BhlResource resource = {}; bhl_photoshop_next(list, &resource);)
        if (wanted(resource.id))
            append_padded(kept, resource.start, resource.length);
    return g_byte_array_free_to_bytes(kept);
}

void bhl_photoshop_append(GByteArray *list, guint id, GBytes *content)
{
    const gsize size = g_bytes_get_size(content);
    const guint8 header[SHORTEST] = {'8', 'B', 'I',        'M',        id >> 8,   id,
                                     0,   0,   size >> 24, size >> 16, size >> 8, size};

    g_byte_array_append(list, header, sizeof header);
    append_padded(list, g_bytes_get_data(content, NULL), size);
}
