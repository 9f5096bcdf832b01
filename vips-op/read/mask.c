#include "vips-op/read/mask.h"

#include "vips-op/common/extra_bands.h"
#include "vips-op/common/failure.h"
#include "vips-op/read/picture.h"
#include "vips-op/read/spool.h"

#include <math.h>

static gboolean check_shape(VipsImage *mask, VipsImage *picture, GError **error)
{
    const gboolean mask_turned = vips_image_get_orientation(mask) > 4,
                   turned = vips_image_get_orientation(picture) > 4;
    const int page_height = vips_image_get_page_height(picture);
    const double mask_width = mask_turned ? mask->Ysize : mask->Xsize;
    const double mask_height = mask_turned ? mask->Xsize : mask->Ysize;
    const double width = turned ? page_height : picture->Xsize;
    const double height = turned ? picture->Xsize : page_height;
    /* Scaling rounds each side of the smaller of the two. */
    const double slack = 0.002 + 0.6 / MIN(mask_width, width) + 0.6 / MIN(mask_height, height);

    return fabs(log(mask_width * height / (mask_height * width))) <= MIN(slack, 0.2) ||
           bhl_refuse(error,
                      "it is %.0f x %.0f but its picture is displayed at %.0f x %.0f; they must "
                      "have the same aspect ratio",
                      mask_width, mask_height, width, height);
}

/* Transparent counts as black. */
static int to_bytes(const BhlEncoding *encoding, VipsImage *in, VipsImage **out)
{
    const double white = encoding->white                          ? encoding->white
                         : encoding->format == VIPS_FORMAT_UCHAR  ? 255
                         : encoding->format == VIPS_FORMAT_USHORT ? 65535
                                                                  : 32767;
    const int bands = encoding->kind == BHL_KIND_LABS ? 1 : encoding->colour_bands;
    g_autoptr(VipsImage) colour = NULL, grey = NULL, opacity = NULL, seen = NULL;

    if (encoding->bands == 1 && encoding->format == VIPS_FORMAT_UCHAR) {
        *out = g_object_ref(in);
        return 0;
    }
    return vips_extract_band(in, &colour, 0, "n", bands, NULL) ||
           vips_bandmean(colour, &grey, NULL) ||
           (encoding->alpha_band && (bhl_extract_extras(in, &opacity, encoding->alpha_band, 1) ||
                                     vips_multiply(grey, opacity, &seen, NULL))) ||
           vips_linear1(seen ? seen : grey, out, 255 / white, 0.5, "uchar", TRUE, NULL);
}

static int tag(VipsImage *in, VipsImage **out, int orientation)
{
    if (vips_copy(in, out, NULL))
        return -1;
    vips_image_set_int(*out, VIPS_META_ORIENTATION, orientation);
    return 0;
}

static int turn(VipsImage *in, VipsImage **out, int orientation)
{
    g_autoptr(VipsImage) tagged = NULL;

    return tag(in, &tagged, orientation) || vips_autorot(tagged, out, NULL);
}

typedef struct {
    int width;
    gboolean found;
} Search;

static gboolean look_for_selection(gpointer state, [[maybe_unused]] int y, const VipsPel *row,
                                   [[maybe_unused]] GError **error)
{
    Search *search = state;

    for (int x = 0; !search->found && x < search->width; x++)
        search->found = row[x] > 0;
    return TRUE;
}

/* Sets the start and length of a rectangle along one side of the picture as displayed. */
static gboolean span(const BhlRectangle *rectangle, int axis, int side, int *start, int *length)
{
    const double from = rectangle->pixels[axis] + rectangle->share[axis] * side;
    const double to = from + rectangle->pixels[2 + axis] + rectangle->share[2 + axis] * side;

    if (round(to) > side)
        return FALSE;
    *start = MIN((int)round(from), side - 1);
    *length = MAX((int)round(to) - *start, 1);
    return TRUE;
}

