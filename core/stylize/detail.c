#include "core/stylize/detail.h"

#include "core/base/arithmetic.h"
#include "core/edm/colour_map.h"
#include "core/edm/whitening.h"

/* A float pixel above this is treated as not finite, since its square would soon overflow. */
static const float largest_value = 1e15f;
/* A picture is grey if |R - G| + |B - G| averages under a tenth of an 8-bit step. */
static const double most_grey_chroma = 0.1 / 255;

struct BhlDetail {
    BhlView view;
    int width, height;
    /* The result is base, enlarged, plus gain times the picture's own luma. */
    BhlFeatures *base;
    float gain, strength;
};

void bhl_view_init(BhlView *view, const BhlSpace *space, BhlDepth depth)
{
    view->own = *space;
    view->depth = depth;
    bhl_space_init_srgb(&view->srgb);
}

void bhl_view_read(const BhlView *view, const void *triples, const BhlColours *colours,
                   float *exposure)
{
    bhl_colour_kernels()->unpack(view->depth, triples, colours);
    bhl_space_to_linear(&view->own, colours);
    bhl_colour_kernels()->expose(1, colours, exposure);
    bhl_space_change_primaries(&view->own, &view->srgb, colours);
    bhl_space_from_linear(&view->srgb, colours);
    for (int i = 0; view->depth == BHL_DEPTH_FLOAT && i < colours->n; i++) {
        const float *pixel = (const float *)triples + 3 * i;
        if (!(fabsf(pixel[0]) + fabsf(pixel[1]) + fabsf(pixel[2]) < largest_value))
            colours->c[0][i] = colours->c[1][i] = colours->c[2][i] = exposure[i] = 0;
    }
}

static void view_write(const BhlView *view, const BhlColours *colours, const float *exposure,
                       const void *original, void *triples)
{
    bhl_space_to_linear(&view->srgb, colours);
    bhl_space_change_primaries(&view->srgb, &view->own, colours);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < colours->n; i++)
            colours->c[k][i] *= exposure[i];
    bhl_space_from_linear(&view->own, colours);
    bhl_colour_kernels()->pack(view->depth, colours, triples);
    for (int i = 0; view->depth == BHL_DEPTH_FLOAT && i < colours->n; i++)
        if (exposure[i] == 0)
            memcpy((float *)triples + 3 * i, (const float *)original + 3 * i, 3 * sizeof(float));
}

/* As ITU-R BT.601 defines it. */
static inline float luma(const BhlColours *colours, int i)
{
    return 0.299f * clampf(colours->c[0][i], 0, 1) + 0.587f * clampf(colours->c[1][i], 0, 1) +
           0.114f * clampf(colours->c[2][i], 0, 1);
}

gboolean bhl_features_are_grey(const BhlFeatures *picture)
{
    const BhlColours colours = bhl_features_colours(picture);
    double chroma = 0;

    for (int i = 0; i < colours.n; i++)
        chroma += bhl_features_weight(picture, i) * (fabsf(colours.c[0][i] - colours.c[1][i]) +
                                                     fabsf(colours.c[2][i] - colours.c[1][i]));
    return chroma < bhl_features_total_weight(picture) * most_grey_chroma;
}

/* Two channels, before and after. */
static BhlFeatures *lumas_of(const BhlFeatures *before, const BhlFeatures *after)
{
    const BhlColours pictures[2] = {bhl_features_colours(before), bhl_features_colours(after)};
    BhlFeatures *lumas = bhl_features_new(before->width, before->height, 2);

    lumas->weight = g_memdup2(before->weight, sizeof(float) * pictures[0].n);
    for (int k = 0; k < 2; k++)
        for (int i = 0; i < pictures[k].n; i++)
            bhl_features_plane(lumas, k)[i] = luma(&pictures[k], i);
    return lumas;
}

