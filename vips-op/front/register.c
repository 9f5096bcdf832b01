/* Turns each OperationInfo into a libvips class whose build step runs in the engine. */
#include "vips-op/cube/cube.h"
#include "vips-op/front/operations.h"

#include <dlfcn.h>

typedef struct {
    VipsOperationClass parent;
    const OperationInfo *info;
} BhlOperationClass;

/* Every vips command loads the front, so the engine, with OpenBLAS, waits until it is needed. It
 * lies beside this library, in the build tree as when installed, and is never unloaded. */
static BhlBuild *find_build(const char *nickname, GError **error)
{
    Dl_info self = {0};
    dladdr(operation_infos, &self);
    g_autofree char *folder = g_path_get_dirname(self.dli_fname);
    g_autofree char *path = g_build_filename(folder, "vips-bhl", "engine.so", NULL);
    g_autofree char *symbol = g_strconcat(nickname, "_build", NULL);

    void *engine = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    const BhlStamp own = BHL_STAMP, *stamp = engine ? dlsym(engine, "bhl_engine_stamp") : NULL;
    if (engine && !(stamp && g_str_equal(stamp->version, own.version) &&
                    stamp->operation_size == own.operation_size)) {
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                    "%s is from another version of bhl than this program has loaded; restart the "
                    "program, or else reinstall bhl",
                    path);
        return NULL;
    }
    BhlBuild *build = engine ? (BhlBuild *)dlsym(engine, symbol) : NULL;
    if (!build)
        g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
                    "cannot load the engine; reinstall bhl (%s)", dlerror());
    return build;
}

static gboolean check_and_run(BhlOperation *operation, const OperationInfo *info, GError **error)
{
    for (const Argument *const *list = info->arguments; *list; list++)
        for (const Argument *argument = *list; argument->name; argument++)
            if (!argument_prepare(operation, argument, error))
                return FALSE;

    BhlBuild *build = find_build(info->nickname, error);
    return build && build(operation, error);
}

static int operation_build(VipsObject *object)
{
    const BhlOperationClass *class = (BhlOperationClass *)VIPS_OBJECT_GET_CLASS(object);
    const VipsObjectClass *parent = g_type_class_peek(VIPS_TYPE_OPERATION);
    g_autoptr(GError) error = NULL;

    if (parent->build(object))
        return -1;
    if (!check_and_run((BhlOperation *)object, class->info, &error)) {
        vips_error(class->info->nickname, "%s", error->message);
        return -1;
    }
    return 0;
}

static void operation_class_init(gpointer class, gpointer data)
{
    const OperationInfo *info = data;
    VipsObjectClass *object_class = class;
    int priority = 1;

    ((BhlOperationClass *)class)->info = info;
    G_OBJECT_CLASS(class)->set_property = vips_object_set_property;
    G_OBJECT_CLASS(class)->get_property = vips_object_get_property;
    object_class->nickname = info->nickname;
    object_class->description = info->description;
    object_class->build = operation_build;
    /* Inputs are read once from top to bottom. A cached result would keep its spool alive. */
    VIPS_OPERATION_CLASS(class)->flags = VIPS_OPERATION_SEQUENTIAL | VIPS_OPERATION_NOCACHE;

    for (const Argument *const *list = info->arguments; *list; list++)
        for (const Argument *argument = *list; argument->name; argument++)
            argument_declare(object_class, argument, priority++);
}

static void operation_init(GTypeInstance *instance, gpointer class)
{
    const OperationInfo *info = ((BhlOperationClass *)class)->info;

    /* libvips hashes even an operation that it never caches, and prints a complaint on standard
     * output for each argument of a type that it does not know, as argument.c's are. */
    ((VipsOperation *)instance)->found_hash = TRUE;
    for (const Argument *const *list = info->arguments; *list; list++)
        for (const Argument *argument = *list; argument->name; argument++)
            argument_set_initial((BhlOperation *)instance, argument);
}

void vips_bhl_init(void)
{
    static gsize done;

    if (!g_once_init_enter(&done))
        return;
    for (const OperationInfo *info = operation_infos; info->type_name; info++) {
        const GTypeInfo type = {
            .class_size = sizeof(BhlOperationClass),
            .class_init = operation_class_init,
            .class_data = info,
            .instance_size = sizeof(BhlOperation),
            .instance_init = operation_init,
        };
        g_type_register_static(VIPS_TYPE_OPERATION, info->type_name, &type, 0);
    }
    g_type_ensure(bhl_cube_load_get_type());
    g_type_ensure(bhl_cube_save_get_type());
    g_once_init_leave(&done, 1);
}
