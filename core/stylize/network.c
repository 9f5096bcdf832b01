#include "core/stylize/network.h"

#include "core/base/arithmetic.h"
#include "core/base/parallel.h"
#include "core/edm/kernels.h"

constexpr int BAND = 8; /* rows of results in one task */

typedef struct {
    const BhlStage *stage;
    const BhlFeatures *in, *out;
} Work;

/* A doubled position lies a quarter of the way from its own centre to a neighbour's. */
static inline float quarter_way(float own, float neighbour)
{
    return 0.75f * own + 0.25f * neighbour;
}

static void interpolate_row(const float *own, const float *neighbour, int width,
                            float *restrict row)
{
    row[0] = quarter_way(own[0], neighbour[0]);
    for (int x = 0; x < width - 1; x++) {
        const float left = quarter_way(own[x], neighbour[x]);
        const float right = quarter_way(own[x + 1], neighbour[x + 1]);
        row[2 * x + 1] = quarter_way(left, right);
        row[2 * x + 2] = quarter_way(right, left);
    }
    row[2 * width - 1] = quarter_way(own[width - 1], neighbour[width - 1]);
}

/* Row y of the resized input, which is never made whole. */
static void fetch_row(const Work *work, int channel, int y, float *restrict row)
{
    const float *plane = bhl_features_plane(work->in, channel);
    const int width = work->in->width;

    switch (work->stage->resize) {
    case BHL_RESIZE_POOL: {
        const float *upper = plane + 2 * y * width, *lower = upper + width;
        for (int x = 0; x < width / 2; x++)
            row[x] =
                maxf(maxf(upper[2 * x], upper[2 * x + 1]), maxf(lower[2 * x], lower[2 * x + 1]));
        break;
    }
    case BHL_RESIZE_DOUBLE:
        for (int x = 0; x < width; x++)
            row[2 * x] = row[2 * x + 1] = plane[y / 2 * width + x];
        break;
    case BHL_RESIZE_BILINEAR: {
        const int neighbour = CLAMP(y / 2 + (y % 2 ? 1 : -1), 0, work->in->height - 1);
        interpolate_row(plane + y / 2 * width, plane + neighbour * width, width, row);
        break;
    }
    default:
        memcpy(row, plane + y * width, sizeof(float) * width);
    }
}

static void run_band(gconstpointer state, int band)
{
    const Work *work = state;
    const BhlConvolution *convolution = &work->stage->convolution;
    const int width = work->out->width, height = work->out->height, margin = convolution->side / 2;
    const int top = band * BAND, rows = MIN(BAND, height - top);
    const gsize row_stride = width + 2 * margin;
    const gsize plane_stride = row_stride * (rows + 2 * margin) + BHL_FEATURE_SLACK;
    g_autofree float *padded = g_new(float, plane_stride * convolution->inputs);

    for (int k = 0; k < convolution->inputs; k++) {
        float *row = padded + k * plane_stride;
        for (int y = top - margin; y < top + rows + margin; y++, row += row_stride) {
            fetch_row(work, k, bhl_mirror(y, height), row + margin);
            row[0] = row[margin + bhl_mirror(-margin, width)];
            row[row_stride - 1] = row[margin + bhl_mirror(width - 1 + margin, width)];
        }
        memset(row, 0, sizeof(float) * BHL_FEATURE_SLACK);
    }
    for (int y = 0; y < rows; y++)
        bhl_edm_kernels()->convolve(convolution, padded + y * row_stride, plane_stride, row_stride,
                                    work->out->values + (top + y) * width, work->out->stride,
                                    width);
}

static int resized(BhlResize resize, int length)
{
    return resize == BHL_RESIZE_NONE ? length : resize == BHL_RESIZE_POOL ? length / 2 : 2 * length;
}

BhlFeatures *bhl_stage_run(const BhlStage *stage, const BhlFeatures *in, int threads)
{
    g_assert(in->channels == stage->convolution.inputs);
    BhlFeatures *out =
        bhl_features_new(resized(stage->resize, in->width), resized(stage->resize, in->height),
                         stage->convolution.outputs);

    bhl_parallel(threads, (out->height + BAND - 1) / BAND, run_band, &(Work){stage, in, out});
    return out;
}

BhlFeatures *bhl_network_run(const BhlNetwork *network, const BhlFeatures *in, int threads)
{
    BhlFeatures *out = bhl_stage_run(&network->stages[0], in, threads);

    for (int i = 1; i < network->count; i++)
        bhl_features_replace(&out, bhl_stage_run(&network->stages[i], out, threads));
    return out;
}
