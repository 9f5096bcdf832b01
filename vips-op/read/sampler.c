#include "vips-op/read/sampler.h"

#include "vips-op/common/failure.h"
#include "vips-op/read/mask.h"

#include <math.h>

constexpr int SAMPLES = 65536;

struct BhlSampler {
    const BhlEncoding *encoding;
    int width, page_height;
    VipsImage *mask;
    VipsRect area; /* what the lattice covers */
    BhlSamples *samples;
    VipsPel *pixels;       /* one for each cell of the lattice */
    int next_row;          /* of the lattice */
    _Atomic gboolean seen; /* whether any pixel of the lattice had weight */
};

/* Each cell gives one pixel from a fixed but irregular place, so that no stripe or dither pattern
 * lines up with the lattice. */
static int place_in_cell(int start, int length, int cells, int cell, guint32 salt)
{
    const gint64 first = (gint64)cell * length / cells, end = (gint64)(cell + 1) * length / cells;
    guint32 hash = (cell + 0x632be5abu * salt) * 0x9e3779b1u;

    hash = (hash ^ hash >> 15) * 0x85ebca6bu;
    return start + (int)(first + ((end - first) * hash >> 32));
}

/* A small selection gets the whole lattice to itself. */
static gboolean cover_selection(BhlSampler *sampler, VipsImage *image, VipsImage *mask,
                                GError **error)
{
    const double across = (double)image->Xsize / mask->Xsize;
    const double down = (double)sampler->page_height / mask->Ysize;
    VipsRect box;

    if (!bhl_mask_bounds(mask, &box, error))
        return FALSE;
    VipsRect area = {(int)(box.left * across), (int)(box.top * down), 0, image->Ysize};
    area.width = (int)ceil(VIPS_RECT_RIGHT(&box) * across) - area.left;
    if (sampler->page_height == image->Ysize)
        area.height = (int)ceil(VIPS_RECT_BOTTOM(&box) * down) - area.top;
    vips_rect_intersectrect(&sampler->area, &area, &sampler->area);
    return TRUE;
}

BhlSampler *bhl_sampler_new(VipsImage *image, const BhlEncoding *encoding, VipsImage *mask,
                            GError **error)
{
    g_autoptr(BhlSampler) sampler = g_new0(BhlSampler, 1);

    sampler->encoding = encoding;
    sampler->width = image->Xsize;
    sampler->page_height = vips_image_get_page_height(image);
    sampler->area = (VipsRect){0, 0, image->Xsize, image->Ysize};
    sampler->mask = mask;
    if (mask && !cover_selection(sampler, image, mask, error))
        return NULL;
    const VipsRect *area = &sampler->area;
    const double ideal = sqrt((double)SAMPLES * area->width / area->height);
    const int columns = CLAMP((int)lround(ideal), 1, MIN(area->width, SAMPLES));
    const int rows = CLAMP(SAMPLES / columns, 1, area->height);
    sampler->samples = bhl_samples_new(columns, rows);
    sampler->pixels = g_malloc0_n((gsize)columns * rows, bhl_encoding_pixel_bytes(encoding));
    return g_steal_pointer(&sampler);
}

void bhl_sampler_free(BhlSampler *sampler)
{
    g_clear_pointer(&sampler->samples, bhl_samples_unref);
    g_free(sampler->pixels);
    g_free(sampler);
}

typedef struct {
    const VipsPel *pixels;
    const guint8 *mask;
    int mask_width;
} Row;

static float weight_at(const BhlSampler *sampler, const Row *row, int x, gsize pixel_bytes)
{
    float weight = bhl_encoding_opacity(sampler->encoding, row->pixels + x * pixel_bytes);

    if (row->mask) {
        const gint64 column = (2 * (gint64)x + 1) * row->mask_width / (2 * (gint64)sampler->width);
        weight *= row->mask[column];
    }
    return weight;
}

static void take_lattice_row(BhlSampler *sampler, const Row *row)
{
    const gsize bytes = bhl_encoding_pixel_bytes(sampler->encoding);
    const int columns = sampler->samples->width, first = sampler->next_row * columns;
    gboolean seen = sampler->seen;

    for (int i = 0; i < columns; i++) {
        int x = place_in_cell(sampler->area.left, sampler->area.width, columns, i,
                              sampler->next_row + 1);
        float weight = weight_at(sampler, row, x, bytes);
        if (weight > 0) {
            memcpy(sampler->pixels + (first + i) * bytes, row->pixels + x * bytes, bytes);
            sampler->samples->lab->weight[first + i] = weight;
            seen = TRUE;
        }
    }
    sampler->seen = seen;
}

/* Until the lattice meets something visible, every pixel is tried, or a thin line on a transparent
 * ground could be missed. What this finds stands for one pixel, not for a cell. */
