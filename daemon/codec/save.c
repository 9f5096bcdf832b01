#include "daemon/codec/save.h"

#include "daemon/base/options.h"
#include "daemon/codec/load.h"

#include <errno.h>

/* Past these sizes of the pixels, a classic TIFF's 32-bit offsets might not reach. LZW can make
 * noise half as large again. */
constexpr gint64 MOST_PLAIN_TIFF_BYTES = 4000000000;
constexpr gint64 MOST_COMPRESSED_TIFF_BYTES = 2600000000;

/* A target of our own, because libvips's can lose the error of a last write. */
typedef struct {
    Fd fd;
    VipsImage *image;
    const Metadata *metadata;
    GByteArray *head; /* held back until the metadata has been spliced in */
    int cause;
} Sink;

static void write_out(Sink *sink, const void *data, gsize size)
{
    if (sink->cause || file_write(sink->fd, data, size))
        return;
    sink->cause = errno;
    vips_image_set_kill(sink->image, TRUE);
}

static void splice_metadata(Sink *sink)
{
    g_autoptr(GByteArray) spliced =
        sink->metadata->carrier->splice(sink->head, &sink->metadata->blocks);

    if (!spliced)
        return;
    write_out(sink, spliced->data, spliced->len);
    g_clear_pointer(&sink->head, g_byte_array_unref);
}

/* OpenJPEG would try a failed write again for ever. So every write seems to succeed, and a failure
 * stops the flow of pixels instead. */
static gint64 sink_write([[maybe_unused]] VipsTarget *target, const void *data, gint64 size,
                         Sink *sink)
{
    if (sink->head) {
        g_byte_array_append(sink->head, data, size);
        splice_metadata(sink);
    } else {
        write_out(sink, data, size);
    }
    return size;
}

static gint64 sink_read([[maybe_unused]] VipsTarget *target, void *data, gint64 size, Sink *sink)
{
    return read(sink->fd, data, size);
}

static gint64 sink_seek([[maybe_unused]] VipsTarget *target, gint64 offset, int whence, Sink *sink)
{
    return sink->head ? -1 : lseek(sink->fd, offset, whence);
}

static gboolean takes(VipsOperation *saver, const char *name)
{
    return g_object_class_find_property(G_OBJECT_GET_CLASS(saver), name) != NULL;
}

static void choose_tiff_options(VipsOperation *saver, VipsImage *image, GVariant *options)
{
    const VipsForeignTiffCompression compression =
        option_is(options, "compression", "lzw")   ? VIPS_FOREIGN_TIFF_COMPRESSION_LZW
        : option_is(options, "compression", "zip") ? VIPS_FOREIGN_TIFF_COMPRESSION_DEFLATE
                                                   : VIPS_FOREIGN_TIFF_COMPRESSION_NONE;
    const guint64 most = compression == VIPS_FOREIGN_TIFF_COMPRESSION_NONE
                             ? MOST_PLAIN_TIFF_BYTES
                             : MOST_COMPRESSED_TIFF_BYTES;

    g_object_set(saver, "bigtiff", VIPS_IMAGE_SIZEOF_IMAGE(image) > most, "compression",
                 compression, "predictor",
                 vips_band_format_isfloat(image->BandFmt) ? VIPS_FOREIGN_TIFF_PREDICTOR_FLOAT
                                                          : VIPS_FOREIGN_TIFF_PREDICTOR_HORIZONTAL,
                 NULL);
}

static void choose_options(VipsOperation *saver, VipsImage *image, const Format *format,
                           int quality, GVariant *options)
{
    /* The HEIF encoders cannot do that at more than 8 bits. */
    const gboolean stays_lossless =
        load_was_lossless(image, format->loader) && image->BandFmt == VIPS_FORMAT_UCHAR;

    if (takes(saver, "bigtiff"))
        choose_tiff_options(saver, image, options);
    else if (!quality && takes(saver, "lossless") && (!format->quality || stays_lossless))
        g_object_set(saver, "lossless", TRUE, NULL);
    else if (format->quality || takes(saver, "lossless"))
        g_object_set(saver, "Q", quality ? quality : format->quality, NULL);
    if (format->deep_bits)
        g_object_set(saver, "bitdepth", image->BandFmt == VIPS_FORMAT_UCHAR ? 8 : format->deep_bits,
                     NULL);
}

static gboolean encode(Sink *sink, const Format *format, int quality, GVariant *options,
                       const char *path, GError **error)
{
    if (!format_can_be_written(format))
        return fail(error, FAULT_INPUT, "%s files cannot be written here; choose another format",
                    format->name);
    g_autoptr(VipsTarget) target = VIPS_TARGET(vips_target_custom_new());
    g_autoptr(VipsOperation) saver = vips_operation_new(format->saver);
    g_signal_connect(target, "write", G_CALLBACK(sink_write), sink);
    g_signal_connect(target, "read", G_CALLBACK(sink_read), sink);
    g_signal_connect(target, "seek", G_CALLBACK(sink_seek), sink);
    g_object_set(saver, "in", sink->image, "target", target, NULL);
    choose_options(saver, sink->image, format, quality, options);

    vips_error_clear();
    const gboolean failed =
        (format->saver_options &&
         vips_object_set_from_string(VIPS_OBJECT(saver), format->saver_options)) ||
        vips_object_build(VIPS_OBJECT(saver));
    if (sink->cause) {
        errno = sink->cause;
        return fail_errno(error, "write", path);
    }
    if (failed)
        return fail_vips(error);
    if (sink->head)
        return fail(error, FAULT_INPUT, "libvips wrote a %s file without pixels", format->name);
    return format_finish(format, sink->image, sink->fd, path, error);
}

gboolean save_picture(VipsImage *image, const Format *format, int quality, Fd fd, const char *path,
                      GError **error)
{
    g_autoptr(GVariant) options = options_with(NULL, "format", NULL);

    return encode(&(Sink){fd, image}, format, quality, options, path, error);
}

gboolean save_output(VipsImage *image, const Format *format, GVariant *options,
                     const Metadata *source, Fd fd, const char *path, GError **error)
{
    g_auto(Metadata) metadata = {};

    metadata_for_output(&metadata, source, image, format->name, options);
    const Carrier *carrier = metadata.carrier;
    Sink sink = {fd, image, &metadata, carrier && carrier->splice ? g_byte_array_new() : NULL};
    const gboolean encoded =
        encode(&sink, format, option_int(options, "quality"), options, path, error);

    g_clear_pointer(&sink.head, g_byte_array_unref);
    return encoded && (!carrier || !carrier->amend || carrier->amend(fd, &metadata.blocks) ||
                       fail_errno(error, "write", path));
}
