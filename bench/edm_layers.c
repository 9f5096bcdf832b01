/* Compares the cascade with the hourglass, and in each the EDM layer with simpler ones, by their
 * distance from the style and by CPU time. Prints Markdown tables. */
#include "core/base/parallel.h"
#include "core/edm/rank.h"
#include "core/stylize/stylize.h"
#include "vips-op/common/libvips.h"

#include <math.h>
#include <time.h>

constexpr int SIDE = 512;                 /* pixels, for the distances */
constexpr int DIRECTIONS_PER_CHANNEL = 4; /* as in the paper */
constexpr int ROUNDS = 3;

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

/* Huang and Belongie (2017): the mean and the variance of each channel. */
static gboolean adain_layer(BhlFeatures *content, BhlFeatures *style, int threads,
                            [[maybe_unused]] GError **error)
{
    g_autofree BhlChannelMoments *wanted = g_new0(BhlChannelMoments, style->channels);

    bhl_adain_add_moments(wanted, 1, style, threads);
    bhl_adain(content, wanted, threads);
    return TRUE;
}

/* Shows how much of the distance at the coarse levels is caused at the fine ones. */
static gboolean mixed_layer(BhlFeatures *content, BhlFeatures *style, int threads, GError **error)
{
    return (content->width < SIDE / 2 ? bhl_edm_layer : wct_layer)(content, style, threads, error);
}

typedef struct {
    const char *name;
    BhlStylize *network; /* NULL leaves the content as it is */
    BhlLayer *layer;
    guint levels;
    gboolean timed;
} Method;

static const Method methods[] = {
    {"None"},
    {"Cascade, AdaIN", bhl_stylize_cascade, adain_layer, 0xf},
    {"Cascade, WCT", bhl_stylize_cascade, wct_layer, 0xf, TRUE},
    {"Cascade, EDM", bhl_stylize_cascade, bhl_edm_layer, 0xf, TRUE},
    {"Cascade, EDM at 4 and 3, then WCT", bhl_stylize_cascade, mixed_layer, 0xf},
    {"Cascade, WCT at 4 alone", bhl_stylize_cascade, wct_layer, 0x8},
    {"Cascade, EDM at 4 alone", bhl_stylize_cascade, bhl_edm_layer, 0x8},
    {"Hourglass, AdaIN", bhl_stylize_hourglass, adain_layer, 0xf},
    {"Hourglass, EDM", bhl_stylize_hourglass, bhl_edm_layer, 0xf, TRUE},
};

constexpr int METHODS = G_N_ELEMENTS(methods);

static void sort_channel(gconstpointer state, int channel)
{
    const BhlFeatures *features = state;
    const int n = bhl_features_count(features);
    g_autofree BhlKeyed *ranks = g_new(BhlKeyed, (gsize)2 * n);

    bhl_rank_sort(features, channel, ranks, ranks + n);
    for (int i = 0; i < n; i++)
        bhl_features_plane(features, channel)[i] = bhl_rank_value(ranks[i]);
}

/* The sorted projections on random unit vectors, which are the same in every call. */
static BhlFeatures *slices_of(const BhlFeatures *features, int threads)
{
    const int channels = features->channels, count = DIRECTIONS_PER_CHANNEL * channels;
    g_autofree float *directions = g_new(float, (gsize)count *channels);
    g_autofree float *zeros = g_new0(float, count);

    for (int i = 0; i < count; i++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(i);
        float *direction = directions + i * channels;
        double squares = 0;
        for (int k = 0; k < channels; k++) {
            const double radius = sqrt(-2 * log(1 - g_rand_double(random))); /* Box and Muller */
            direction[k] = radius * cos(2 * G_PI * g_rand_double(random));
            squares += direction[k] * direction[k];
        }
        for (int k = 0; k < channels; k++)
            direction[k] /= sqrt(squares);
    }
    BhlFeatures *slices = bhl_stage_run(
        &(BhlStage){BHL_RESIZE_NONE, {channels, count, 1, directions, zeros, -INFINITY}}, features,
        threads);
    bhl_parallel(threads, count, sort_channel, slices);
    return slices;
}

/* A style at one level. */
typedef struct {
    BhlFeatures *slices;
    double variance; /* the mean of its channels' */
} Target;

static Target target_of(const BhlNetwork *encoder, const BhlFeatures *style, int threads)
{
    g_autoptr(BhlFeatures) features = bhl_network_run(encoder, style, threads);
    const int n = features->channels;
    g_autofree double *mean = g_new(double, n), *covariance = g_new(double, (gsize)n *n);
    Target target = {slices_of(features, threads), 0};

    bhl_features_moments(features, threads, mean, covariance);
    for (int k = 0; k < n; k++)
        target.variance += covariance[k * n + k] / n;
    return target;
}

/* The sliced Wasserstein-2 distance of a picture's features, over the style's deviation. */
static double distance(const BhlNetwork *encoder, const BhlFeatures *picture, const Target *target,
                       int threads)
{
    g_autoptr(BhlFeatures) features = bhl_network_run(encoder, picture, threads);
    g_autoptr(BhlFeatures) slices = slices_of(features, threads);
    double squares = 0;

    bhl_features_blend(slices, 1, target->slices, -1);
    for (gsize i = 0; i < slices->stride * slices->channels; i++)
        squares += slices->values[i] * slices->values[i];
    return sqrt(squares / slices->channels / bhl_features_count(slices) / target->variance);
}

