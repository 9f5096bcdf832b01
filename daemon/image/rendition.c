#include "daemon/image/rendition.h"

#include "daemon/base/options.h"
#include "daemon/codec/metadata.h"
#include "daemon/image/output_space.h"
#include "vips-op/common/png_profile.h"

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

static gboolean resize(VipsImage **page, double scale, GError **error)
{
    const VipsBandFormat format = (*page)->BandFmt;
    const double across = MAX(scale, 1.0 / (*page)->Xsize), down = MAX(scale, 1.0 / (*page)->Ysize);
    /* Otherwise the colour of transparent pixels would bleed into the edges. */
    const gboolean alpha = vips_image_hasalpha(*page);

    return (!alpha || pipeline_step(page, error, "premultiply", NULL)) &&
           pipeline_step(page, error, "resize", "scale", across, "vscale", down, NULL) &&
           (!alpha || (pipeline_step(page, error, "unpremultiply", NULL) &&
                       pipeline_scale(page, 1, format, error)));
}

static gboolean shape_pages(VipsImage **image, double scale, gboolean turn, GError **error)
{
    const int height = vips_image_get_page_height(*image);
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_object_unref);

    for (int top = 0; top < (*image)->Ysize; top += height) {
        g_autoptr(VipsImage) page = g_object_ref(*image);
        if (!pipeline_step(&page, error, "extract_area", "left", 0, "top", top, "width",
                           page->Xsize, "height", height, NULL) ||
            (scale < 1 && !resize(&page, scale, error)) ||
            (turn && !pipeline_step(&page, error, "autorot", NULL)))
            return FALSE;
        g_ptr_array_add(pages, g_steal_pointer(&page));
    }
    g_autoptr(VipsImage) joined =
        pages->len > 1 ? pipeline_join_pages(pages, error) : g_object_ref(pages->pdata[0]);
    return joined && g_set_object(image, joined);
}

static gboolean check_fits(VipsImage *image, const Format *format, int depth, GError **error)
{
    const int pages = image->Ysize / vips_image_get_page_height(image);

    if (pages > 1 && !(format->holds & HOLDS_PAGES))
        return fail(error, FAULT_INPUT, "%s files cannot hold its %d pages; use format = tiff",
                    format->name, pages);
    return depth != 16 || format->holds & HOLDS_16_BITS ||
           fail(error, FAULT_INPUT, "%s files cannot hold 16 bits; add format = tiff",
                format->name);
}

VipsImage *rendition_shape(VipsImage *result, const Format *format, GVariant *options,
                           GError **error)
{
    const int asked = option_int(options, "depth");
    g_autoptr(VipsImage) image = NULL;

    if (!check_fits(result, format, asked, error))
        return NULL;
    if (vips_image_decode(result, &image)) {
        fail_vips(error);
        return NULL;
    }
    if ((!rendition_streams(image, format, options) &&
         !shape_pages(&image, scale_for(image, options), must_turn(image, format, options),
                      error)) ||
        !colour_fit(&image, format, options, error) || !pipeline_step(&image, error, "copy", NULL))
        return NULL;

    if (asked)
        vips_image_remove(image, "bits-per-sample");
    if (option_is(options, "metadata", "none"))
        metadata_remove_all(image);
    else if (option_is(options, "metadata", "no-location"))
        metadata_remove_location(image);
    if (g_str_equal(format->name, "png"))
        bhl_fit_profile_to_png(image);
    metadata_fit_iptc(image, g_str_equal(format->name, "jpeg"));
    return g_steal_pointer(&image);
}
