#include "vips-op/write/render.h"

#include "vips-op/common/colorimetry.h"
#include "vips-op/common/failure.h"
#include "vips-op/read/mask.h"
#include "vips-op/read/spool.h"
#include "vips-op/write/inks.h"
#include "vips-op/write/mix.h"
#include "vips-op/write/previews.h"

typedef struct {
    VipsImage *in; /* with the filter's margin */
    VipsImage *mask;
    BhlEncoding *from, *to;
    BhlFilter filter;
    int page_height;
    BhlInks *inks; /* stands for the filter and the translations around it, or is NULL */
} Render;

static void render_free(gpointer data)
{
    Render *render = data;

    g_clear_object(&render->in);
    g_clear_object(&render->mask);
    bhl_encoding_unref(render->from);
    bhl_encoding_unref(render->to);
    render->filter.free_state(render->filter.state);
    g_clear_pointer(&render->inks, bhl_inks_free);
    g_free(render);
}

/* What each of libvips's threads works with. */
typedef struct {
    VipsRegion *in, *mask;
    GByteArray *before, *after, *row, *weights;
} Worker;

static void *start_worker([[maybe_unused]] VipsImage *out, void *data, void *)
{
    const Render *render = data;
    Worker *worker = g_new(Worker, 1);

    *worker =
        (Worker){vips_region_new(render->in), render->mask ? vips_region_new(render->mask) : NULL,
                 g_byte_array_new(),          g_byte_array_new(),
                 g_byte_array_new(),          g_byte_array_new()};
    return worker;
}

static int stop_worker(void *sequence, [[maybe_unused]] void *data, void *)
{
    Worker *worker = sequence;

    g_clear_object(&worker->in);
    g_clear_object(&worker->mask);
    g_byte_array_unref(worker->before);
    g_byte_array_unref(worker->after);
    g_byte_array_unref(worker->row);
    g_byte_array_unref(worker->weights);
    g_free(worker);
    return 0;
}

/* Room for the triples in buffer, or without one, the region itself. */
static BhlTile tile_for(const BhlEncoding *encoding, VipsRegion *region, const VipsRect *area,
                        GByteArray *buffer)
{
    BhlTile tile = {VIPS_REGION_ADDR(region, area->left, area->top),
                    VIPS_REGION_LSKIP(region),
                    area->left,
                    area->top,
                    area->width,
                    area->height};

    if (buffer) {
        tile.stride = (gsize)3 * bhl_depth_bytes(encoding->depth) * area->width;
        tile.data = g_byte_array_set_size(buffer, tile.stride * area->height)->data;
    }
    return tile;
}

/* The source's row as a result in another encoding stores it. */
static const VipsPel *unchanged_row(const Render *render, Worker *worker, const VipsPel *pixels,
                                    const void *triples, int n)
{
    const gsize from = bhl_encoding_pixel_bytes(render->from);
    const gsize to = bhl_encoding_pixel_bytes(render->to);
    const gsize extras =
        to - render->to->colour_bands * vips_format_sizeof_unsafe(render->to->format);

    VipsPel *row = g_byte_array_set_size(worker->row, n * to)->data;
    for (int i = 1; extras && i <= n; i++)
        memcpy(row + i * to - extras, pixels + i * from - extras, extras);
    bhl_encoding_write(render->to, triples, row, n);
    return row;
}

/* The triples of area and its margin, in which the edge rows of its page are repeated. */
static BhlTile read_strip(const Render *render, Worker *worker, const VipsRect *area)
{
    const int margin = render->filter.margin;
    const VipsRect wide = {area->left, area->top, area->width + 2 * margin,
                           area->height + 2 * margin};
    const int first = area->top / render->page_height * render->page_height + margin;
    const int last = first + render->page_height - 1;
    const gboolean in_place = bhl_encoding_is_direct(render->from) && wide.top >= first &&
                              VIPS_RECT_BOTTOM(&wide) <= last + 1;
    BhlTile tile = tile_for(render->from, worker->in, &wide, in_place ? NULL : worker->before);

    for (int y = 0; !in_place && y < wide.height; y++)
        bhl_encoding_read(render->from,
                          VIPS_REGION_ADDR(worker->in, wide.left, CLAMP(wide.top + y, first, last)),
                          tile.data + y * tile.stride, wide.width);
    tile.left -= margin;
    tile.top -= margin;
    return tile;
}

static void render_strip(const Render *render, Worker *worker, VipsRegion *out,
                         const VipsRect *area)
{
    const int margin = render->filter.margin, n = area->width;
    const gboolean has_extras = render->to->bands > render->to->colour_bands;
    const gboolean direct = bhl_encoding_is_direct(render->to);
    BhlTile before = {}, after = {};

    if (!render->inks) {
        before = read_strip(render, worker, area);
        after = tile_for(render->to, out, area, direct ? NULL : worker->after);
        render->filter.run(render->filter.state, &before, &after);
    }
    for (int y = 0; y < area->height; y++) {
        VipsPel *row = VIPS_REGION_ADDR(out, area->left, area->top + y);
        const VipsPel *source =
            VIPS_REGION_ADDR(worker->in, area->left + margin, area->top + y + margin);
        if (!render->inks && (has_extras || worker->mask) && render->from != render->to)
            source = unchanged_row(render, worker, source,
                                   before.data + (y + margin) * before.stride +
                                       margin * 3 * bhl_depth_bytes(render->from->depth),
                                   n);
        if (has_extras)
            memcpy(row, source, n * bhl_encoding_pixel_bytes(render->to));
        if (render->inks)
            bhl_inks_map_row(render->inks, worker->in, area->left, area->top + y, row, n);
        else if (!direct)
            bhl_encoding_write(render->to, after.data + y * after.stride, row, n);
        if (worker->mask)
            bhl_mix_row(render->to, worker->weights,
                        VIPS_REGION_ADDR(worker->mask, area->left, area->top + y), source, row, n);
    }
}

