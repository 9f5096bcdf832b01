#include "core/match/overlay.h"

#include "core/base/arithmetic.h"

enum {
    GRID_STEP = 8, /* samples between the places at which the alignment is worked out */
    SLOPE_STEP =
        3 /* samples over which a slope is taken: more than aliasing, less than a feature */
};

typedef struct {
    float complex to;
    float distance; /* from the nearest matched landmark */
} Node;

static void follow_alignment(BhlOverlay *overlay, const BhlAlignment *alignment)
{
    const float trusted = 15; /* samples from a landmark at which a place counts half */
    const int width = overlay->source->width, height = overlay->source->height;
    const int columns = width / GRID_STEP + 2, rows = height / GRID_STEP + 2;
    g_autofree Node *nodes = g_new0(Node, (gsize)columns * rows);

    for (int y = 0, i = 0; y < rows; y++)
        for (int x = 0; x < columns; x++, i++)
            nodes[i].to =
                bhl_alignment_follow(alignment, GRID_STEP * (x + I * y), &nodes[i].distance);
    for (int y = 0, i = 0; y < height; y++)
        for (int x = 0; x < width; x++, i++) {
            const Node *node = nodes + y / GRID_STEP * columns + x / GRID_STEP;
            const float across = (float)(x % GRID_STEP) / GRID_STEP,
                        down = (float)(y % GRID_STEP) / GRID_STEP;
            const float complex top = node[0].to + across * (node[1].to - node[0].to);
            const float complex bottom =
                node[columns].to + across * (node[columns + 1].to - node[columns].to);
            overlay->to[i] = top + down * (bottom - top);
            overlay->weight[i] /= 1 + squaref(node->distance / trusted);
        }
}

static void stretch(BhlOverlay *overlay)
{
    const BhlSamples *source = overlay->source, *example = overlay->example;
    const float across = (float)example->width / source->width,
                down = (float)example->height / source->height;

    for (int y = 0, i = 0; y < source->height; y++)
        for (int x = 0; x < source->width; x++, i++)
            overlay->to[i] = (x + 0.5f) * across - 0.5f + I * ((y + 0.5f) * down - 0.5f);
}

/* Fills in the regions' colours, and returns the example's lightness at each place. */
static float *look_through(BhlOverlay *overlay)
{
    const BhlSamples *source = overlay->source, *example = overlay->example;
    const BhlColours *lab = example->lab;
    float *lightness = g_new(float, source->lab->n), whole[BHL_REGIONS] = {};
    BhlRegionSums sums[BHL_REGIONS] = {};

    for (int y = 0, i = 0; y < source->height; y++)
        for (int x = 0; x < source->width; x++, i++) {
            const float u = crealf(overlay->to[i]) + 0.5f, v = cimagf(overlay->to[i]) + 0.5f;
            const int at = (int)clampf(v, 0, example->height - 1) * example->width +
                           (int)clampf(u, 0, example->width - 1);
            const int region = bhl_region_at(source, x, y);
            const float shown = u >= 0 && u < example->width && v >= 0 && v < example->height
                                    ? minf(lab->weight[at] * lab->n, 1)
                                    : 0;
            lightness[i] = lab->c[0][at];
            overlay->weight[i] *= shown;
            whole[region] += source->lab->weight[i];
            bhl_region_add(&sums[region], shown * source->lab->weight[i],
                           (float[]){lab->c[0][at], lab->c[1][at], lab->c[2][at]});
        }
    for (int i = 0; i < BHL_REGIONS; i++) {
        overlay->texture[i] = bhl_region_finish(&sums[i], overlay->colours, i);
        overlay->colours->weight[i] /= whole[i] + 1e-20f;
    }
    return lightness;
}

/* A few landmarks can line up by chance; the pictures between them do not. With slopes u and p, a
 * place has detail d / (d + faint), where d = (|u|^2 + |p|^2) / 2, and u.p / (d + faint) the same.
 */
static void compare_slopes(BhlOverlay *overlay, const float *lightness)
{
    const BhlSamples *source = overlay->source;
    const int below = SLOPE_STEP * source->width;
    const float faint = 1, share = (float)BHL_REGIONS / source->lab->n;
    float same = 0, detail = 4 * share;

    for (int y = 0; y + SLOPE_STEP < source->height; y++)
        for (int x = 0; x + SLOPE_STEP < source->width; x++) {
            const int i = y * source->width + x, region = bhl_region_at(source, x + 1, y + 1);
            const float *l = source->lab->c[0] + i, *m = lightness + i, *w = overlay->weight + i;
            const float u = l[SLOPE_STEP] - l[0], v = l[below] - l[0];
            const float p = m[SLOPE_STEP] - m[0], q = m[below] - m[0];
            const float size = (u * u + v * v + p * p + q * q) / 2;
            const float scale =
                (minf(w[0], minf(w[SLOPE_STEP], w[below])) > 0) * share / (size + faint);
            overlay->same[region] += scale * (u * p + v * q);
            overlay->detail[region] += scale * size;
        }
    for (int i = 0; i < BHL_REGIONS; i++) {
        same += overlay->same[i];
        detail += overlay->detail[i];
    }
    overlay->agreement = same / detail;
}

BhlOverlay *bhl_overlay_new(const BhlSamples *source, const BhlSamples *example,
                            const BhlAlignment *alignment)
{
    const int n = source->lab->n;
    BhlOverlay *overlay = g_new(BhlOverlay, 1);

    *overlay = (BhlOverlay){source, example, g_new(float complex, n),
                            g_memdup2(source->lab->weight, sizeof(float) * n),
                            bhl_colours_new(BHL_REGIONS)};
    if (alignment)
        follow_alignment(overlay, alignment);
    else
        stretch(overlay);
    g_autofree float *lightness = look_through(overlay);
    compare_slopes(overlay, lightness);
    return overlay;
}

void bhl_overlay_free(BhlOverlay *overlay)
{
    g_free(overlay->to);
    g_free(overlay->weight);
    g_free(overlay->colours);
    g_free(overlay);
}