static VipsImage *draw_rectangle(const BhlRectangle *rectangle, VipsImage *picture, GError **error)
{
    const int orientation = vips_image_get_orientation(picture);
    const int width = picture->Xsize, height = vips_image_get_page_height(picture);
    const gboolean turned = orientation > 4;
    g_autoptr(VipsImage) dot =
        vips_image_new_from_memory_copy("\xff", 1, 1, 1, 1, VIPS_FORMAT_UCHAR);
    g_autoptr(VipsImage) white = NULL, placed = NULL;
    VipsImage *mask = NULL;
    VipsRect box;

    if (!span(rectangle, turned, width, &box.left, &box.width) ||
        !span(rectangle, !turned, height, &box.top, &box.height)) {
        bhl_refuse(error,
                   "the rectangle reaches beyond its picture, which is displayed at %d x %d; give "
                   "its left, top, width and height",
                   turned ? height : width, turned ? width : height);
        return NULL;
    }
    /* EXIF's orientations that run the stored rows backwards, and then those that run the columns
     * so. */
    if (orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8)
        box.left = width - VIPS_RECT_RIGHT(&box);
    if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7)
        box.top = height - VIPS_RECT_BOTTOM(&box);
    if (vips_embed(dot, &white, 0, 0, box.width, box.height, "extend", VIPS_EXTEND_WHITE, NULL) ||
        vips_embed(white, &placed, box.left, box.top, width, height, NULL) ||
        tag(placed, &mask, orientation))
        bhl_vips_failed(error);
    return mask;
}

static VipsImage *read_painted(VipsImage *mask, VipsImage *picture, GError **error)
{
    g_autoptr(BhlPicture) opened = bhl_picture_open(mask, error);
    g_autoptr(VipsImage) bytes = NULL, kept = NULL, upright = NULL, stored = NULL;
    VipsImage *tagged = NULL;
    Search search = {mask->Xsize, FALSE};

    if (!opened || !check_shape(mask, picture, error))
        return NULL;
    if (opened->encoding->colour_bands == 4) {
        bhl_refuse(error, "it is CMYK; save it as grey");
        return NULL;
    }
    if (to_bytes(opened->encoding, opened->image, &bytes)) {
        bhl_vips_failed(error);
        return NULL;
    }
    if (!bhl_spool(bytes, look_for_selection, &search, &kept, error))
        return NULL;
    if (!search.found) {
        bhl_refuse(error, "it is empty: all black or transparent, so it selects nothing");
        return NULL;
    }
    const int from = vips_image_get_orientation(mask), to = vips_image_get_orientation(picture);
    if (from == to)
        return g_steal_pointer(&kept);
    if (turn(kept, &upright, from) || turn(upright, &stored, bhl_inverse_orientation(to)) ||
        tag(stored, &tagged, to))
        bhl_vips_failed(error);
    return tagged;
}

VipsImage *bhl_mask_read(VipsImage *mask, VipsImage *picture, GError **error)
{
    const BhlRectangle *rectangle = bhl_rectangle_of(mask);

    return rectangle ? draw_rectangle(rectangle, picture, error)
                     : read_painted(mask, picture, error);
}

typedef struct {
    int width, left, right, top, bottom;
} Bounds;

static gboolean grow_bounds(gpointer state, int y, const VipsPel *row,
                            [[maybe_unused]] GError **error)
{
    Bounds *bounds = state;
    int left = 0, right = bounds->width;

    while (left < right && !row[left])
        left++;
    while (left < right && !row[right - 1])
        right--;
    if (left < right)
        *bounds = (Bounds){bounds->width, MIN(bounds->left, left), MAX(bounds->right, right),
                           MIN(bounds->top, y), y + 1};
    return TRUE;
}

gboolean bhl_mask_bounds(VipsImage *mask, VipsRect *box, GError **error)
{
    Bounds b = {mask->Xsize, mask->Xsize, 0, mask->Ysize, 0};

    if (!bhl_spool(mask, grow_bounds, &b, NULL, error))
        return FALSE;
    *box = (VipsRect){b.left, b.top, b.right - b.left, b.bottom - b.top};
    return TRUE;
}

