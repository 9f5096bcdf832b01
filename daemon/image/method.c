#include "daemon/image/method.h"

#include "daemon/base/options.h"

#include <vips/vips.h>

enum {
    SAVED_LOOK,
    NO_LOOK,
    FIRST_NAMED /* the default */
};

const Method methods[] = {
    [SAVED_LOOK] = {NULL, "bhl_apply", "bhl_apply", "saved-look", "a saved look", .streams = TRUE},
    [NO_LOOK] = {NULL, "bhl_transfer", "bhl_apply", "none", "neither an example nor a look"},
    [FIRST_NAMED] = {"bhl", "bhl_transfer", "bhl_transfer", "none", "an example", .shared = TRUE},
    {"edm", "edm_transfer", "edm_transfer", "edm", "method edm"},
    {},
};

const Method *method_find(const char *name, gboolean has_look, gboolean has_example)
{
    if (has_look || !has_example)
        return &methods[has_look ? SAVED_LOOK : NO_LOOK];
    for (const Method *method = &methods[FIRST_NAMED]; method->operation; method++)
        if (!g_strcmp0(method->name, name))
            return method;
    return &methods[FIRST_NAMED];
}

const Method *method_for(GVariant *options)
{
    return method_find(option_text(options, "method"), option_file(options, "look") != NULL,
                       option_file(options, "example") != NULL);
}

gboolean operation_takes(const char *operation, const char *argument)
{
    const VipsObjectClass *class = vips_class_find("VipsOperation", operation);

    return class && g_object_class_find_property((GObjectClass *)class, argument);
}

gboolean method_takes(const Method *method, const char *argument)
{
    return operation_takes(method->keys_of, argument);
}