static void search_row(BhlSampler *sampler, const Row *row, int y)
{
    const gsize bytes = bhl_encoding_pixel_bytes(sampler->encoding);
    const BhlSamples *samples = sampler->samples;
    const VipsRect *area = &sampler->area;
    const float share = samples->lab->n / ((float)area->width * area->height);
    const int first = (gint64)(y - area->top) * samples->height / area->height * samples->width;

    for (int x = 0; x < area->width; x++) {
        float weight = weight_at(sampler, row, area->left + x, bytes);
        if (weight > 0) {
            int cell = first + (gint64)x * samples->width / area->width;
            memcpy(sampler->pixels + cell * bytes, row->pixels + (area->left + x) * bytes, bytes);
            samples->lab->weight[cell] = weight * share;
        }
    }
}

static gboolean fetch_mask_row(const BhlSampler *sampler, VipsRegion *region, int y, Row *row,
                               GError **error)
{
    const VipsImage *mask = sampler->mask;
    const gint64 page_y = y % sampler->page_height;
    const VipsRect line = {0, (2 * page_y + 1) * mask->Ysize / (2 * (gint64)sampler->page_height),
                           mask->Xsize, 1};

    if (vips_region_prepare(region, &line))
        return bhl_vips_failed(error);
    row->mask = VIPS_REGION_ADDR(region, 0, line.top);
    row->mask_width = mask->Xsize;
    return TRUE;
}

static gboolean is_on_lattice(const BhlSampler *sampler, int y)
{
    const VipsRect *area = &sampler->area;
    const int rows = sampler->samples->height;
    const int cell = (int)((((gint64)y - area->top + 1) * rows - 1) / area->height);

    return y >= area->top && cell < rows &&
           y == place_in_cell(area->top, area->height, rows, cell, 0);
}

static gboolean is_searched(const BhlSampler *sampler, int y)
{
    return (sampler->mask || sampler->encoding->alpha_band) && !sampler->seen &&
           y >= sampler->area.top && y < VIPS_RECT_BOTTOM(&sampler->area);
}

gboolean bhl_sampler_visit(gpointer state, int y, const VipsPel *pixels, GError **error)
{
    BhlSampler *sampler = state;
    const gboolean on_lattice = is_on_lattice(sampler, y), searching = is_searched(sampler, y);
    Row row = {pixels, NULL, 0};

    if (!on_lattice && !searching)
        return TRUE;
    /* A region belongs to one thread, and rows arrive on several. */
    g_autoptr(VipsRegion) region = sampler->mask ? vips_region_new(sampler->mask) : NULL;
    if (region && !fetch_mask_row(sampler, region, y, &row, error))
        return FALSE;
    if (searching)
        search_row(sampler, &row, y);
    if (on_lattice) {
        take_lattice_row(sampler, &row);
        sampler->next_row++;
    }
    return TRUE;
}

gboolean bhl_sampler_wants(gconstpointer state, int y)
{
    return is_on_lattice(state, y) || is_searched(state, y);
}

static void convert_block(const BhlSampler *sampler, int start)
{
    const BhlEncoding *encoding = sampler->encoding;
    const BhlColours part = bhl_colours_view(sampler->samples->lab, start, BHL_BLOCK);
    float triples[3 * BHL_BLOCK];

    bhl_encoding_read(encoding, sampler->pixels + start * bhl_encoding_pixel_bytes(encoding),
                      triples, part.n);
    bhl_colour_kernels()->unpack(encoding->depth, triples, &part);
    bhl_space_to_lab(&encoding->space, &part);
    /* NaN, infinity and hugely negative light are not colours. */
    for (int i = 0; encoding->depth == BHL_DEPTH_FLOAT && i < part.n; i++)
        if (!(fabsf(part.c[0][i]) + fabsf(part.c[1][i]) + fabsf(part.c[2][i]) < 500) ||
            !isfinite(triples[3 * i] + triples[3 * i + 1] + triples[3 * i + 2]))
            part.c[0][i] = part.c[1][i] = part.c[2][i] = part.weight[i] = 0;
}

BhlSamples *bhl_sampler_finish(BhlSampler *sampler, GError **error)
{
    BhlColours *lab = sampler->samples->lab;

    if (!(bhl_colours_normalise(lab) > 0)) {
        bhl_refuse(error,
                   sampler->mask ? "its mask selects no visible pixel" : "it is fully transparent");
        return NULL;
    }
    for (int start = 0; start < lab->n; start += BHL_BLOCK)
        convert_block(sampler, start);
    if (sampler->encoding->depth == BHL_DEPTH_FLOAT && !(bhl_colours_normalise(lab) > 0)) {
        bhl_refuse(error, "it has no finite pixel");
        return NULL;
    }
    return bhl_samples_ref(sampler->samples);
}
