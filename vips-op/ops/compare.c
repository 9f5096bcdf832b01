/* bhl_compare: how much of the source a result kept, and how near it came to the example. */
#include "core/metrics/distances.h"
#include "core/metrics/ssim.h"
#include "vips-op/common/failure.h"
#include "vips-op/operation.h"
#include "vips-op/read/picture.h"
#include "vips-op/read/spool.h"

#include <lcms2.h>
#include <math.h>

BHL_EXPORT BhlBuild bhl_compare_build;

enum {
    SOURCE,
    EXAMPLE,
    RESULT,
    ROLES
};

/* Roles that are given one image share what was read of it. */
typedef struct {
    BhlPicture *picture;
    BhlSamples *samples;
} Reading;

typedef struct {
    Reading own[ROLES];
    const Reading *of[ROLES];
} Readings;

static void readings_clear(Readings *readings)
{
    for (int role = 0; role < ROLES; role++) {
        g_clear_pointer(&readings->own[role].picture, bhl_picture_free);
        g_clear_pointer(&readings->own[role].samples, bhl_samples_unref);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Readings, readings_clear)

static gboolean read_all(const BhlOperation *operation, Readings *readings, GError **error)
{
    static const char *const names[ROLES] = {"source", "example", "result"};
    VipsImage *const images[ROLES] = {operation->source, operation->examples[0], operation->result};

    for (int role = 0; role < ROLES; role++) {
        int first = 0;
        while (images[first] != images[role])
            first++;
        Reading *reading = &readings->own[first];
        const gboolean keep = role != EXAMPLE || images[EXAMPLE] == images[RESULT];
        readings->of[role] = reading;
        if (first == role &&
            !((reading->picture = bhl_picture_open(images[role], error)) &&
              bhl_picture_read(reading->picture, keep, NULL, &reading->samples, error)))
            return bhl_blame(names[role], error);
    }
    return TRUE;
}

/* Colours outside sRGB get values outside 0 to 1. srgb is NULL if that is the picture's space. */
static void read_as_srgb(const BhlEncoding *encoding, const BhlSpace *srgb, const VipsPel *pixels,
                         const BhlColours *row)
{
    const gsize pixel_bytes = bhl_encoding_pixel_bytes(encoding);
    float triples[3 * BHL_BLOCK];

    for (int start = 0; start < row->n; start += BHL_BLOCK) {
        const BhlColours part = bhl_colours_view(row, start, BHL_BLOCK);
        bhl_encoding_read(encoding, pixels + start * pixel_bytes, triples, part.n);
        bhl_colour_kernels()->unpack(encoding->depth, triples, &part);
        if (srgb) {
            bhl_space_to_linear(&encoding->space, &part);
            bhl_space_change_primaries(&encoding->space, srgb, &part);
            bhl_space_from_linear(srgb, &part);
        }
    }
    for (int i = 0; i < row->n; i++)
        row->weight[i] = 1;
    for (int i = 0; encoding->alpha_band && i < row->n; i++)
        row->weight[i] = bhl_encoding_opacity(encoding, pixels + i * pixel_bytes);
}

/* Values this large are not colours, and their squares would swamp the rest. */
static void drop_wild_pixels(const BhlColours *a, const BhlColours *b)
{
    for (int i = 0; i < a->n; i++) {
        float size = 0;
        for (int k = 0; k < 3; k++)
            size += fabsf(a->c[k][i]) + fabsf(b->c[k][i]);
        for (int k = 0; !(size < 1e4f) && k < 3; k++)
            a->c[k][i] = b->c[k][i] = a->weight[i] = 0;
    }
}

typedef struct {
    const BhlPicture *source, *result;
    BhlColours *before, *after;
    BhlSsim *window_sums;
    const BhlSpace *srgb[2]; /* for read_as_srgb(), of the source and the result */
} Rows;

static gboolean compare_row(gpointer state, int y, const VipsPel *pixels, GError **error)
{
    const Rows *rows = state;
    /* A region belongs to one thread, and rows arrive on several. */
    g_autoptr(VipsRegion) region = vips_region_new(rows->result->image);

    if (vips_region_prepare(region, &(VipsRect){0, y, rows->after->n, 1}))
        return bhl_vips_failed(error);
    read_as_srgb(rows->source->encoding, rows->srgb[0], pixels, rows->before);
    read_as_srgb(rows->result->encoding, rows->srgb[1], VIPS_REGION_ADDR(region, 0, y),
                 rows->after);
    if (rows->source->encoding->depth == BHL_DEPTH_FLOAT ||
        rows->result->encoding->depth == BHL_DEPTH_FLOAT)
        drop_wild_pixels(rows->before, rows->after);
    bhl_ssim_add_row(rows->window_sums, rows->before, rows->after);
    return TRUE;
}

static BhlSsim *compare_rows(const BhlPicture *source, const BhlPicture *result, GError **error)
{
    g_autoptr(BhlSsim) window_sums = bhl_ssim_new(source->image->Xsize, source->image->Ysize);
    g_autoptr(BhlColours) before = bhl_colours_new(source->image->Xsize);
    g_autoptr(BhlColours) after = bhl_colours_new(source->image->Xsize);
    Rows rows = {source, result, before, after, window_sums};
    BhlSpace srgb;

    bhl_space_init_srgb(&srgb);
    rows.srgb[0] = bhl_space_equal(&source->encoding->space, &srgb) ? NULL : &srgb;
    rows.srgb[1] = bhl_space_equal(&result->encoding->space, &srgb) ? NULL : &srgb;
    return bhl_spool(source->image, compare_row, &rows, NULL, error) ? g_steal_pointer(&window_sums)
                                                                     : NULL;
}

/* Pictures of one size are sampled at the same places. */
static double mean_delta_e(const BhlColours *a, const BhlColours *b)
{
    double sum = 0;

    for (int i = 0; i < a->n; i++)
        if (a->weight[i] > 0 && b->weight[i] > 0)
            sum += a->weight[i] * cmsCIE2000DeltaE(&(cmsCIELab){a->c[0][i], a->c[1][i], a->c[2][i]},
                                                   &(cmsCIELab){b->c[0][i], b->c[1][i], b->c[2][i]},
                                                   1, 1, 1);
    return sum;
}

static void set_figure(BhlOperation *operation, GString *report, const char *name, double value)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];

    g_object_set(operation, name, value, NULL);
    g_string_append_printf(report, "%s%s=%s", report->len ? " " : "", name,
                           g_ascii_formatd(number, sizeof number, "%.4f", value));
}

