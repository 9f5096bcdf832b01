#include "vips-op/stylize/reduce.h"

#include "core/base/arithmetic.h"
#include "core/stylize/detail.h"
#include "vips-op/common/failure.h"
#include "vips-op/read/mask.h"
#include "vips-op/read/spool.h"

/* What is summed: the colours times their opacity, so that hidden ones stay hidden, then these. */
enum {
    OPACITY = 3,
    WEIGHT,
    PLANES
};

/* Each small pixel sums the exact area that it covers, so that the copy aligns with the picture.
 * Unlike vips_resize(), this converts every pixel only once. */
typedef struct {
    const BhlPicture *picture;
    VipsImage *mask; /* of the picture's size, or NULL */
    BhlView view;
    BhlFeatures *row;  /* the latest */
    BhlFeatures *band; /* the rows so far under one small row */
    BhlFeatures *sums;
} Reducer;

static BhlFeatures *new_zeroed(int width, int height)
{
    BhlFeatures *features = bhl_features_new(width, height, PLANES);

    memset(features->values, 0, sizeof(float) * features->stride * PLANES);
    return features;
}

/* Of the large pixel at position, the part that lies in the small pixel where it starts. */
static float first_share(gint64 position, gint64 length, gint64 small_length, int *small_position)
{
    *small_position = (int)(position * small_length / length);
    return minf((float)((*small_position + 1) * length - position * small_length) / small_length,
                1);
}

static void read_run(const Reducer *reducer, const VipsPel *pixels, const guint8 *mask, int start)
{
    const BhlEncoding *encoding = reducer->picture->encoding;
    const gsize pixel_bytes = bhl_encoding_pixel_bytes(encoding);
    const BhlColours row = bhl_features_colours(reducer->row);
    const BhlColours run = bhl_colours_view(&row, start, BHL_BLOCK);
    float *opacity = bhl_features_plane(reducer->row, OPACITY) + start;
    float *weight = bhl_features_plane(reducer->row, WEIGHT) + start;
    float triples[3 * BHL_BLOCK], exposure[BHL_BLOCK];

    pixels += start * pixel_bytes;
    bhl_encoding_read(encoding, pixels, triples, run.n);
    bhl_view_read(&reducer->view, triples, &run, exposure);
    for (int i = 0; i < run.n; i++)
        opacity[i] = exposure[i] > 0;
    for (int i = 0; encoding->bands > encoding->colour_bands && i < run.n; i++)
        opacity[i] *= bhl_encoding_opacity(encoding, pixels + i * pixel_bytes);
    for (int i = 0; i < run.n; i++)
        weight[i] = mask ? opacity[i] * mask[start + i] : opacity[i];
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < run.n; i++)
            run.c[k][i] = opacity[i] * clampf(run.c[k][i], 0, 1);
}

static void finish_band(const Reducer *reducer, int small_y)
{
    const BhlFeatures *band = reducer->band, *sums = reducer->sums;

    for (int x = 0, small_x = 0; x < band->width; x++) {
        const float share = first_share(x, band->width, sums->width, &small_x);
        for (int k = 0; k < PLANES; k++) {
            float *sum = bhl_features_plane(sums, k) + small_y * sums->width + small_x;
            sum[0] += share * bhl_features_plane(band, k)[x];
            if (share < 1)
                sum[1] += (1 - share) * bhl_features_plane(band, k)[x];
        }
    }
}

static gboolean add_row(gpointer state, int y, const VipsPel *pixels, GError **error)
{
    const Reducer *reducer = state;
    const int width = reducer->row->width, height = reducer->picture->image->Ysize;
    /* A region belongs to one thread, and rows arrive on several. */
    g_autoptr(VipsRegion) mask = reducer->mask ? vips_region_new(reducer->mask) : NULL;
    int small_y = 0, next_y = 0;

    if (mask && vips_region_prepare(mask, &(VipsRect){0, y, width, 1}))
        return bhl_vips_failed(error);
    for (int start = 0; start < width; start += BHL_BLOCK)
        read_run(reducer, pixels, mask ? VIPS_REGION_ADDR(mask, 0, y) : NULL, start);

    const float share = first_share(y, height, reducer->sums->height, &small_y);
    bhl_features_blend(reducer->band, 1, reducer->row, share);
    first_share(y + 1, height, reducer->sums->height, &next_y);
    if (next_y > small_y) {
        finish_band(reducer, small_y);
        bhl_features_blend(reducer->band, 0, reducer->row, 1 - share);
    }
    return TRUE;
}

