#include "daemon/codec/redacted_source.h"

typedef struct {
    Fd fd;
    gint64 size, at;
    GArray *hidden;
} Redacted;

static void redacted_free(gpointer redacted)
{
    g_array_unref(((Redacted *)redacted)->hidden);
    g_free(redacted);
}

static gint64 redacted_read([[maybe_unused]] VipsSource *source, guint8 *data, gint64 size,
                            Redacted *redacted)
{
    const gint64 at = redacted->at, count = pread(redacted->fd, data, size, at);

    for (guint i = 0; i < redacted->hidden->len; i++) {
        const ByteRange range = g_array_index(redacted->hidden, ByteRange, i);
        const gint64 start = MAX(range.start, at), end = MIN(range.end, at + count);
        if (start < end)
            memset(data + (start - at), 0, end - start);
    }
    redacted->at += MAX(count, 0);
    return count;
}

static gint64 redacted_seek([[maybe_unused]] VipsSource *source, gint64 offset, int whence,
                            Redacted *redacted)
{
    redacted->at = offset + (whence == SEEK_CUR   ? redacted->at
                             : whence == SEEK_END ? redacted->size
                                                  : 0);
    return redacted->at;
}

VipsSource *redacted_source_new(const Reader *file, GArray *hidden)
{
    VipsSource *source = VIPS_SOURCE(vips_source_custom_new());
    Redacted *redacted = g_new(Redacted, 1);

    *redacted = (Redacted){file->fd, file->size, 0, g_array_ref(hidden)};
    g_object_set_data_full(G_OBJECT(source), "bhl-redacted", redacted, redacted_free);
    g_signal_connect(source, "read", G_CALLBACK(redacted_read), redacted);
    g_signal_connect(source, "seek", G_CALLBACK(redacted_seek), redacted);
    return source;
}
