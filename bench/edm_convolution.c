/* Compares our 3 x 3 convolution with OpenBLAS's sgemm on unfolded rows, on one thread, for the
 * shapes that the model has at 512 x 512. */
#include "core/stylize/network.h"

#include <cblas.h>
#include <math.h>
#include <time.h>

constexpr int ROUNDS = 7;
constexpr int STRIP = 512; /* positions unfolded at once, so that they stay in the cache */

static const struct {
    int inputs, outputs, side;
} shapes[] = {{3, 16, 512},  {16, 16, 512}, {32, 32, 256},
              {64, 64, 128}, {64, 128, 64}, {16, 3, 512}};

static void unfold_row(const BhlFeatures *in, int y, float *columns)
{
    const int width = in->width;

    for (int k = 0; k < in->channels; k++)
        for (int dy = -1; dy <= 1; dy++, columns += 3 * STRIP) {
            const float *row = bhl_features_plane(in, k) + bhl_mirror(y + dy, in->height) * width;
            columns[0] = row[1];
            memcpy(columns + 1, row, sizeof(float) * (width - 1));
            memcpy(columns + STRIP, row, sizeof(float) * width);
            memcpy(columns + 2 * STRIP, row + 1, sizeof(float) * (width - 1));
            columns[2 * STRIP + width - 1] = row[width - 2];
        }
}

static BhlFeatures *by_openblas(const BhlStage *stage, const BhlFeatures *in,
                                [[maybe_unused]] int threads)
{
    const BhlConvolution *convolution = &stage->convolution;
    const int depth = 9 * in->channels;
    BhlFeatures *out = bhl_features_new(in->width, in->height, convolution->outputs);
    g_autofree float *columns = g_new(float, (gsize)depth *STRIP);

    for (int start = 0; start < bhl_features_count(in); start += STRIP) {
        for (int done = 0; done < STRIP; done += in->width)
            unfold_row(in, (start + done) / in->width, columns + done);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, out->channels, STRIP, depth, 1,
                    convolution->weight, depth, columns, STRIP, 0, out->values + start,
                    out->stride);
        for (int k = 0; k < out->channels; k++) {
            float *sums = bhl_features_plane(out, k) + start;
            const float bias = convolution->bias[k];
            for (int i = 0; i < STRIP; i++)
                sums[i] = MAX(sums[i] + bias, 0);
        }
    }
    return out;
}

static void randomise(float *values, gsize count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(count);

    for (gsize i = 0; i < count; i++)
        values[i] = g_rand_double_range(random, -1, 1);
}

static void print_row(int inputs, int outputs, int side)
{
    g_autofree float *weight = g_new(float, (gsize)(9 * inputs + 1) * outputs);
    g_autoptr(BhlFeatures) in = bhl_features_new(side, side, inputs);
    const BhlStage stage = {BHL_RESIZE_NONE, {inputs, outputs, 3, weight + outputs, weight, 0}};
    BhlFeatures *out[2] = {NULL};
    double rate[2] = {};

    randomise(weight, (gsize)(9 * inputs + 1) * outputs);
    randomise(in->values, in->stride * inputs);
    for (int round = 0; round < 2 * ROUNDS; round++) {
        const int way = round % 2;
        const clock_t start = clock();
        bhl_features_replace(&out[way], (way ? by_openblas : bhl_stage_run)(&stage, in, 1));
        rate[way] = fmax(rate[way], 18e-9 * inputs * outputs * side * side * CLOCKS_PER_SEC /
                                        (clock() - start));
    }
    for (gsize i = 0; i < out[0]->stride * outputs; i++)
        g_assert_cmpfloat_with_epsilon(out[0]->values[i], out[1]->values[i], 1e-3);
    g_print("| %d to %d | %d | %.0f | %.0f | %.2f |\n", inputs, outputs, side, rate[0], rate[1],
            rate[0] / rate[1]);
    bhl_features_free(out[0]);
    bhl_features_free(out[1]);
}

int main(void)
{
    openblas_set_num_threads(1);
    g_print("| Channels | Side | Ours, GFLOP/s | OpenBLAS (%s) | Ratio |\n|---|--:|--:|--:|--:|\n",
            openblas_get_corename());
    for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++)
        print_row(shapes[i].inputs, shapes[i].outputs, shapes[i].side);
    return 0;
}
