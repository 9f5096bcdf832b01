#include "daemon/codec/save.h"

#include "daemon/codec/load.h"
#include "daemon/codec/tiff_tags.h"

#include <errno.h>

/* A target of our own, because libvips's can lose the error of a last write. */
typedef struct {
    Fd fd;
    int cause;
} Sink;

static gint64 sink_write(G_GNUC_UNUSED VipsTarget *target, const void *data, gint64 size,
                         Sink *sink)
{
    if (file_write(sink->fd, data, size))
        return size;
    sink->cause = errno;
    return -1;
}

static gint64 sink_read(G_GNUC_UNUSED VipsTarget *target, void *data, gint64 size, Sink *sink)
{
    return read(sink->fd, data, size);
}

static gint64 sink_seek(G_GNUC_UNUSED VipsTarget *target, gint64 offset, int whence, Sink *sink)
{
    return lseek(sink->fd, offset, whence);
}

static gboolean takes(VipsOperation *saver, const char *name)
{
    return g_object_class_find_property(G_OBJECT_GET_CLASS(saver), name) != NULL;
}

static void choose_options(VipsOperation *saver, VipsImage *image, const Format *format,
                           int quality)
{
    const gboolean tiff = g_str_equal(format->name, "tiff");
    /* The HEIF encoders cannot do that at more than 8 bits. */
    const gboolean stays_lossless =
        load_was_lossless(image, format->loader) && image->BandFmt == VIPS_FORMAT_UCHAR;

    if (tiff)
        g_object_set(saver, "bigtiff", VIPS_IMAGE_SIZEOF_IMAGE(image) > 4000000000, NULL);
    else if (!quality && takes(saver, "lossless") && (!format->quality || stays_lossless))
        g_object_set(saver, "lossless", TRUE, NULL);
    else if (format->quality || takes(saver, "lossless"))
        g_object_set(saver, "Q", quality ? quality : format->quality, NULL);
    /* libheif 1.15 aborts on 10-bit AVIF. */
    if (g_str_has_prefix(format->saver, "heif"))
        g_object_set(saver, "bitdepth",
                     image->BandFmt == VIPS_FORMAT_UCHAR ? 8
                     : g_str_equal(format->name, "avif") ? 12
                                                         : 10,
                     NULL);
}

/* libvips only warns when libpng refuses a profile, and the colours would be wrong without it. */
static gboolean check_png_profile(VipsImage *image, Fd fd, GError **error)
{
    g_autofree char *name = pipeline_name_for(fd);
    g_autoptr(VipsImage) saved = NULL;

    return !vips_image_get_typeof(image, VIPS_META_ICC_NAME) ||
           (!vips_pngload(name, &saved, NULL) &&
            vips_image_get_typeof(saved, VIPS_META_ICC_NAME)) ||
           fail(error, FAULT_INPUT,
                "a PNG cannot hold its profile; add profile = srgb or format = tiff");
}

gboolean save_picture(VipsImage *image, const Format *format, int quality, Fd fd, const char *path,
                      GError **error)
{
    Sink sink = {fd};

    if (!format_can_be_written(format))
        return fail(error, FAULT_INPUT, "%s files cannot be written here; choose another format",
                    format->name);
    g_autoptr(VipsTarget) target = VIPS_TARGET(vips_target_custom_new());
    g_autoptr(VipsOperation) saver = vips_operation_new(format->saver);
    g_signal_connect(target, "write", G_CALLBACK(sink_write), &sink);
    g_signal_connect(target, "read", G_CALLBACK(sink_read), &sink);
    g_signal_connect(target, "seek", G_CALLBACK(sink_seek), &sink);
    g_object_set(saver, "in", image, "target", target, NULL);
    choose_options(saver, image, format, quality);

    vips_error_clear();
    const gboolean failed =
        (format->saver_options &&
         vips_object_set_from_string(VIPS_OBJECT(saver), format->saver_options)) ||
        vips_object_build(VIPS_OBJECT(saver));
    if (sink.cause) {
        errno = sink.cause;
        return fail_errno(error, "write", path);
    }
    if (failed)
        return fail_vips(error);
    if (g_str_equal(format->name, "png"))
        return check_png_profile(image, fd, error);
    return !g_str_equal(format->name, "tiff") || tiff_tags_write(image, fd) ||
           fail_errno(error, "write", path);
}
