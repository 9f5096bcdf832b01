/* Turns each OperationInfo into a libvips class whose build step runs in the engine. */
#include "vips-op/front/engine.h"
#include "vips-op/front/look_files.h"
#include "vips-op/front/operations.h"

typedef struct {
    VipsOperationClass parent;
    const OperationInfo *info;
} BhlOperationClass;

static gboolean check_and_run(BhlOperation *operation, const OperationInfo *info, GError **error)
{
    for (const Argument *const *list = info->arguments; *list; list++)
        for (const Argument *argument = *list; argument->name; argument++)
            if (!argument_prepare(operation, argument, error))
                return FALSE;

    g_autofree char *symbol = g_strconcat(info->nickname, "_build", NULL);
    BhlBuild *build = engine_find(symbol, error);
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
    look_files_register();
    g_once_init_leave(&done, 1);
}
