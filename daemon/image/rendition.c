#include "daemon/image/rendition.h"

#include "daemon/base/options.h"
#include "daemon/base/remarks.h"
#include "daemon/codec/load.h"
#include "daemon/image/output_space.h"
#include "daemon/metadata/metadata.h"
#include "vips-op/common/colorimetry.h"
#include "vips-op/common/extra_bands.h"

static gboolean must_turn(VipsImage *image, const Format *format, GVariant *options)
{
    return vips_image_get_orientation(image) > 1 &&
           (!(format->holds & HOLDS_ORIENTATION) || option_is(options, "metadata", "none"));
}

static double scale_for(VipsImage *image, GVariant *options)
{
    const double size = option_int(options, "size");

    return size ? MIN(size / MAX(image->Xsize, vips_image_get_page_height(image)), 1) : 1;
}

gboolean rendition_streams(VipsImage *image, const Format *format, GVariant *options)
{
    return !must_turn(image, format, options) && scale_for(image, options) == 1;
}

/* Neighbouring strips of a reduction overlap by 6 of its rows, and what lies under those is
 * recoloured for each. The step across may ask for single rows, so a cache makes the strips tall.
 */
static int reduce(VipsImage *in, VipsImage **out, double across, double down)
{
    enum {
        STRIP_ROWS = 32
    };
    g_autoptr(VipsImage) lower = NULL;
    g_autoptr(VipsImage) cached = NULL;

    return vips_resize(in, &lower, 1, "vscale", down, NULL) ||
           vips_linecache(lower, &cached, "tile-height", STRIP_ROWS, "access",
                          VIPS_ACCESS_SEQUENTIAL, "threaded", TRUE, NULL) ||
           vips_resize(cached, out, across, "vscale", 1.0, NULL);
}

/* Colours are weighted by alpha, or those of transparent pixels would bleed into the edges. */
static int resize_with_extras(VipsImage *page, VipsImage **out, double across, double down)
{
    const int colours = bhl_colour_bands(page), count = page->Bands - colours;
    const int alpha = bhl_is_premultiplied(page) ? 0 : bhl_alpha_band(page);
    g_autoptr(VipsImage) scope = vips_image_new();
    VipsImage **t = (VipsImage **)vips_object_local_array(VIPS_OBJECT(scope), 11);

    return vips_extract_band(page, &t[0], 0, "n", colours, NULL) ||
           bhl_extract_extras(page, &t[1], colours, count) ||
           (alpha && (vips_extract_band(t[1], &t[2], alpha - colours, NULL) ||
                      vips_multiply(t[0], t[2], &t[3], NULL))) ||
           vips_bandjoin2(alpha ? t[3] : t[0], t[1], &t[4], NULL) ||
           reduce(t[4], &t[5], across, down) ||
           vips_extract_band(t[5], &t[6], 0, "n", colours, NULL) ||
           vips_extract_band(t[5], &t[7], colours, "n", count, NULL) ||
           (alpha && (vips_extract_band(t[5], &t[8], alpha, NULL) ||
                      vips_divide(t[6], t[8], &t[9], NULL))) ||
           bhl_cast_rounded(alpha ? t[9] : t[6], &t[10], page->BandFmt) ||
           bhl_join_extras(t[10], t[7], out);
}

static gboolean resize(VipsImage **page, double scale, GError **error)
{
    const double across = MAX(scale, 1.0 / (*page)->Xsize), down = MAX(scale, 1.0 / (*page)->Ysize);
    g_autoptr(VipsImage) resized = NULL;

    return ((*page)->Bands > bhl_colour_bands(*page)
                ? resize_with_extras(*page, &resized, across, down)
                : reduce(*page, &resized, across, down))
               ? fail_vips(error)
               : g_set_object(page, resized);
}

/* A turn reads columns, and each of those would reduce the whole page again. So the reduced page is
 * held in memory or, if it is too large for that, the turn comes first. */
