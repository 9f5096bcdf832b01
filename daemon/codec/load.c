#include "daemon/codec/load.h"

#include "daemon/codec/formats.h"
#include "daemon/codec/redacted_source.h"
#include "vips-op/common/colorimetry.h"
#include "vips-op/common/meaning.h"
#include "vips-op/common/raw_rows.h"

#define LOSSLESS "bhl-lossless"
#define SHOWN_PAGE "bhl-shown-page"

static gboolean fail_to_decode(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;

    fail_vips(&cause);
    /* libvips and libjpeg say only in words that a sound header names a kind that they lack. */
    if (strstr(cause->message, "unsupported tiff image type") ||
        strstr(cause->message, "not a whole number of bytes") ||
        strstr(cause->message, "Unsupported JPEG"))
        return fail(error, FAULT_INPUT,
                    "%s is of a kind that bhl cannot read (%s); export a TIFF of 8 or 16 bits",
                    path, cause->message);
    return fault_passes(cause) ? fail_with(error, cause)
                               : fail_incomplete(error, path, cause->message);
}

static const Format *recognise(Reader *file, GError **error)
{
    enum {
        LONGEST_SIGNATURE = 32
    };
    const Format *format = format_of_content(file);

    if (!format && file->size < LONGEST_SIGNATURE)
        fail(error, FAULT_INCOMPLETE,
             "%s is only partly there; if the copy has stopped, copy it again", file->path);
    else if (!format)
        fail(error, FAULT_INPUT, "%s is not a picture that bhl can read; export a TIFF or a JPEG",
             file->path);
    return format;
}

/* count pages from page on; -1 is all of them, and 0 is whatever the loader takes by itself. */
static VipsImage *call_loader(const char *loader, const Reader *file, const FileFacts *facts,
                              int page, int count)
{
    g_autofree char *name = pipeline_name_for(file->fd);
    g_autoptr(VipsSource) source =
        facts->hidden->len ? redacted_source_new(file, facts->hidden) : NULL;
    g_autofree char *operation = g_strconcat(loader, source ? "_source" : "", NULL);
    VipsImage *image = NULL;

    vips_error_clear();
    return vips_call(operation, source ? (void *)source : name, &image, "access",
                     VIPS_ACCESS_SEQUENTIAL, "fail-on",
                     facts->warning_is_damage ? VIPS_FAIL_ON_WARNING : VIPS_FAIL_ON_ERROR,
                     count ? "page" : NULL, page, "n", count, NULL)
               ? NULL
               : image;
}

static gboolean same_shape(VipsImage *a, VipsImage *b)
{
    return a->Xsize == b->Xsize && a->Ysize == b->Ysize && a->Bands == b->Bands &&
           a->BandFmt == b->BandFmt && a->Type == b->Type;
}

/* For pages that have thumbnails between them. */
static VipsImage *join_pages(VipsImage *main_page, const char *loader, const Reader *file,
                             const FileFacts *facts)
{
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_object_unref);

    for (guint i = 0; i < facts->pages->len; i++) {
        g_autoptr(VipsImage) page =
            call_loader(loader, file, facts, g_array_index(facts->pages, int, i), 1);
        if (!page || !same_shape(page, main_page))
            return NULL;
        g_ptr_array_add(pages, g_steal_pointer(&page));
    }
    return pipeline_join_pages(pages, NULL);
}

static VipsImage *load_pages(const Format *format, const Reader *file, const FileFacts *facts,
                             gboolean whole, GError **error)
{
    const int *pages = (const int *)facts->pages->data, listed = (int)facts->pages->len;
    g_autoptr(VipsImage) main_page =
        call_loader(format->loader, file, facts, facts->main_page, listed > 0);

    if (!main_page) {
        fail_to_decode(file->path, error);
        return NULL;
    }
    if (!whole || !(format->holds & HOLDS_PAGES) ||
        (listed ? listed : vips_image_get_n_pages(main_page)) == 1)
        return g_steal_pointer(&main_page);
    VipsImage *all = facts->pages_differ ? NULL
                     : !listed           ? call_loader(format->loader, file, facts, 0, -1)
                     : pages[listed - 1] - pages[0] == listed - 1
                         ? call_loader(format->loader, file, facts, pages[0], listed)
                         : join_pages(main_page, format->loader, file, facts);
    if (!all)
        fail(error, FAULT_INPUT, "the pages of %s differ in size or kind; save each as a file",
             file->path);
    return all;
}

