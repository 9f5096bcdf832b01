#include "daemon/image/look_file.h"

#include "daemon/base/text.h"
#include "daemon/image/method.h"

static const char *saver_for(const char *path)
{
    static const char *const savers[][2] = {
        {"cube", "cubesave_buffer"}, {"icc", "icclooksave_buffer"}, {"icm", "icclooksave_buffer"},
        {"png", "pngsave_buffer"},   {"tif", "tiffsave_buffer"},    {"tiff", "tiffsave_buffer"},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(savers); i++)
        if (!g_ascii_strcasecmp(path_extension(path), savers[i][0]))
            return savers[i][1];
    return NULL;
}

gboolean look_file_check(const char *path, const LookOptions *options, GError **error)
{
    const char *saver = saver_for(path);

    if (!saver)
        return fail(error, FAULT_INPUT,
                    "%s does not end in a format of looks; use .cube, .icc, .png or .tif", path);
    if (options->kind && !operation_takes(saver, "kind"))
        return fail(error, FAULT_INPUT, "only a look that is saved as .icc has a kind");
    return !(options->size || options->space) || operation_takes(saver, "space") ||
           fail(error, FAULT_INPUT, "to choose a look's size or space, save it as .cube or .icc");
}

GBytes *look_file_encode(VipsImage *look, const char *path, const LookOptions *options,
                         GError **error)
{
    if (!look_file_check(path, options, error))
        return NULL;
    const char *saver = saver_for(path), *name = path_name(path);
    g_autofree char *title = g_strndup(name, strrchr(name, '.') - name);
    const gboolean table = operation_takes(saver, "space"), icc = operation_takes(saver, "kind");
    VipsBlob *blob = NULL;
    size_t size = 0;

    /* Only a Hald image survives as pixels. */
    if (!table && (look->BandFmt == VIPS_FORMAT_FLOAT && look->Xsize != look->Ysize)) {
        fail(error, FAULT_INPUT, "this look does not fit a Hald image; save it as .cube");
        return NULL;
    }
    vips_error_clear();
    if (vips_call(saver, look, &blob, table ? "size" : NULL, options->size, "space", options->space,
                  icc ? "kind" : NULL, options->kind, "title", title, NULL)) {
        fail_vips(error);
        return NULL;
    }
    const void *data = vips_blob_get(blob, &size);
    return g_bytes_new_with_free_func(data, size, (GDestroyNotify)vips_area_unref, blob);
}