static gboolean shape_page(VipsImage **page, double scale, gboolean turn, GError **error)
{
    const gboolean reduce_first =
        scale < 1 &&
        scale * scale * (double)VIPS_IMAGE_SIZEOF_IMAGE(*page) <= (double)vips_get_disc_threshold();

    if (reduce_first && !resize(page, scale, error))
        return FALSE;
    if (reduce_first && turn) {
        g_autoptr(VipsImage) held = vips_image_copy_memory(*page);
        if (!held)
            return fail_vips(error);
        g_set_object(page, held);
    }
    return (!turn || pipeline_step(page, error, "autorot", NULL)) &&
           (reduce_first || scale == 1 || resize(page, scale, error));
}

static gboolean shape_pages(VipsImage **image, double scale, gboolean turn, GError **error)
{
    const int height = vips_image_get_page_height(*image);
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_object_unref);

    for (int top = 0; top < (*image)->Ysize; top += height) {
        g_autoptr(VipsImage) page = g_object_ref(*image);
        if (!pipeline_step(&page, error, "extract_area", "left", 0, "top", top, "width",
                           page->Xsize, "height", height, NULL) ||
            !shape_page(&page, scale, turn, error))
            return FALSE;
        g_ptr_array_add(pages, g_steal_pointer(&page));
    }
    g_autoptr(VipsImage) joined =
        pages->len > 1 ? pipeline_join_pages(pages, error) : g_object_ref(pages->pdata[0]);
    return joined && g_set_object(image, joined);
}

static gboolean fit_pages(VipsImage **image, const Format *format, GError **error)
{
    const int height = vips_image_get_page_height(*image), pages = (*image)->Ysize / height;
    const int shown = load_shown_page(*image);

    if (pages == 1 || format->holds & HOLDS_PAGES)
        return TRUE;
    if (shown < 0)
        return fail(error, FAULT_INPUT, "%s files cannot hold its %d pages; use format = tiff",
                    format->name, pages);
    remark("%s files hold one picture, so only the primary one of its %d is kept", format->name,
           pages);
    return pipeline_step(image, error, "extract_area", "left", 0, "top", shown * height, "width",
                         (*image)->Xsize, "height", height, NULL);
}

static void remark_on_space(VipsImage *result, GVariant *options)
{
    const char *space = NULL;

    if (!option_text(options, "profile") && !option_file(options, "profile") &&
        vips_image_get_typeof(result, BHL_META_WORKING_SPACE) &&
        !vips_image_get_string(result, BHL_META_WORKING_SPACE, &space))
        remark("the source's ICC profile is for input only, so the result is in %s", space);
}

VipsImage *rendition_shape(VipsImage *result, const Format *format, GVariant *options,
                           GError **error)
{
    const int asked = option_int(options, "depth");
    g_autoptr(VipsImage) image = NULL;

    if (asked == 16 && !(format->holds & HOLDS_16_BITS)) {
        fail(error, FAULT_INPUT, "%s files cannot hold 16 bits; add format = tiff", format->name);
        return NULL;
    }
    if (vips_image_decode(result, &image)) {
        fail_vips(error);
        return NULL;
    }
    if (!fit_pages(&image, format, error) ||
        (!rendition_streams(image, format, options) &&
         !shape_pages(&image, scale_for(image, options), must_turn(image, format, options),
                      error)) ||
        !output_space_fit(&image, format, options, error))
        return NULL;
    /* An 8-bit Lab TIFF would otherwise be saved as floats. */
    if (result->Coding == VIPS_CODING_LABQ && image->Type == VIPS_INTERPRETATION_LAB &&
        !pipeline_step(&image, error, "Lab2LabQ", NULL))
        return NULL;
    remark_on_space(result, options);

    if (asked)
        vips_image_remove(image, "bits-per-sample");
    if (option_is(options, "metadata", "none"))
        metadata_remove_all(image);
    if (format->container->prepare)
        format->container->prepare(image);
    return g_steal_pointer(&image);
}