/* Puts in the header what libvips left out. */
static VipsImage *with_facts(VipsImage *loaded, const Format *format, const FileFacts *facts,
                             GError **error)
{
    VipsImage *image = bhl_declare_file(loaded);

    if (!image) {
        fail_vips(error);
        return NULL;
    }
    if (facts->ignore_embedded_profile)
        vips_image_remove(image, VIPS_META_ICC_NAME);
    if (facts->profile)
        vips_image_set_blob_copy(image, BHL_META_IMPLIED_PROFILE,
                                 g_bytes_get_data(facts->profile, NULL),
                                 g_bytes_get_size(facts->profile));
    if (facts->extra_samples->len)
        vips_image_set_array_int(image, BHL_META_EXTRA_SAMPLES, (int *)facts->extra_samples->data,
                                 (int)facts->extra_samples->len);
    for (guint i = 0; facts->main_page_is_shown && i < facts->pages->len; i++)
        if (g_array_index(facts->pages, int, i) == facts->main_page)
            vips_image_set_int(image, SHOWN_PAGE, (int)i);
    if (facts->lossless)
        vips_image_set_string(image, LOSSLESS, format->loader);
    return image;
}

/* libvips's loaders give the rows only in order, even where the file holds them as they are. */
static gboolean prefer_raw_rows(VipsImage **image, const Reader *file, const FileFacts *facts,
                                GError **error)
{
    if ((guint64)(facts->raw.end - facts->raw.start) != VIPS_IMAGE_SIZEOF_IMAGE(*image))
        return TRUE;
    g_autoptr(VipsImage) rows = bhl_raw_rows_new(*image, file->fd, facts->raw.start);
    if (!rows)
        return fail_vips(error);
    if (facts->raw_is_swapped && !pipeline_step(&rows, error, "byteswap", NULL))
        return FALSE;
    bhl_mark_rereadable(rows);
    return g_set_object(image, rows);
}

/* Of a look that failed to load. An ICC profile starts with its own length, and has "acsp" at byte
 * 36. A .cube file that is cut between two lines, or has zeros in it, is known only by the words.
 */
static gboolean is_whole_look(Reader *file)
{
    if (reader_has(file, 36, "acsp"))
        return reader_number(file, 0, 4, G_BIG_ENDIAN) <= (guint64)file->size;
    return file->size > 0 && reader_has(file, file->size - 1, "\n") &&
           !strstr(vips_error_buffer(), "the file ends") &&
           !strstr(vips_error_buffer(), "not plain text");
}

static VipsImage *load_file(Reader *file, gboolean whole, GError **error)
{
    g_auto(FileFacts) facts = file_facts_new();
    const char *look_loader = format_look_loader(file->path);

    if (look_loader) {
        VipsImage *look = call_loader(look_loader, file, &facts, 0, 0);
        if (!look && is_whole_look(file)) {
            fail_vips(error);
            g_prefix_error(error, "%s: ", file->path);
        } else if (!look) {
            fail_to_decode(file->path, error);
        }
        return look;
    }
    const Format *format = recognise(file, error);
    if (!format ||
        (format->container->read_facts && !format->container->read_facts(file, &facts, error)))
        return NULL;
    g_autoptr(VipsImage) loaded = load_pages(format, file, &facts, whole, error);
    if (!loaded || !bhl_check_limits(loaded, error))
        return NULL;
    g_autoptr(VipsImage) image = with_facts(loaded, format, &facts, error);
    return image && prefer_raw_rows(&image, file, &facts, error) ? g_steal_pointer(&image) : NULL;
}

VipsImage *load_picture(const char *path, gboolean whole, GError **error)
{
    g_auto(Fd) fd = format_check_path(path, error) ? file_open(path, O_RDONLY, error) : -1;
    g_autoptr(GError) cause = NULL;

    if (fd < 0)
        return NULL;
    Reader file = reader_new(fd, path);
    g_autoptr(VipsImage) image = load_file(&file, whole, &cause);
    if (reader_check(&file, &cause) && image) {
        pipeline_keep_open(image, g_steal_fd(&fd));
        return g_steal_pointer(&image);
    }
    if (cause->domain == FAULT)
        fail_with(error, cause);
    else
        fail(error, FAULT_INPUT, "%s: %s", path, cause->message);
    return NULL;
}

gboolean load_was_lossless(VipsImage *image, const char *loader)
{
    const char *used = NULL;

    return vips_image_get_typeof(image, LOSSLESS) &&
           !vips_image_get_string(image, LOSSLESS, &used) && g_str_equal(used, loader);
}

int load_shown_page(VipsImage *image)
{
    int page = -1;

    if (vips_image_get_typeof(image, SHOWN_PAGE))
        vips_image_get_int(image, SHOWN_PAGE, &page);
    return page;
}

gboolean load_blame(const char *path, GError **error)
{
    g_autoptr(VipsImage) image = load_picture(path, TRUE, NULL);

    if (!image || pipeline_read_through(image))
        return FALSE;
    g_clear_error(error);
    fail_to_decode(path, error);
    return TRUE;
}
