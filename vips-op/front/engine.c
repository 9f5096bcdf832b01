#include "vips-op/front/engine.h"

#include "vips-op/operation.h"

#include <dlfcn.h>

static const BhlStamp own = BHL_STAMP;

/* The engine lies beside this library, in the build tree as when installed. */
gpointer engine_find(const char *symbol, GError **error)
{
    Dl_info self = {};
    dladdr(&own, &self);
    g_autofree char *folder = g_path_get_dirname(self.dli_fname);
    g_autofree char *path = g_build_filename(folder, "vips-bhl", "engine.so", NULL);

    void *engine = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const BhlStamp *stamp = engine ? dlsym(engine, "bhl_engine_stamp") : NULL;
    if (engine && !(stamp && g_str_equal(stamp->version, own.version) &&
                    stamp->operation_size == own.operation_size)) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                    "%s is from another version of bhl than this program has loaded; restart the "
                    "program, or else reinstall bhl",
                    path);
        return NULL;
    }
    gpointer found = engine ? dlsym(engine, symbol) : NULL;
    if (!found)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                    "cannot load the engine; reinstall bhl (%s)", dlerror());
    return found;
}