/* What is invisible takes the mean colour, which makes the weakest edge around it. */
static BhlFeatures *average(const BhlFeatures *sums)
{
    BhlFeatures *copy = bhl_features_new(sums->width, sums->height, 3);
    const int n = bhl_features_count(copy);
    const float *opacity = bhl_features_plane(sums, OPACITY);

    for (int k = 0; k < 3; k++) {
        const float *sum = bhl_features_plane(sums, k);
        double total = 0, total_opacity = 0;
        for (int i = 0; i < n; i++) {
            total += sum[i];
            total_opacity += opacity[i];
        }
        for (int i = 0; i < n; i++)
            bhl_features_plane(copy, k)[i] =
                opacity[i] > 0 ? sum[i] / opacity[i] : total / total_opacity;
    }
    return copy;
}

static gboolean may_hide_pixels(const BhlEncoding *encoding)
{
    return encoding->bands > encoding->colour_bands || encoding->depth == BHL_DEPTH_FLOAT;
}

BhlFeatures *bhl_reduce(const BhlPicture *picture, VipsImage *mask, int size, GError **error)
{
    VipsImage *image = picture->image;
    const double width = image->Xsize, height = image->Ysize;
    const double side = MAX(MAX(width, vips_image_get_page_height(image)), sqrt(width * height));
    const double scale = MIN(size / side, 1);
    g_autoptr(VipsImage) stretched = mask ? bhl_mask_stretch(mask, image, error) : NULL;
    g_autoptr(BhlFeatures) row = new_zeroed(image->Xsize, 1);
    g_autoptr(BhlFeatures) band = new_zeroed(image->Xsize, 1);
    g_autoptr(BhlFeatures) sums =
        new_zeroed(MAX(lround(width * scale), 1), MAX(lround(height * scale), 1));
    Reducer reducer = {picture, stretched, .row = row, .band = band, .sums = sums};

    bhl_view_init(&reducer.view, &picture->encoding->space, picture->encoding->depth);
    if ((mask && !stretched) || !bhl_spool(image, add_row, &reducer, NULL, error))
        return NULL;
    BhlFeatures *copy = average(sums);
    if (mask || may_hide_pixels(picture->encoding))
        copy->weight =
            g_memdup2(bhl_features_plane(sums, WEIGHT), sizeof(float) * bhl_features_count(sums));
    return copy;
}

static void orient_plane(const BhlFeatures *copy, const float *plane, int orientation, float *out)
{
    const gboolean mirror_x = orientation == 2 || orientation == 3 || orientation >= 7;
    const gboolean mirror_y =
        orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

    for (int y = 0; y < copy->height; y++)
        for (int x = 0; x < copy->width; x++) {
            const int u = mirror_x ? copy->width - 1 - x : x,
                      v = mirror_y ? copy->height - 1 - y : y;
            out[orientation > 4 ? u * copy->height + v : v * copy->width + u] = *plane++;
        }
}

BhlFeatures *bhl_orient(const BhlFeatures *copy, int orientation, gboolean back)
{
    BhlFeatures *turned = orientation > 4 ? bhl_features_new(copy->height, copy->width, 3)
                                          : bhl_features_new(copy->width, copy->height, 3);

    if (back)
        orientation = bhl_inverse_orientation(orientation);
    for (int k = 0; k < 3; k++)
        orient_plane(copy, bhl_features_plane(copy, k), orientation, bhl_features_plane(turned, k));
    if (copy->weight) {
        turned->weight = g_new(float, bhl_features_count(copy));
        orient_plane(copy, copy->weight, orientation, turned->weight);
    }
    return turned;
}
