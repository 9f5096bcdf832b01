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

BhlModel *bhl_model_load(const char *path, GError **error)
{
    g_autofree char *chosen = path ? g_strdup(path) : default_path();
    g_autofree char *bytes = NULL;
    g_autoptr(GError) cause = NULL;
    BhlModel *model = NULL;
    gsize size = 0;

    if (!check_file(chosen, &cause) || !g_file_get_contents(chosen, &bytes, &size, &cause) ||
        !(model = bhl_model_parse((const guint8 *)bytes, size, &cause)))
        bhl_refuse(error,
                   "cannot use the model %s: %s. To make one, run\n"
                   "  git clone https://github.com/MingSun-Tse/Collaborative-Distillation\n"
                   "  bhl-edm-model Collaborative-Distillation%s",
                   chosen, cause->message, path ? " --output FILE" : "");
    return model;
}