static int generate(VipsRegion *out, void *sequence, void *data, void *,
                    [[maybe_unused]] gboolean *stop)
{
    const Render *render = data;
    Worker *worker = sequence;
    const VipsRect *area = &out->valid;
    const int margin = render->filter.margin, reach = render->inks ? BHL_INKS_REACH : 0;
    /* libvips clips it to the picture. */
    const VipsRect wide = {area->left - reach, area->top - reach,
                           area->width + 2 * (margin + reach), area->height + 2 * (margin + reach)};
    /* A caller may ask for any rectangle; strips keep the buffers small. */
    const int strip_height = margin ? 32 : CLAMP(16384 / area->width, 1, 32);

    if (vips_region_prepare(worker->in, &wide) ||
        (worker->mask && vips_region_prepare(worker->mask, area)))
        return -1;
    for (int y = area->top, rows = 0; y < VIPS_RECT_BOTTOM(area); y += rows) {
        const int left_in_page = render->page_height - y % render->page_height;
        rows = MIN(strip_height, MIN(left_in_page, VIPS_RECT_BOTTOM(area) - y));
        render_strip(render, worker, out, &(VipsRect){area->left, y, area->width, rows});
    }
    return 0;
}

static void describe_result(const Render *render, VipsImage *source, VipsImage *out)
{
    const BhlEncoding *to = render->to;

    out->Xsize = source->Xsize;
    out->Ysize = source->Ysize;
    out->Xoffset = source->Xoffset;
    out->Yoffset = source->Yoffset;
    out->Bands = to->bands;
    /* Savers go by the tag, and would clip 16 bits tagged as 8, or drop colour tagged as grey. */
    const gboolean deep = to->format == VIPS_FORMAT_USHORT || to->white == 65535;
    if (to->colour_bands == 3 && to->kind != BHL_KIND_LABS)
        out->Type = deep             ? VIPS_INTERPRETATION_RGB16
                    : to->white == 1 ? VIPS_INTERPRETATION_scRGB
                                     : VIPS_INTERPRETATION_sRGB;
    else if (to->kind == BHL_KIND_GREY && deep)
        out->Type = VIPS_INTERPRETATION_GREY16;
    if (to != render->from || (to->profile && !vips_image_get_typeof(out, VIPS_META_ICC_NAME)))
        bhl_declare_profile(out, to->profile);
    if (to->working_space)
        vips_image_set_string(out, BHL_META_WORKING_SPACE, to->working_space);
    bhl_metadata_drop_previews(out);
}

gboolean bhl_render_output(BhlOperation *operation, const char *name, VipsImage *image,
                           GError **error)
{
    g_object_set(operation, name, vips_image_new(), NULL);
    return !vips_image_write(image, operation->out) || bhl_vips_failed(error);
}

gboolean bhl_render(BhlOperation *operation, const BhlPicture *picture, BhlEncoding *result,
                    const BhlFilter *filter, VipsImage *mask, GError **error)
{
    VipsImage *source = picture->image;
    const int margin = filter->margin;
    g_autoptr(VipsImage) out = vips_image_new();
    Render *render = g_new(Render, 1);

    *render = (Render){margin ? NULL : g_object_ref(source),
                       NULL,
                       bhl_encoding_ref(picture->encoding),
                       bhl_encoding_ref(result),
                       *filter,
                       vips_image_get_page_height(source)};
    g_object_set_data_full(G_OBJECT(out), "bhl-render", render, render_free);
    if (filter->by_colour && result == picture->encoding && result->colour_bands == 4)
        render->inks = bhl_inks_new(result, filter);
    if (mask && !(render->mask = bhl_mask_stretch(mask, source, error)))
        return FALSE;
    /* Only the source is in the pipeline, so only its metadata reaches the result. */
    if ((margin && vips_embed(source, &render->in, margin, margin, source->Xsize + 2 * margin,
                              source->Ysize + 2 * margin, "extend", VIPS_EXTEND_COPY, NULL)) ||
        vips_image_pipelinev(out, VIPS_DEMAND_STYLE_FATSTRIP, render->in, NULL))
        return bhl_vips_failed(error);
    describe_result(render, source, out);
    if (vips_image_generate(out, start_worker, generate, stop_worker, render, NULL))
        return bhl_vips_failed(error);

    g_autoptr(VipsImage) restored = bhl_picture_restore(picture, out, error);
    return restored && bhl_render_output(operation, "out", restored, error);
}

gboolean bhl_render_unchanged(BhlOperation *operation, GError **error)
{
    g_autoptr(VipsImage) kept = NULL;

    if (!operation->stream && !bhl_spool(operation->source, NULL, NULL, &kept, error))
        return FALSE;
    return bhl_render_output(operation, "out", kept ? kept : operation->source, error);
}
