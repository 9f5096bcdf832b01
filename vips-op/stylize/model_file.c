#include "vips-op/stylize/model_file.h"

#include "vips-op/common/failure.h"

#include <errno.h>
#include <glib/gstdio.h>

static char *model_in(const char *data_folder)
{
    return g_build_filename(data_folder, "bhl", "edm.safetensors", NULL);
}

/* Where there is none, the place for the user's own. */
static char *default_path(void)
{
    g_autofree char *own = model_in(g_get_user_data_dir());

    if (g_file_test(own, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&own);
    for (const char *const *folder = g_get_system_data_dirs(); *folder; folder++) {
        g_autofree char *shared = model_in(*folder);
        if (g_file_test(shared, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&shared);
    }
    return g_steal_pointer(&own);
}

static gboolean check_file(const char *path, GError **error)
{
    GStatBuf status;

    if (g_stat(path, &status))
        return bhl_refuse(error, "%s", g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return bhl_refuse(error, "it is not a file");
    return status.st_size <= BHL_MAX_MODEL_BYTES ||
           bhl_refuse(error, "it is over the limit of %d MiB", BHL_MAX_MODEL_BYTES >> 20);
}

static BhlModel *read_file(const char *path, gboolean hourglass, GError **error)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;

    if (!check_file(path, error) || !g_file_get_contents(path, &bytes, &size, error))
        return NULL;
    g_autoptr(BhlModel) model = bhl_model_parse((const guint8 *)bytes, size, error);
    if (model && hourglass && !model->hourglass.count) {
        bhl_refuse(error, "it serves only the cascade, as it was made without the hourglass");
        return NULL;
    }
    return g_steal_pointer(&model);
}

BhlModel *bhl_model_load(const char *path, gboolean hourglass, GError **error)
{
    g_autofree char *chosen = path ? g_strdup(path) : default_path();
    g_autoptr(GError) cause = NULL;
    BhlModel *model = read_file(chosen, hourglass, &cause);

    if (!model)
        bhl_refuse(error,
                   "cannot use the model %s: %s. To make a new one, run\n"
                   "  git clone https://github.com/MingSun-Tse/Collaborative-Distillation\n"
                   "  bhl-edm-model Collaborative-Distillation%s",
                   chosen, cause->message, path ? " --output FILE" : "");
    return model;
}
