/* The real model, BHL_EDM_MODEL, against outputs that were computed apart from this project in
 * double precision, in the folder BHL_EDM_REFERENCE. Without them, this test is skipped. */
#include "tests/edm/seeded.h"
#include "tests/vips-op/pictures.h"

#include <math.h>

constexpr int SKIPPED = 77;

static VipsImage *reference_image(const char *name)
{
    g_autofree char *path = g_build_filename(g_getenv("BHL_EDM_REFERENCE"), name, NULL);

    return in_memory(load(path));
}

static BhlFeatures *reference_picture(const char *name)
{
    const VipsImage *image = reference_image(name);
    BhlFeatures *picture = bhl_features_new(image->Xsize, image->Ysize, 3);

    for (int i = 0; i < 3 * bhl_features_count(picture); i++)
        bhl_features_plane(picture, i % 3)[i / 3] = image->data[i] / 255.0f;
    return picture;
}

/* The numbers of each row of a table whose first column is key, less that column. */
typedef struct {
    int count;
    double rows[128][7];
} Table;

static Table read_table(const char *name, const char *key)
{
    g_autofree char *path = g_build_filename(g_getenv("BHL_EDM_REFERENCE"), name, NULL);
    g_autofree char *text = NULL;
    Table table = {};

    ck_assert(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && table.count < 128; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "\t", 8);
        if (g_strcmp0(cells[0], key) != 0)
            continue;
        for (int i = 1; cells[i]; i++)
            table.rows[table.count][i - 1] = g_ascii_strtod(cells[i], NULL);
        table.count++;
    }
    ck_assert_int_gt(table.count, 0);
    return table;
}

typedef struct {
    double mean, square, least, most;
} Summary;

static Summary summarise(const BhlFeatures *features, int first, int channels)
{
    const double total = (double)bhl_features_count(features) * channels;
    Summary summary = {0, 0, INFINITY, -INFINITY};

    for (int k = first; k < first + channels; k++)
        for (int i = 0; i < bhl_features_count(features); i++) {
            const double value = bhl_features_plane(features, k)[i];
            summary =
                (Summary){summary.mean + value / total, summary.square + value * value / total,
                          MIN(summary.least, value), MAX(summary.most, value)};
        }
    return summary;
}

static void assert_row(const double *row, const double *found, int count, double limit)
{
    for (int i = 0; i < count; i++)
        ck_assert_double_eq_tol(found[i], row[i], limit);
}

static void check_layers(const BhlNetwork *network, const char *name, int level, BhlFeatures **in)
{
    for (int i = 0; i < network->count; i++) {
        g_autofree char *key = g_strdup_printf("%s%d.%d", name, level + 1, i);
        const Table table = read_table("layers.tsv", key);
        bhl_features_replace(in, bhl_stage_run(&network->stages[i], *in, 2));
        const BhlFeatures *out = *in;
        const Summary all = summarise(out, 0, out->channels);
        assert_row(table.rows[0],
                   (double[]){out->height, out->width, out->channels, all.mean, sqrt(all.square),
                              all.least, all.most},
                   7, 1e-3);
    }
}

static void check_features(const BhlFeatures *features, const char *level)
{
    const Table table = read_table("features.tsv", level);

    ck_assert_int_eq(table.count, features->channels);
    for (int k = 0; k < features->channels; k++) {
        const float *plane = bhl_features_plane(features, k);
        const Summary one = summarise(features, k, 1);
        assert_row(table.rows[k],
                   (double[]){k, one.mean, sqrt(MAX(one.square - one.mean * one.mean, 0)), one.most,
                              plane[0], plane[bhl_features_count(features) - 1],
                              plane[3 * features->width + 5]},
                   7, 1e-3);
    }
}

static void check_decoded(BhlFeatures *picture, const char *level)
{
    const Table table = read_table("decoded.tsv", level);
    g_autofree char *name = g_strdup_printf("decoded%s.png", level);
    g_autoptr(BhlFeatures) expected = reference_picture(name);

    for (int i = 0; i < table.count; i++)
        for (int k = 0; k < 3; k++) {
            const double *row = table.rows[i];
            ck_assert_double_eq_tol(
                bhl_features_plane(picture, k)[(int)(row[0] * picture->width + row[1])], row[2 + k],
                1e-4);
        }
    for (gsize i = 0; i < 3 * picture->stride; i++)
        picture->values[i] = MIN(picture->values[i], 1);
    ck_assert_double_le(worst_feature_difference(picture, expected), 1 / 255.0);
}

START_TEST(each_round_trip_agrees_layer_by_layer)
{
    const char level[] = {'1' + _i, 0};
    g_autoptr(BhlModel) model = real_model();
    g_autoptr(BhlFeatures) features = reference_picture("input.png");

    check_layers(&model->encoders[_i], "enc", _i, &features);
    check_features(features, level);
    check_layers(&model->decoders[_i], "dec", _i, &features);
    check_decoded(features, level);
}

/* Sorting magnifies rounding, so single values may be far off. */
START_TEST(the_operation_is_within_40_db_of_the_cascade)
{
    g_autoptr(VipsImage) out = NULL;

    ck_assert_int_eq(vips_edm_stylize(reference_image("input.png"), reference_image("style.png"),
                                      &out, "model", g_getenv("BHL_EDM_MODEL"), NULL),
                     0);
    VipsImage *gap = op("subtract left right", out, reference_image("cascade.png"));
    const double psnr = 10 * log10(255 * 255 / average(op("multiply left right", gap, gap)));
    g_print("PSNR against the reference cascade: %.1f dB\n", psnr);
    ck_assert_double_ge(psnr, 40);
}

void add_tests(TCase *tests)
{
    if (!g_getenv("BHL_EDM_MODEL") || !g_getenv("BHL_EDM_REFERENCE"))
        _Exit(SKIPPED);
    add_picture_fixture(tests);
    tcase_add_loop_test(tests, each_round_trip_agrees_layer_by_layer, 0, BHL_LEVELS);
    tcase_add_test(tests, the_operation_is_within_40_db_of_the_cascade);
}