gboolean bhl_compare_build(BhlOperation *operation, GError **error)
{
    const VipsImage *source = operation->source, *result = operation->result;
    g_auto(Readings) readings = {};

    if (source->Xsize != result->Xsize || source->Ysize != result->Ysize)
        return bhl_refuse(error, "the source is %d x %d but the result is %d x %d", source->Xsize,
                          source->Ysize, result->Xsize, result->Ysize);
    if (!read_all(operation, &readings, error))
        return FALSE;
    g_autoptr(BhlSsim) window_sums =
        compare_rows(readings.of[SOURCE]->picture, readings.of[RESULT]->picture, error);
    if (!window_sums)
        return FALSE;

    const BhlColours *wanted = readings.of[EXAMPLE]->samples->lab;
    const BhlColours *reached = readings.of[RESULT]->samples->lab;
    g_autoptr(GString) report = g_string_new(NULL);
    set_figure(operation, report, "ssim", bhl_ssim_mean(window_sums));
    set_figure(operation, report, "psnr", bhl_ssim_psnr(window_sums));
    set_figure(operation, report, "wasserstein", bhl_sliced_wasserstein(reached, wanted));
    set_figure(operation, report, "frechet", bhl_frechet(reached, wanted));
    g_object_set(operation, "delta-e", mean_delta_e(readings.of[SOURCE]->samples->lab, reached),
                 NULL);
    VipsRefString *line = vips_ref_string_new(report->str);
    g_object_set(operation, "report", line, NULL);
    vips_area_unref(VIPS_AREA(line));
    return TRUE;
}
