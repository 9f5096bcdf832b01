#include "core/metrics/ssim.h"

#include "core/base/arithmetic.h"
#include "core/metrics/kernels.h"

constexpr int SIDE = BHL_SSIM_SIDE;
constexpr int PLANES = BHL_SSIM_PLANES;

typedef struct {
    int side;
    float taps[SIDE]; /* 0 from side on */
} Window;

struct BhlSsim {
    int width, rows_seen;
    Window across, down;
    float *scratch; /* one row of planes */
    float *ring;    /* the last SIDE rows of planes, smoothed across */
    BhlWeightedSum ssim, error;
};

/* A picture too small for the window gets a shorter one. */
static Window window_within(int length)
{
    const int radius = (MIN(length, SIDE) - 1) / 2;
    Window window = {2 * radius + 1};
    float total = 0;

    for (int i = 0; i < window.side; i++)
        total += window.taps[i] = expf(-squaref((i - radius) / 1.5f) / 2);
    for (int i = 0; i < window.side; i++)
        window.taps[i] /= total;
    return window;
}

BhlSsim *bhl_ssim_new(int width, int height)
{
    BhlSsim *window_sums = g_new0(BhlSsim, 1);

    window_sums->width = width;
    window_sums->across = window_within(width);
    window_sums->down = window_within(height);
    window_sums->scratch = g_new(float, (gsize)PLANES *width);
    window_sums->ring = g_new(float, (gsize)window_sums->down.side * PLANES * width);
    return window_sums;
}

void bhl_ssim_free(BhlSsim *window_sums)
{
    g_free(window_sums->scratch);
    g_free(window_sums->ring);
    g_free(window_sums);
}

static float *scratch_plane(const BhlSsim *window_sums, int plane)
{
    return window_sums->scratch + (gsize)plane * window_sums->width;
}

static float *ring_plane(const BhlSsim *window_sums, int row, int plane)
{
    return window_sums->ring +
           (gsize)(row % window_sums->down.side * PLANES + plane) * window_sums->width;
}

static inline float luma(const BhlColours *colours, int i)
{
    return 0.299f * colours->c[0][i] + 0.587f * colours->c[1][i] + 0.114f * colours->c[2][i];
}

static void smooth_across(BhlSsim *window_sums, const BhlColours *a, const BhlColours *b, int n)
{
    const Window *window = &window_sums->across;

#pragma omp simd
    for (int i = 0; i < window_sums->width; i++) {
        const float x = luma(a, i), y = luma(b, i);
        scratch_plane(window_sums, BHL_SSIM_A)[i] = x;
        scratch_plane(window_sums, BHL_SSIM_B)[i] = y;
        scratch_plane(window_sums, BHL_SSIM_SQUARES)[i] = x * x + y * y;
        scratch_plane(window_sums, BHL_SSIM_PRODUCT)[i] = x * y;
        scratch_plane(window_sums, BHL_SSIM_WEIGHT)[i] = a->weight[i];
    }
    for (int plane = 0; plane < PLANES; plane++) {
        const float *shifted[SIDE];
        for (int tap = 0; tap < SIDE; tap++)
            shifted[tap] = scratch_plane(window_sums, plane) + tap % window->side;
        bhl_metric_kernels()->smooth(window->taps, shifted,
                                     ring_plane(window_sums, window_sums->rows_seen, plane), n);
    }
}

static void add_windows(BhlSsim *window_sums, int n)
{
    const int top = window_sums->rows_seen - window_sums->down.side;
    float *means[PLANES];

    for (int plane = 0; plane < PLANES; plane++) {
        const float *rows[SIDE];
        for (int tap = 0; tap < SIDE; tap++)
            rows[tap] = ring_plane(window_sums, top + tap, plane);
        means[plane] = scratch_plane(window_sums, plane);
        bhl_metric_kernels()->smooth(window_sums->down.taps, rows, means[plane], n);
    }
    bhl_metric_kernels()->add_windows(means, n, &window_sums->ssim);
}

void bhl_ssim_add_row(BhlSsim *window_sums, const BhlColours *a, const BhlColours *b)
{
    const int windows = window_sums->width - window_sums->across.side + 1;
    double error = 0, weight = 0;

#pragma omp simd reduction(+ : error, weight)
    for (int i = 0; i < window_sums->width; i++) {
        error +=
            a->weight[i] * (squaref(a->c[0][i] - b->c[0][i]) + squaref(a->c[1][i] - b->c[1][i]) +
                            squaref(a->c[2][i] - b->c[2][i]));
        weight += a->weight[i];
    }
    window_sums->error.sum += error;
    window_sums->error.weight += 3 * weight;
    smooth_across(window_sums, a, b, windows);
    if (++window_sums->rows_seen >= window_sums->down.side)
        add_windows(window_sums, windows);
}

double bhl_ssim_mean(const BhlSsim *window_sums)
{
    return window_sums->ssim.sum / window_sums->ssim.weight;
}

double bhl_ssim_psnr(const BhlSsim *window_sums)
{
    return 10 * log10(window_sums->error.weight / window_sums->error.sum);
}