/* Where the middle of a large pixel falls among the small ones, in 65536ths. */
static gint64 place_of(int at, int small, int large)
{
    return (((2 * (gint64)at + 1) * small << 15) / large) - 32768;
}

/* Bilinear. vips_resize() shifts an enlargement by part of a small pixel, which is many large ones,
 * and vips_affine() costs more than all the rest of the work. */
static int enlarge_region(VipsRegion *out, void *sequence, [[maybe_unused]] void *in, void *,
                          [[maybe_unused]] gboolean *stop)
{
    VipsRegion *small = sequence;
    const VipsRect *area = &out->valid;
    const int width = small->im->Xsize, height = small->im->Ysize;
    g_autofree int *places = g_new0(int, area->width);
    const int left = (int)(MAX(place_of(area->left, width, out->im->Xsize), 0) >> 16);

    for (int x = 0; x < area->width; x++)
        places[x] = (int)((MAX(place_of(area->left + x, width, out->im->Xsize), 0) >> 8) -
                          256 * (gint64)left);
    const int count = MIN(places[area->width - 1] / 256 + 2, width - left);
    g_autofree guint16 *line = g_new(guint16, count + 1);
    for (int y = area->top; y < VIPS_RECT_BOTTOM(area); y++) {
        const gint64 place = MAX(place_of(y, height, out->im->Ysize), 0);
        const int top = (int)(place >> 16), bottom = MIN(top + 1, height - 1),
                  down = (int)(place >> 8 & 255);
        if (vips_region_prepare(small, &(VipsRect){left, top, count, bottom - top + 1}))
            return -1;
        const guint8 *above = VIPS_REGION_ADDR(small, left, top),
                     *below = VIPS_REGION_ADDR(small, left, bottom);
        guint8 *row = VIPS_REGION_ADDR(out, area->left, y);
        for (int i = 0; i < count; i++)
            line[i] = above[i] * (256 - down) + below[i] * down;
        line[count] = above[count - 1] * (256 - down) + below[count - 1] * down;
        for (int x = 0, n = area->width; x < n; x++) {
            const int i = places[x] >> 8, across = places[x] & 255;
            row[x] = (line[i] * (256 - across) + line[i + 1] * across + 32768) >> 16;
        }
    }
    return 0;
}

static int scale(VipsImage *in, VipsImage **out, int width, int height)
{
    const double across = (double)width / in->Xsize, down = (double)height / in->Ysize;

    if (across < 1 || down < 1)
        return vips_resize(in, out, across, "vscale", down, "kernel", VIPS_KERNEL_LINEAR, NULL);
    g_autoptr(VipsImage) large = vips_image_new();
    g_object_set_data_full(G_OBJECT(large), "bhl-mask", g_object_ref(in), g_object_unref);
    if (vips_image_pipelinev(large, VIPS_DEMAND_STYLE_ANY, in, NULL))
        return -1;
    large->Xsize = width;
    large->Ysize = height;
    if (vips_image_generate(large, vips_start_one, enlarge_region, vips_stop_one, in, NULL))
        return -1;
    *out = g_steal_pointer(&large);
    return 0;
}

VipsImage *bhl_mask_stretch(VipsImage *mask, VipsImage *picture, GError **error)
{
    const int width = picture->Xsize, height = vips_image_get_page_height(picture);
    g_autoptr(VipsImage) scaled = NULL, page = NULL;
    VipsImage *pages = NULL;

    if (((mask->Xsize != width || mask->Ysize != height) &&
         (scale(mask, &scaled, width, height) ||
          vips_embed(scaled, &page, 0, 0, width, height, "extend", VIPS_EXTEND_COPY, NULL))) ||
        vips_replicate(page ? page : mask, &pages, 1, picture->Ysize / height, NULL))
        bhl_vips_failed(error);
    return pages;
}
