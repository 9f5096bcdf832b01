#include "daemon/image/series.h"

#include "daemon/base/options.h"
#include "daemon/codec/load.h"

static VipsImage *into_memory(VipsImage *image, GError **error)
{
    VipsImage *copy = vips_image_copy_memory(image);

    if (!copy)
        fail_vips(error);
    return copy;
}

VipsImage *series_sample(const char *path, GVariant *options, GError **error)
{
    g_autoptr(VipsImage) frame = load_picture(path, FALSE, error);
    if (!frame)
        return NULL;
    g_autoptr(VipsImage) sample =
        operation_finish(operation_run("bhl_sample", &frame, 1, options, NULL, error), "out");

    if (!sample)
        recolour_blame(path, options, error);
    return sample ? into_memory(sample, error) : NULL;
}

gboolean series_shapes_sample(const char *name)
{
    return operation_takes("bhl_sample", name);
}

GBytes *series_sample_pack(VipsImage *sample)
{
    void *data = NULL;
    size_t size = 0;

    if (vips_tiffsave_buffer(sample, &data, &size, NULL))
        g_error("%s", vips_error_buffer()); /* only memory can have run out */
    return g_bytes_new_take(data, size);
}

VipsImage *series_sample_unpack(GBytes *bytes, GError **error)
{
    enum {
        MOST_PIXELS = 1 << 20 /* far more than a sample has */
    };
    g_autoptr(VipsImage) image = NULL;

    vips_error_clear();
    if (vips_tiffload_buffer((void *)g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), &image,
                             "access", VIPS_ACCESS_SEQUENTIAL, "fail-on", VIPS_FAIL_ON_ERROR, NULL))
        fail_vips(error);
    else if (VIPS_IMAGE_N_PELS(image) > MOST_PIXELS || image->Bands != 4)
        fail(error, FAULT_INPUT, "it is not the sample of a frame");
    else
        return into_memory(image, error);
    return NULL;
}

static gboolean is_not_in_sample(const char *name)
{
    return !series_shapes_sample(name);
}

static VipsOperation *run_on(const char *nickname, const GPtrArray *samples, GVariant *options,
                             Choice *choice, GError **error)
{
    g_autoptr(GVariant) rest = options_filter(options, is_not_in_sample);
    VipsOperation *operation =
        operation_run(nickname, (VipsImage **)samples->pdata, samples->len, rest, choice, error);

    if (!operation)
        recolour_blame(NULL, rest, error);
    return operation;
}

gboolean series_judge(const GPtrArray *samples, GVariant *options, VipsBhlVerdict *verdicts,
                      Choice *choice, GError **error)
{
    VipsOperation *operation = run_on("bhl_choose", samples, options, choice, error);
    VipsArrayInt *found = NULL;

    if (!operation)
        return FALSE;
    g_object_get(operation, "verdicts", &found, NULL);
    for (guint i = 0; verdicts && i < samples->len; i++)
        verdicts[i] = vips_array_int_get(found, NULL)[i];
    vips_area_unref(VIPS_AREA(found));
    operation_finish(operation, NULL);
    return TRUE;
}

gboolean series_choose(const GPtrArray *samples, GVariant *options, gboolean *belongs,
                       Choice *choice, GError **error)
{
    g_autofree VipsBhlVerdict *verdicts = g_new0(VipsBhlVerdict, samples->len);

    if (!series_judge(samples, options, verdicts, choice, error))
        return FALSE;
    for (guint i = 0; belongs && i < samples->len; i++)
        belongs[i] = verdicts[i] == VIPS_BHL_VERDICT_BELONGS;
    return TRUE;
}

VipsImage *series_fit(const GPtrArray *samples, GVariant *options, Choice *choice, GError **error)
{
    return operation_finish(run_on("bhl_fit", samples, options, choice, error), "look");
}

gboolean series_difference(const GPtrArray *samples, VipsImage *look_a, VipsImage *look_b,
                           double *worst, GError **error)
{
    *worst = 0;
    for (guint i = 0; i < samples->len; i++) {
        g_autoptr(VipsImage) a = NULL;
        g_autoptr(VipsImage) b = NULL;
        double difference = 0;
        if (vips_bhl_apply(samples->pdata[i], look_a, &a, NULL) ||
            vips_bhl_apply(samples->pdata[i], look_b, &b, NULL) ||
            vips_bhl_compare(a, a, b, "delta-e", &difference, NULL))
            return fail_vips(error);
        *worst = MAX(*worst, difference);
    }
    return TRUE;
}
