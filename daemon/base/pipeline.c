#include "daemon/base/pipeline.h"

#include "vips-op/bhl.h"
#include "vips-op/common/raw_rows.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

void pipeline_start(void)
{
    if (VIPS_INIT("bhl"))
        vips_error_exit(NULL);
    vips_cache_set_max(0);
    vips_bhl_init();
}

/* Without the domain that starts it, and the names that we gave to open files. */
static char *plain_line(const char *line)
{
    g_autoptr(GRegex) noise =
        g_regex_new("^\\w+: |\"?/proc/self/fd/\\d+\"?:? ?", G_REGEX_RAW, 0, NULL);

    return g_regex_replace_literal(noise, line, -1, 0, "", 0, NULL);
}

/* The first line is the cause, and those after it are mostly its echoes. But where a library spoke
 * first, a later line from one of our operations says what to do. */
gboolean fail_vips(GError **error)
{
    g_autofree char *buffer = g_strchomp(vips_error_buffer_copy());
    g_auto(GStrv) lines = g_strsplit(*buffer ? buffer : "libvips gave no reason", "\n", 0);
    g_autofree char *cause = plain_line(lines[0]);
    /* libvips passes on the system's errors only as text. */
    const Fault fault = strstr(buffer, g_strerror(ENOSPC)) || strstr(buffer, g_strerror(EDQUOT))
                            ? FAULT_NO_ROOM
                            : FAULT_INPUT;

    for (char **line = lines; *line; line++)
        if (g_str_has_prefix(*line, "bhl_") || g_str_has_prefix(*line, "edm_")) {
            g_autofree char *advice = plain_line(*line);
            if (line == lines)
                break;
            return fail(error, fault, "%s (%s)", advice, cause);
        }
    return fail(error, fault, "%s", cause);
}

VipsImage *pipeline_build(VipsOperation *operation, const char *output, GError **error)
{
    VipsImage *image = NULL;

    vips_error_clear();
    if (vips_object_build(VIPS_OBJECT(operation)))
        fail_vips(error);
    else
        g_object_get(operation, output, &image, NULL);
    vips_object_unref_outputs(VIPS_OBJECT(operation));
    return image;
}

gboolean pipeline_step(VipsImage **image, GError **error, const char *nickname, const char *first,
                       ...)
{
    g_autoptr(VipsOperation) operation = vips_operation_new(nickname);
    va_list arguments;

    if (!operation)
        return fail_vips(error);
    const gboolean takes_in =
        g_object_class_find_property(G_OBJECT_GET_CLASS(operation), "in") != NULL;
    g_object_set(operation, takes_in ? "in" : "input", *image, NULL);
    va_start(arguments, first);
    if (first)
        g_object_set_valist(G_OBJECT(operation), first, arguments);
    va_end(arguments);

    g_autoptr(VipsImage) result = pipeline_build(operation, "out", error);
    return result && g_set_object(image, result);
}

gboolean pipeline_scale(VipsImage **image, double factor, VipsBandFormat format, GError **error)
{
    g_autoptr(VipsImage) scaled = NULL;

    if (vips_linear1(*image, &scaled, factor, vips_band_format_isint(format) ? 0.5 : 0, NULL))
        return fail_vips(error);
    g_set_object(image, scaled);
    return pipeline_step(image, error, "cast", "format", format, NULL);
}

VipsImage *pipeline_join_pages(const GPtrArray *pages, GError **error)
{
    g_autoptr(VipsImage) joined = NULL;

    if (vips_arrayjoin((VipsImage **)pages->pdata, &joined, (int)pages->len, "across", 1, NULL)) {
        fail_vips(error);
        return NULL;
    }
    vips_image_set_int(joined, VIPS_META_PAGE_HEIGHT, ((VipsImage *)pages->pdata[0])->Ysize);
    return g_steal_pointer(&joined);
}

static int discard([[maybe_unused]] VipsRegion *region, [[maybe_unused]] VipsRect *area, void *)
{
    return 0;
}

gboolean pipeline_read_through(VipsImage *image)
{
    return !vips_sink_disc(image, discard, NULL);
}

static void *held;

gboolean pipeline_can_hold(VipsImage *image)
{
    const gsize most = vips_get_disc_threshold();

    if (bhl_is_rereadable(image) || VIPS_IMAGE_SIZEOF_IMAGE(image) > most ||
        image->BandFmt != VIPS_FORMAT_UCHAR || image->Type != VIPS_INTERPRETATION_sRGB)
        return FALSE;
    if (!held) {
        held = mmap(NULL, most, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        madvise(held, most, MADV_HUGEPAGE);
    }
    return held != MAP_FAILED;
}

gboolean pipeline_hold(VipsImage **image, GError **error)
{
    g_autoptr(VipsImage) decoded =
        vips_image_new_from_memory(held, vips_get_disc_threshold(), (*image)->Xsize,
                                   (*image)->Ysize, (*image)->Bands, VIPS_FORMAT_UCHAR);
    if (!decoded || vips_image_write(*image, decoded))
        return fail_vips(error);
    /* Or libvips would reduce it in short strips, as it must a file. */
    vips_image_remove(decoded, VIPS_META_SEQUENTIAL);
    return g_set_object(image, decoded);
}

char *pipeline_name_for(int fd)
{
    return g_strdup_printf("/proc/self/fd/%d", fd);
}

static void close_with_image([[maybe_unused]] VipsImage *image, gpointer fd)
{
    close(GPOINTER_TO_INT(fd));
}

void pipeline_keep_open(VipsImage *image, int fd)
{
    g_signal_connect(image, "postclose", G_CALLBACK(close_with_image), GINT_TO_POINTER(fd));
}
