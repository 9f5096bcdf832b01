#include "daemon/codec/overlay.h"

typedef struct {
    Fd fd;
    gint64 size, at;
    GArray *hidden;
} Overlay;

static void overlay_free(gpointer overlay)
{
    g_array_unref(((Overlay *)overlay)->hidden);
    g_free(overlay);
}

static gint64 overlay_read(G_GNUC_UNUSED VipsSource *source, guint8 *data, gint64 size,
                           Overlay *overlay)
{
    const gint64 at = overlay->at, count = pread(overlay->fd, data, size, at);

    for (guint i = 0; i < overlay->hidden->len; i++) {
        const ByteRange range = g_array_index(overlay->hidden, ByteRange, i);
        const gint64 start = MAX(range.start, at), end = MIN(range.end, at + count);
        if (start < end)
            memset(data + (start - at), 0, end - start);
    }
    overlay->at += MAX(count, 0);
    return count;
}

static gint64 overlay_seek(G_GNUC_UNUSED VipsSource *source, gint64 offset, int whence,
                           Overlay *overlay)
{
    overlay->at = offset + (whence == SEEK_CUR   ? overlay->at
                            : whence == SEEK_END ? overlay->size
                                                 : 0);
    return overlay->at;
}

VipsSource *overlay_new(const Reader *file, GArray *hidden)
{
    VipsSource *source = VIPS_SOURCE(vips_source_custom_new());
    Overlay *overlay = g_new(Overlay, 1);

    *overlay = (Overlay){file->fd, file->size, 0, g_array_ref(hidden)};
    g_object_set_data_full(G_OBJECT(source), "bhl-overlay", overlay, overlay_free);
    g_signal_connect(source, "read", G_CALLBACK(overlay_read), overlay);
    g_signal_connect(source, "seek", G_CALLBACK(overlay_seek), overlay);
    return source;
}
