#include "core/metrics/ssim.h"

#include "core/base/arithmetic.h"

constexpr int SIDE = 11;

/* What is kept for a pixel: the lumas a and b, their products, and its weight. */
enum {
    A,
    B,
    SQUARES,
    PRODUCT,
    WEIGHT,
    PLANES
};

typedef struct {
    int side;
    float taps[SIDE];
} Window;

struct BhlSsim {
    int width, rows_seen;
    Window across, down;
    float *scratch; /* one row of planes */
    float *ring;    /* the last SIDE rows of planes, smoothed across */
    double ssim, ssim_weight, error, error_weight;
};

/* A picture too small for the window gets a shorter one. */
static Window window_within(int length)
{
    const int radius = (MIN(length, SIDE) - 1) / 2;
    Window window = {2 * radius + 1, {0}};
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

static void add_scaled(float *restrict sum, float scale, const float *restrict values, int n)
{
    for (int i = 0; i < n; i++)
        sum[i] += scale * values[i];
}

static inline float luma(const BhlColours *colours, int i)
{
    return 0.299f * colours->c[0][i] + 0.587f * colours->c[1][i] + 0.114f * colours->c[2][i];
}

static void smooth_across(BhlSsim *window_sums, const BhlColours *a, const BhlColours *b, int n)
{
    for (int i = 0; i < window_sums->width; i++) {
        const float x = luma(a, i), y = luma(b, i);
        scratch_plane(window_sums, A)[i] = x;
        scratch_plane(window_sums, B)[i] = y;
        scratch_plane(window_sums, SQUARES)[i] = x * x + y * y;
        scratch_plane(window_sums, PRODUCT)[i] = x * y;
        scratch_plane(window_sums, WEIGHT)[i] = a->weight[i];
    }
    for (int plane = 0; plane < PLANES; plane++) {
        float *sum =
            memset(ring_plane(window_sums, window_sums->rows_seen, plane), 0, n * sizeof *sum);
        for (int tap = 0; tap < window_sums->across.side; tap++)
            add_scaled(sum, window_sums->across.taps[tap], scratch_plane(window_sums, plane) + tap,
                       n);
    }
}

static void add_windows(BhlSsim *window_sums, int n)
{
    const float c1 = 0.01f * 0.01f, c2 = 0.03f * 0.03f;
    const int top = window_sums->rows_seen - window_sums->down.side;
    float *mean[PLANES];

    for (int plane = 0; plane < PLANES; plane++) {
        mean[plane] = memset(scratch_plane(window_sums, plane), 0, n * sizeof(float));
        for (int tap = 0; tap < window_sums->down.side; tap++)
            add_scaled(mean[plane], window_sums->down.taps[tap],
                       ring_plane(window_sums, top + tap, plane), n);
    }
    for (int i = 0; i < n; i++) {
        const double product = (double)mean[A][i] * mean[B][i];
        const double squares = (double)mean[A][i] * mean[A][i] + (double)mean[B][i] * mean[B][i];
        window_sums->ssim += mean[WEIGHT][i] * (2 * product + c1) *
                             (2 * (mean[PRODUCT][i] - product) + c2) /
                             ((squares + c1) * (mean[SQUARES][i] - squares + c2));
        window_sums->ssim_weight += mean[WEIGHT][i];
    }
}

void bhl_ssim_add_row(BhlSsim *window_sums, const BhlColours *a, const BhlColours *b)
{
    const int windows = window_sums->width - window_sums->across.side + 1;

    for (int i = 0; i < window_sums->width; i++) {
        const float error = squaref(a->c[0][i] - b->c[0][i]) + squaref(a->c[1][i] - b->c[1][i]) +
                            squaref(a->c[2][i] - b->c[2][i]);
        window_sums->error += (double)a->weight[i] * error;
        window_sums->error_weight += 3.0 * a->weight[i];
    }
    smooth_across(window_sums, a, b, windows);
    if (++window_sums->rows_seen >= window_sums->down.side)
        add_windows(window_sums, windows);
}

double bhl_ssim_mean(const BhlSsim *window_sums)
{
    return window_sums->ssim / window_sums->ssim_weight;
}

double bhl_ssim_psnr(const BhlSsim *window_sums)
{
    return 10 * log10(window_sums->error_weight / window_sums->error);
}
