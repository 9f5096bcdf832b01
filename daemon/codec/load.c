#include "daemon/codec/load.h"

#include "daemon/codec/formats.h"
#include "daemon/codec/sniff.h"
#include "daemon/codec/tiff_tags.h"

#include <math.h>

#define LOSSLESS "bhl-lossless"

static gboolean fail_to_decode(const char *path, GError **error)
{
    g_autoptr(GError) cause = NULL;

    fail_vips(&cause);
    if (cause->code == FAULT_NO_ROOM)
        return fail_with(error, cause);
    return fail(error, FAULT_INCOMPLETE,
                "%s is damaged or only partly there (%s); if the copy has stopped, copy it again",
                path, cause->message);
}

static const Format *recognise(Fd fd, const char *name, const char *path, GError **error)
{
    enum {
        LONGEST_SIGNATURE = 32
    };
    Stamp stamp;

    for (const Format *format = formats; format->name; format++) {
        if (!vips_type_find("VipsOperation", format->loader) ||
            !vips_foreign_is_a(format->loader, name))
            continue;
        if (!g_str_equal(format->name, "tiff") || !sniff_is_preview(fd))
            return format;
        fail(error, FAULT_INPUT, "%s is a RAW file or starts with a preview; export a TIFF", path);
        return NULL;
    }
    stamp_at(fd, "", &stamp);
    /* libvips knows a TIFF by its directory, which is often at the end. */
    char start[2] = {0};
    const gboolean tiff_like =
        pread(fd, start, 2, 0) == 2 && start[0] == start[1] && (start[0] == 'I' || start[0] == 'M');
    if (stamp.size < LONGEST_SIGNATURE || tiff_like)
        fail(error, FAULT_INCOMPLETE,
             "%s is only partly there; if the copy has stopped, copy it again", path);
    else
        fail(error, FAULT_INPUT, "%s is not a picture that bhl can read; export a TIFF or a JPEG",
             path);
    return NULL;
}

/* page_option is NULL, "page" or "n". */
static VipsImage *call_loader(const char *loader, const char *name, const char *page_option,
                              int value)
{
    /* libjpeg only warns of damage that leaves rows grey; other decoders warn of harmless tags. */
    const VipsFailOn fail_on =
        g_str_equal(loader, "jpegload") ? VIPS_FAIL_ON_WARNING : VIPS_FAIL_ON_ERROR;
    VipsImage *image = NULL;

    vips_error_clear();
    return vips_call(loader, name, &image, "access", VIPS_ACCESS_SEQUENTIAL, "fail-on", fail_on,
                     page_option, value, NULL)
               ? NULL
               : image;
}

static gboolean is_reduction(const VipsImage *small, const VipsImage *large)
{
    return small && small->Xsize < large->Xsize &&
           fabs((double)small->Xsize * large->Ysize / large->Xsize - small->Ysize) <= 2;
}

/* Further pages that are the first one made smaller are a thumbnail or a pyramid. */
static VipsImage *with_all_pages(VipsImage *first, const char *loader, const char *name,
                                 const char *path, GError **error)
{
    g_autoptr(VipsImage) second = call_loader(loader, name, "page", 1);

    if (is_reduction(second, first))
        return g_object_ref(first);
    VipsImage *all = second ? call_loader(loader, name, "n", -1) : NULL;
    if (!second)
        fail_to_decode(path, error);
    else if (!all)
        fail(error, FAULT_INPUT, "the pages of %s differ in size or kind; save each as a file",
             path);
    return all;
}

VipsImage *load_picture(const char *path, gboolean whole, GError **error)
{
    g_auto(Fd) fd = format_check_path(path, error) ? file_open(path, O_RDONLY, error) : -1;

    if (fd < 0)
        return NULL;
    g_autofree char *name = pipeline_name_for(fd);
    const gboolean cube = format_is_cube(path);
    const Format *format = cube ? NULL : recognise(fd, name, path, error);
    if (!cube && !format)
        return NULL;
    g_autoptr(VipsImage) first = call_loader(cube ? "cubeload" : format->loader, name, NULL, 0);
    if (!first) {
        fail_to_decode(path, error);
        return NULL;
    }
    const gboolean paged =
        whole && format && format->holds & HOLDS_PAGES && vips_image_get_n_pages(first) > 1;
    VipsImage *image =
        paged ? with_all_pages(first, format->loader, name, path, error) : g_object_ref(first);
    if (!image)
        return NULL;
    if (format && format->quality && sniff_is_lossless(fd))
        vips_image_set_string(image, LOSSLESS, format->loader);
    if (whole && format)
        tiff_tags_read(image, g_str_equal(format->name, "tiff") ? fd : -1);
    pipeline_keep_open(image, g_steal_fd(&fd));
    return image;
}

gboolean load_was_lossless(VipsImage *image, const char *loader)
{
    const char *used = NULL;

    return vips_image_get_typeof(image, LOSSLESS) &&
           !vips_image_get_string(image, LOSSLESS, &used) && g_str_equal(used, loader);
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
