#include "daemon/plan/shoot_file.h"

enum {
    VERSION = 1,
    MOST_BYTES = 1 << 20
};

static char *path_of(const Studio *studio, const char *name)
{
    return g_strdup_printf("%s/shoots/%s.json", studio->state, name);
}

gboolean shoot_file_fail(GError **error, const char *path, const char *state)
{
    return fail(error, FAULT_SYSTEM,
                "%s, which keeps this shoot's frames alike, is %s; restore it from a backup, or "
                "have the whole shoot redone with refit = 1 (or a higher number) in its folder.bhl",
                path, state);
}

gboolean shoot_file_read(const Studio *studio, const char *name, JsonObject **object, char **stored,
                         GError **error)
{
    g_autofree char *path = path_of(studio, name);
    g_autoptr(GString) text = NULL;

    if (!file_read_if_present(path, MOST_BYTES, &text, error))
        return FALSE;
    if (!text)
        return TRUE;
    *object = json_parse(text->str);
    *stored = g_strdup(text->str);
    const double version = json_get_number(*object, "version");
    if (version > VERSION)
        return fail(error, FAULT_SYSTEM, "%s is from a later release; upgrade bhl here", path);
    return version == VERSION || shoot_file_fail(error, path, "damaged");
}

JsonObject *shoot_file_begin(const char *shoot)
{
    JsonObject *object = json_object_new();

    json_object_set_int_member(object, "version", VERSION);
    json_set_text(object, "shoot", shoot);
    return object;
}

gboolean shoot_file_write(const Studio *studio, const char *name, JsonObject *object, char **stored,
                          GError **error)
{
    g_autofree char *path = path_of(studio, name);
    g_autofree char *text = json_print(object);

    if (!studio_update(studio, path, *stored, text, WRITE_DURABLE, error))
        return FALSE;
    g_free(*stored);
    *stored = g_steal_pointer(&text);
    return TRUE;
}