BhlDetail *bhl_detail_new(const BhlView *view, int width, int height, const BhlFeatures *before,
                          BhlFeatures *after, gboolean grey, float strength)
{
    g_autoptr(BhlFeatures) lumas = lumas_of(before, after);
    const float *was = bhl_features_plane(lumas, 0), *is = bhl_features_plane(lumas, 1);
    BhlDetail *detail = g_new(BhlDetail, 1);
    double mean[2], covariance[4];

    bhl_features_moments(lumas, 1, mean, covariance);
    const float kept = bhl_edm_kept_lightness(covariance[0], covariance[3]);
    /* gain = kept + (1 - kept) * deviation after / deviation before. Detail so fades with the
     * picture's contrast, but the gain stops at 1 because much of the detail is noise. */
    const float gain = MIN(kept + (1 - kept) * sqrt(covariance[3] / (covariance[0] + 1e-9)), 1);
    for (int k = 0; k < 3; k++) {
        float *plane = bhl_features_plane(after, k);
        for (int i = 0; i < bhl_features_count(after); i++)
            plane[i] = (grey ? is[i] : minf(plane[i], 1)) + kept * (was[i] - is[i]) - gain * was[i];
    }
    *detail = (BhlDetail){*view, width, height, after, gain, strength};
    return detail;
}

void bhl_detail_free(BhlDetail *detail)
{
    bhl_features_free(detail->base);
    g_free(detail);
}

/* The four small pixels around a large one, and their weights. */
typedef struct {
    int at[4];
    float weight[4];
} Taps;

/* The weight of a neighbour at a distance of t, up to 1, and of the one beyond it. softness runs
 * from the Catmull-Rom spline, which changes nothing at equal sizes, to the B-spline. */
static void spline(float t, float softness, float *near, float *beyond)
{
    const float u = 1 - t;

    *near = (1 - softness) * (1 + t * t * (1.5f * t - 2.5f)) +
            softness * (2 / 3.0f + t * t * (0.5f * t - 1));
    *beyond = (1 - softness) * -0.5f * t * u * u + softness * u * u * u / 6;
}

static Taps taps_for(int position, int length, int small_length)
{
    const double place = (position + 0.5) * small_length / length - 0.5;
    const int whole = (int)floor(place);
    /* The decoders leave a faint checker of single pixels, which enlargement would show. */
    const float softness = minf(((float)length / small_length - 1) / 2, 1);
    Taps taps;

    spline(place - whole, softness, &taps.weight[1], &taps.weight[0]);
    spline(whole + 1 - place, softness, &taps.weight[2], &taps.weight[3]);
    for (int i = 0; i < 4; i++)
        taps.at[i] = CLAMP(whole - 1 + i, 0, small_length - 1);
    return taps;
}

static void enlarge(const BhlFeatures *base, int channel, const Taps *down, const Taps *across,
                    int n, float *out)
{
    const int first = across[0].at[0], count = across[n - 1].at[3] + 1 - first;
    float row[BHL_BLOCK + 4] = {};

    for (int tap = 0; tap < 4; tap++) {
        const float *from = bhl_features_plane(base, channel) + down->at[tap] * base->width + first;
        for (int i = 0; i < count; i++)
            row[i] += down->weight[tap] * from[i];
    }
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int tap = 0; tap < 4; tap++)
            sum += across[i].weight[tap] * row[across[i].at[tap] - first];
        out[i] = sum;
    }
}

static void restore_run(const BhlDetail *detail, const Taps *down, const Taps *across, int n,
                        const void *in, void *out)
{
    BhlBlock block;
    const BhlColours colours = bhl_block_view(&block, n);
    float exposure[BHL_BLOCK], own[BHL_BLOCK], base[BHL_BLOCK];

    bhl_view_read(&detail->view, in, &colours, exposure);
    for (int i = 0; i < n; i++)
        own[i] = detail->gain * luma(&colours, i);
    for (int k = 0; k < 3; k++) {
        enlarge(detail->base, k, down, across, n, base);
        for (int i = 0; i < n; i++)
            block.c[k][i] += detail->strength * (clampf(base[i] + own[i], 0, 1) - block.c[k][i]);
    }
    view_write(&detail->view, &colours, exposure, in, out);
}

void bhl_detail_restore(const BhlDetail *detail, const BhlTile *in, const BhlTile *out)
{
    const gsize pixel_bytes = 3 * bhl_depth_bytes(detail->view.depth);
    Taps across[BHL_BLOCK];

    for (int start = 0; start < in->width; start += BHL_BLOCK) {
        const int n = MIN(BHL_BLOCK, in->width - start);
        for (int i = 0; i < n; i++)
            across[i] = taps_for(in->left + start + i, detail->width, detail->base->width);
        for (int y = 0; y < in->height; y++) {
            const Taps down = taps_for(in->top + y, detail->height, detail->base->height);
            restore_run(detail, &down, across, n, in->data + y * in->stride + start * pixel_bytes,
                        out->data + y * out->stride + start * pixel_bytes);
        }
    }
}