static BhlFeatures *load_picture(const char *path, int side)
{
    g_autoptr(VipsImage) small = NULL, srgb = NULL;
    BhlFeatures *picture = bhl_features_new(side, side, 3);

    if (vips_thumbnail(path, &small, side, "crop", VIPS_INTERESTING_CENTRE, NULL) ||
        vips_colourspace(small, &srgb, VIPS_INTERPRETATION_sRGB, NULL) ||
        vips_image_wio_input(srgb))
        vips_error_exit(NULL);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < side * side; i++)
            bhl_features_plane(picture, k)[i] = srgb->data[i * srgb->Bands + k] / 255.0f;
    return picture;
}

/* The result, clipped as a file would be. */
static BhlFeatures *stylize(const BhlModel *model, const Method *method, const BhlFeatures *content,
                            BhlFeatures *style)
{
    const BhlStylizeOptions options = {model, method->layer, method->levels, 1,
                                       vips_concurrency_get()};
    GError *error = NULL;

    if (!method->network)
        return bhl_features_dup(content);
    BhlFeatures *result = method->network(&options, content, &(BhlStyle){style, 1}, 1, &error);
    if (!result)
        vips_error_exit("%s", error->message);
    for (gsize i = 0; i < 3 * result->stride; i++)
        result->values[i] = MIN(result->values[i], 1);
    return result;
}

static void add_distances(const BhlModel *model, const char *prefix, char **pair,
                          double sums[METHODS][BHL_LEVELS])
{
    const int threads = vips_concurrency_get();
    g_autoptr(BhlFeatures) content = load_picture(pair[0], SIDE);
    g_autoptr(BhlFeatures) style = load_picture(pair[1], SIDE);
    Target targets[BHL_LEVELS];

    for (int level = 0; level < BHL_LEVELS; level++)
        targets[level] = target_of(&model->encoders[level], style, threads);
    for (int i = 0; i < METHODS; i++) {
        if (!g_str_has_prefix(methods[i].name, prefix))
            continue;
        g_autoptr(BhlFeatures) result = stylize(model, &methods[i], content, style);
        for (int level = 0; level < BHL_LEVELS; level++)
            sums[i][level] += distance(&model->encoders[level], result, &targets[level], threads);
    }
    for (int level = 0; level < BHL_LEVELS; level++)
        bhl_features_free(targets[level].slices);
}

static void print_distances(const BhlModel *model, const char *prefix, char **paths, int pairs)
{
    double sums[METHODS][BHL_LEVELS] = {};

    for (int pair = 0; pair < pairs; pair++)
        add_distances(model, prefix, paths + 2 * pair, sums);
    g_print("| Method | Level 1 | 2 | 3 | 4 | Mean |\n|---|--:|--:|--:|--:|--:|\n");
    for (int i = 0; i < METHODS; i++) {
        double total = 0;
        if (!g_str_has_prefix(methods[i].name, prefix))
            continue;
        g_print("| %s |", methods[i].name);
        for (int level = 0; level < BHL_LEVELS; level++) {
            g_print(" %.3f |", sums[i][level] / pairs);
            total += sums[i][level];
        }
        g_print(" %.3f |\n", total / pairs / BHL_LEVELS);
    }
}

/* Of all threads together, in the fastest round. */
static double cpu_seconds(const BhlModel *model, const Method *method, char **pair, int side)
{
    g_autoptr(BhlFeatures) content = load_picture(pair[0], side);
    g_autoptr(BhlFeatures) style = load_picture(pair[1], side);
    double least = INFINITY;

    for (int round = 0; round < ROUNDS; round++) {
        const clock_t start = clock();
        bhl_features_free(stylize(model, method, content, style));
        least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    return least;
}

static void print_times(const BhlModel *model, char **pair)
{
    double cascade = 0, hourglass = 0;

    g_print("| Method | CPU seconds at 256 pixels | 512 | 1024 |\n|---|--:|--:|--:|\n");
    for (const Method *method = methods; method < methods + METHODS; method++) {
        double seconds = 0;
        if (!method->timed)
            continue;
        g_print("| %s |", method->name);
        for (int side = 256; side <= 1024; side *= 2) {
            seconds = cpu_seconds(model, method, pair, side);
            g_print(" %.2f |", seconds);
        }
        g_print("\n");
        if (method->layer == bhl_edm_layer)
            *(method->network == bhl_stylize_cascade ? &cascade : &hourglass) = seconds;
    }
    g_print("\nAt 1024 pixels the hourglass takes %.2f of the cascade's CPU time.\n\n",
            hourglass / cascade);
}

int main(int argc, char **argv)
{
    g_autofree char *bytes = NULL, *only = NULL;
    const GOptionEntry entries[] = {{"only", 0, 0, G_OPTION_ARG_STRING, &only,
                                     "Time nothing, and measure the methods whose names begin so",
                                     "PREFIX"},
                                    {}};
    g_autoptr(GOptionContext) context = g_option_context_new("MODEL CONTENT STYLE...");
    g_autoptr(BhlModel) model = NULL;
    GError *error = NULL;
    gsize size = 0;

    g_option_context_add_main_entries(context, entries, NULL);
    if (VIPS_INIT(argv[0]) || !g_option_context_parse(context, &argc, &argv, NULL) || argc < 4 ||
        argc % 2)
        vips_error_exit("give [--only PREFIX] MODEL CONTENT STYLE [CONTENT STYLE]...");
    if (!g_file_get_contents(argv[1], &bytes, &size, &error) ||
        !(model = bhl_model_parse((const guint8 *)bytes, size, &error)))
        vips_error_exit("%s", error->message);
    if (!model->hourglass.count)
        vips_error_exit("the model lacks the hourglass; make it again with bhl-edm-model");
    if (!only)
        print_times(model, argv + 2);
    print_distances(model, only ? only : "", argv + 2, argc / 2 - 1);
    return 0;
}
