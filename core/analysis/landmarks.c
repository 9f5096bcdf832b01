#include "core/analysis/landmarks.h"

#include "core/base/arithmetic.h"

constexpr int LEVELS = 6;
constexpr int LEAST_SIDE = 16;
constexpr int MOST_RADIUS = 16;

constexpr float FIRST_SIZE = 1.2f;
constexpr float SIZE_RATIO = 1.3f;
constexpr float LEAST_CONTRAST = 0.03f;

typedef struct {
    int width, height;
    float *values;
} Plane;

static void blur(const Plane *in, const Plane *out, float sigma)
{
    const int radius = MIN((int)ceilf(2.5f * sigma), MOST_RADIUS), width = in->width;
    g_autofree float *padded = g_new(float, width + 2 * radius);
    float taps[MOST_RADIUS + 1], total = 0, *line = padded + radius;

    for (int d = 0; d <= radius; d++) {
        taps[d] = expf(-0.5f * squaref(d / sigma)) * (d ? 1 : 0.5f);
        total += 2 * taps[d];
    }
    for (int y = 0; y < in->height; y++) {
        float *row = out->values + y * width;
        memset(line, 0, sizeof(float) * width);
        memset(row, 0, sizeof(float) * width);
        for (int d = 0; d <= radius; d++) {
            const float *above = in->values + MAX(y - d, 0) * width, tap = taps[d] / total;
            const float *below = in->values + MIN(y + d, in->height - 1) * width;
#pragma omp simd
            for (int x = 0; x < width; x++)
                line[x] += tap * (above[x] + below[x]);
        }
        for (int d = 1; d <= radius; d++) {
            line[-d] = line[0];
            line[width - 1 + d] = line[width - 1];
        }
        for (int d = 0; d <= radius; d++) {
            const float tap = taps[d] / total;
#pragma omp simd
            for (int x = 0; x < width; x++)
                row[x] += tap * (line[x - d] + line[x + d]);
        }
    }
}

/* The determinant of the Hessian, which is high at blobs and not along edges. */
static void find_blobness(const Plane *plane, float *blobness)
{
    const int w = plane->width;
    const float *v = plane->values;

#pragma omp simd
    for (int i = w + 1; i < w * (plane->height - 1) - 1; i++) {
        float xx = v[i - 1] + v[i + 1] - 2 * v[i], yy = v[i - w] + v[i + w] - 2 * v[i];
        float xy = (v[i - w - 1] + v[i + w + 1] - v[i - w + 1] - v[i + w - 1]) / 4;
        blobness[i] = xx * yy - xy * xy;
    }
}

typedef struct {
    BhlLandmark at;
    float strength;
} Peak;

static int strongest_first(gconstpointer a, gconstpointer b)
{
    const float first = ((const Peak *)a)->strength, second = ((const Peak *)b)->strength;
    return (first < second) - (first > second);
}

static float summit(float before, float at, float after)
{
    return (after - before) / (2 * (2 * at - before - after));
}

static GArray *find_peaks(const BhlSamples *samples, const float *blobness, float size)
{
    const int w = samples->width, margin = MAX((int)(2 * size), 2);
    const float least = squaref(LEAST_CONTRAST / (size * size));
    GArray *peaks = g_array_new(FALSE, FALSE, sizeof(Peak));
    g_autofree int *is_peak = g_new(int, w);

    for (int y = margin; y < samples->height - margin; y++) {
        const float *b = blobness + y * w;
#pragma omp simd
        for (int x = margin; x < w - margin; x++)
            is_peak[x] =
                b[x] >
                maxf(maxf(maxf(maxf(b[x - 1], b[x + 1]), maxf(b[x - w], b[x + w])),
                          maxf(maxf(b[x - w - 1], b[x - w + 1]), maxf(b[x + w - 1], b[x + w + 1]))),
                     least);
        for (int x = margin; x < w - margin; x++)
            if (is_peak[x] && samples->lab->weight[y * w + x] > 0) {
                Peak peak = {{x + summit(b[x - 1], b[x], b[x + 1]),
                              y + summit(b[x - w], b[x], b[x + w]), size},
                             b[x]};
                g_array_append_val(peaks, peak);
            }
    }
    g_array_sort(peaks, strongest_first);
    return peaks;
}

