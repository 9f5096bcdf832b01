/* Compares the EDM layer with WCT and AdaIN in the same cascade, on pairs cut to 512 x 512. */
#include "core/base/parallel.h"
#include "core/edm/rank.h"
#include "core/stylize/cascade.h"
#include "vips-op/common/libvips.h"

#include <math.h>

enum {
    SIDE = 512,
    DIRECTIONS_PER_CHANNEL = 4, /* as in the paper */
    ROUNDS = 3
};

/* Li et al. (2017): the mean and the covariance. */
static gboolean wct_layer(BhlFeatures *content, BhlFeatures *style, int threads, GError **error)
{
    g_autoptr(BhlWhitening) from = bhl_whitening_new(content, threads, error);
    g_autoptr(BhlWhitening) to = from ? bhl_whitening_new(style, threads, error) : NULL;

    if (!to)
        return FALSE;
    bhl_features_mix(content, &from->whiten, threads);
    bhl_features_mix(content, &to->colour, threads);
    return TRUE;
}

static double channel_variance(const BhlFeatures *features, int channel, double *mean)
{
    const float *values = bhl_features_plane(features, channel);
    const int n = bhl_features_count(features);
    double sum = 0, squares = 0;

#pragma omp simd reduction(+ : sum, squares)
    for (int i = 0; i < n; i++) {
        sum += values[i];
        squares += (double)values[i] * values[i];
    }
    *mean = sum / n;
    return MAX(squares / n - *mean * *mean, 0);
}

static void adain_channel(gconstpointer state, int channel)
{
    BhlFeatures *const *pair = state;
    float *values = bhl_features_plane(pair[0], channel);
    double from = 0, to = 0;
    const float scale = sqrt((channel_variance(pair[1], channel, &to) + 1e-5) /
                             (channel_variance(pair[0], channel, &from) + 1e-5));
    const float shift = to - scale * from;

    for (int i = 0; i < bhl_features_count(pair[0]); i++)
        values[i] = scale * values[i] + shift;
}

/* Huang and Belongie (2017): the mean and the variance of each channel. */
static gboolean adain_layer(BhlFeatures *content, BhlFeatures *style, int threads,
                            G_GNUC_UNUSED GError **error)
{
    bhl_parallel(threads, content->channels, adain_channel, (BhlFeatures *[]){content, style});
    return TRUE;
}

static const struct {
    const char *name;
    BhlLayer *layer;
} layers[] = {{"none", NULL}, {"AdaIN", adain_layer}, {"WCT", wct_layer}, {"EDM", bhl_edm_layer}};

static BhlKeyed *sorted_projection(const BhlFeatures *features, const float *direction)
{
    const int n = bhl_features_count(features);
    g_autoptr(BhlFeatures) line = bhl_features_new(n, 1, 1);
    BhlKeyed *ranks = g_new(BhlKeyed, (gsize)2 * n);

    memset(line->values, 0, sizeof(float) * n);
    for (int k = 0; k < features->channels; k++)
        for (int i = 0; i < n; i++)
            line->values[i] += direction[k] * bhl_features_plane(features, k)[i];
    bhl_rank_sort(line, 0, ranks, ranks + n);
    return ranks;
}

typedef struct {
    const BhlFeatures *result, *style;
    double *squares; /* the mean squared distance along each direction */
} Slices;

static void measure_slice(gconstpointer state, int index)
{
    const Slices *slices = state;
    const int channels = slices->style->channels, n = bhl_features_count(slices->style);
    g_autoptr(GRand) random = g_rand_new_with_seed(index);
    g_autofree float *direction = g_new0(float, channels);
    double length_squared = 0, sum = 0;

    for (int k = 0; k < channels; k++) {
        const double radius = sqrt(-2 * log(1 - g_rand_double(random)));
        direction[k] = radius * cos(2 * G_PI * g_rand_double(random));
        length_squared += direction[k] * direction[k];
    }
    g_autofree BhlKeyed *a = sorted_projection(slices->result, direction);
    g_autofree BhlKeyed *b = sorted_projection(slices->style, direction);
    for (int i = 0; i < n; i++)
        sum += pow(bhl_rank_value(a[i]) - bhl_rank_value(b[i]), 2);
    slices->squares[index] = sum / n / length_squared;
}

/* The sliced Wasserstein-2 distance from a to b, over the spread of b. */
static double distance(const BhlFeatures *a, const BhlFeatures *b, int threads)
{
    const int count = DIRECTIONS_PER_CHANNEL * b->channels;
    g_autofree double *squares = g_new0(double, count);
    double square = 0, variance = 0, mean = 0;

    bhl_parallel(threads, count, measure_slice, &(Slices){a, b, squares});
    for (int i = 0; i < count; i++)
        square += squares[i] / count;
    for (int k = 0; k < b->channels; k++)
        variance += channel_variance(b, k, &mean) / b->channels;
    return sqrt(square / variance);
}