static float read_between(const Plane *plane, float x, float y)
{
    x = clampf(x, 0, plane->width - 1.01f);
    y = clampf(y, 0, plane->height - 1.01f);
    const float *v = plane->values + (int)y * plane->width + (int)x, across = x - (int)x;
    const float top = v[0] + across * (v[1] - v[0]);
    const float bottom = v[plane->width] + across * (v[plane->width + 1] - v[plane->width]);
    return top + (y - (int)y) * (bottom - top);
}

/* Each value is taken against its neighbours, or one slope of light would outweigh all detail. */
static void describe(const Plane *plane, BhlLandmark at, float *pattern)
{
    enum {
        SIDE = BHL_PATTERN_SIDE
    };
    const float spacing = 1.6f * at.size, middle = (SIDE - 1) / 2.0f;
    float raw[SIDE][SIDE], mean = 0, length = 1e-12f;

    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            raw[y][x] =
                read_between(plane, at.x + (x - middle) * spacing, at.y + (y - middle) * spacing);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) {
            float around = raw[MAX(y - 1, 0)][x] + raw[MIN(y + 1, SIDE - 1)][x] +
                           raw[y][MAX(x - 1, 0)] + raw[y][MIN(x + 1, SIDE - 1)];
            pattern[y * SIDE + x] = raw[y][x] - 0.2f * around;
            mean += pattern[y * SIDE + x] / BHL_PATTERN_SIZE;
        }
    for (int i = 0; i < BHL_PATTERN_SIZE; i++) {
        pattern[i] -= mean;
        length += squaref(pattern[i]);
    }
    for (int i = 0; i < BHL_PATTERN_SIZE; i++)
        pattern[i] /= sqrtf(length);
}

/* Unseen pixels must leave no trace, so they are filled with one grey. */
static void take_lightness(const BhlColours *lab, float *values)
{
    for (int i = 0; i < lab->n; i++)
        values[i] = lab->weight[i] > 0 ? lab->c[0][i] : 50;
}

BhlLandmarks *bhl_landmarks_find(const BhlSamples *samples)
{
    const int n = samples->lab->n;
    BhlLandmarks *landmarks = g_new(BhlLandmarks, 1);
    g_autofree float *memory = g_new0(float, (gsize)3 * n);
    Plane planes[2] = {{samples->width, samples->height, memory},
                       {samples->width, samples->height, memory + n}};
    float *blobness = memory + 2 * n, size = FIRST_SIZE, blurred = 0.5f;

    landmarks->n = 0;
    take_lightness(samples->lab, planes[0].values);
    for (int level = 0; level < LEVELS && MIN(samples->width, samples->height) >= LEAST_SIDE;
         level++) {
        const Plane *plane = &planes[(level + 1) % 2];
        blur(&planes[level % 2], plane, sqrtf(size * size - blurred * blurred));
        find_blobness(plane, blobness);
        g_autoptr(GArray) peaks = find_peaks(samples, blobness, size);
        /* Fine levels have more blobs, and get more room. */
        const int room = (BHL_MAX_LANDMARKS - landmarks->n) * 2 / (LEVELS - level + 1);
        for (int i = 0; i < MIN((int)peaks->len, room); i++) {
            landmarks->at[landmarks->n] = g_array_index(peaks, Peak, i).at;
            describe(plane, landmarks->at[landmarks->n], landmarks->patterns[landmarks->n]);
            landmarks->n++;
        }
        blurred = size;
        size *= SIZE_RATIO;
    }
    return landmarks;
}