static BhlFeatures *load_picture(const char *path)
{
    g_autoptr(VipsImage) small = NULL, srgb = NULL;
    BhlFeatures *picture = bhl_features_new(SIDE, SIDE, 3);

    if (vips_thumbnail(path, &small, SIDE, "crop", VIPS_INTERESTING_CENTRE, NULL) ||
        vips_colourspace(small, &srgb, VIPS_INTERPRETATION_sRGB, NULL) ||
        vips_image_wio_input(srgb))
        vips_error_exit(NULL);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < SIDE * SIDE; i++)
            bhl_features_plane(picture, k)[i] = srgb->data[i * srgb->Bands + k] / 255.0f;
    return picture;
}

/* The result, clipped as a file would be, and the seconds of the fastest round. */
static BhlFeatures *stylize(const BhlCascade *cascade, const BhlFeatures *content,
                            BhlFeatures *style, double *seconds)
{
    BhlFeatures *result = bhl_features_dup(content);
    GError *error = NULL;

    *seconds = cascade->layer ? INFINITY : 0;
    for (int round = 0; cascade->layer && round < ROUNDS; round++) {
        const gint64 start = g_get_monotonic_time();
        bhl_features_replace(&result,
                             bhl_cascade_run(cascade, content, &(BhlStyle){style, 1}, 1, &error));
        if (!result)
            vips_error_exit("%s", error->message);
        *seconds = fmin(*seconds, (g_get_monotonic_time() - start) / 1e6);
    }
    for (gsize i = 0; i < 3 * result->stride; i++)
        result->values[i] = MIN(result->values[i], 1);
    return result;
}

/* Each level's distance from the style: of the layer's own output on the content's features, and of
 * the whole cascade's result when it is encoded again. */
static void add_distances(const BhlCascade *cascade, const BhlFeatures *content,
                          const BhlFeatures *style, const BhlFeatures *result, double *sums)
{
    for (int level = 0; level < BHL_LEVELS; level++) {
        const BhlNetwork *encoder = &cascade->model->encoders[level];
        const int threads = cascade->threads;
        g_autoptr(BhlFeatures) wanted = bhl_network_run(encoder, style, threads);
        g_autoptr(BhlFeatures) spent = bhl_features_dup(wanted);
        g_autoptr(BhlFeatures) matched = bhl_network_run(encoder, content, threads);
        g_autoptr(BhlFeatures) again = bhl_network_run(encoder, result, threads);
        if (cascade->layer && !cascade->layer(matched, spent, threads, NULL))
            vips_error_exit("the layer failed");
        sums[level] += distance(matched, wanted, threads);
        sums[BHL_LEVELS + level] += distance(again, wanted, threads);
    }
}

static void print_row(const char *name, const BhlCascade *cascade, char **paths, int pairs)
{
    double distances[2 * BHL_LEVELS] = {0}, total_seconds = 0;

    for (int pair = 0; pair < pairs; pair++) {
        double seconds = 0;
        g_autoptr(BhlFeatures) content = load_picture(paths[2 * pair]);
        g_autoptr(BhlFeatures) style = load_picture(paths[2 * pair + 1]);
        g_autoptr(BhlFeatures) result = stylize(cascade, content, style, &seconds);
        total_seconds += seconds;
        add_distances(cascade, content, style, result, distances);
    }
    g_print("| %s |", name);
    for (int i = 0; i < 2 * BHL_LEVELS; i++)
        g_print(" %.3f |", distances[i] / pairs);
    g_print(" %.2f |\n", total_seconds / pairs);
}

int main(int argc, char **argv)
{
    g_autofree char *bytes = NULL;
    g_autoptr(BhlModel) model = NULL;
    GError *error = NULL;
    gsize size = 0;

    if (VIPS_INIT(argv[0]) || argc < 4 || argc % 2)
        vips_error_exit("give MODEL CONTENT STYLE [CONTENT STYLE]...");
    if (!g_file_get_contents(argv[1], &bytes, &size, &error) ||
        !(model = bhl_model_parse((const guint8 *)bytes, size, &error)))
        vips_error_exit("%s", error->message);
    g_print("| Layer | Output, level 1 | 2 | 3 | 4 | Result, level 1 | 2 | 3 | 4 | Seconds |\n"
            "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
    for (gsize i = 0; i < G_N_ELEMENTS(layers); i++)
        print_row(
            layers[i].name,
            &(BhlCascade){model, layers[i].layer, (1 << BHL_LEVELS) - 1, 1, vips_concurrency_get()},
            argv + 2, argc / 2 - 1);
    return 0;
}
