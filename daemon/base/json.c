#include "daemon/base/json.h"

#include "daemon/base/files.h"
#include "vips-op/common/json_depth.h"

JsonObject *json_parse(const char *text)
{
    g_autoptr(JsonNode) root =
        *text && bhl_json_is_shallow(text, strlen(text)) ? json_from_string(text, NULL) : NULL;

    return root && JSON_NODE_HOLDS_OBJECT(root) ? json_node_dup_object(root) : NULL;
}

char *json_print(JsonObject *object)
{
    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), object);
    g_autofree char *text = json_to_string(root, FALSE);
    GString *line = g_string_new(text);

    /* json-glib 1.6 leaves this one control character bare. */
    g_string_replace(line, "\x1f", "\\u001f", 0);
    return g_string_free(g_string_append_c(line, '\n'), FALSE);
}

static JsonNode *member(JsonObject *object, const char *name, GType type)
{
    JsonNode *node = object ? json_object_get_member(object, name) : NULL;

    return node && json_node_get_value_type(node) == type ? node : NULL;
}

char *json_dup_text(JsonObject *object, const char *name)
{
    JsonNode *node = member(object, name, G_TYPE_STRING);

    return node ? json_node_dup_string(node) : NULL;
}

double json_get_number(JsonObject *object, const char *name)
{
    JsonNode *node = member(object, name, G_TYPE_INT64);

    if (!node)
        node = member(object, name, G_TYPE_DOUBLE);
    /* Small enough to add and to turn into an integer. */
    return node ? CLAMP(json_node_get_double(node), -1e17, 1e17) : 0;
}

JsonObject *json_get_object(JsonObject *object, const char *name)
{
    JsonNode *node = member(object, name, JSON_TYPE_OBJECT);

    return node ? json_node_get_object(node) : NULL;
}

JsonArray *json_get_array(JsonObject *object, const char *name)
{
    JsonNode *node = member(object, name, JSON_TYPE_ARRAY);

    return node ? json_node_get_array(node) : NULL;
}

void json_set_text(JsonObject *object, const char *name, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

    if (valid)
        json_object_set_string_member(object, name, valid);
}

JsonObject *json_object_at(JsonArray *array, guint index)
{
    JsonNode *node = json_array_get_element(array, index);

    return JSON_NODE_HOLDS_OBJECT(node) ? json_node_get_object(node) : NULL;
}

char *json_dup_digest(JsonObject *object, const char *name)
{
    g_autofree char *text = json_dup_text(object, name);

    return text && strspn(text, "0123456789abcdef") == DIGEST_LENGTH && !text[DIGEST_LENGTH]
               ? g_steal_pointer(&text)
               : NULL;
}

GStrv json_dup_texts(JsonObject *object, const char *name)
{
    JsonArray *array = json_get_array(object, name);
    const guint length = array ? json_array_get_length(array) : 0;
    GStrv texts = length ? g_new0(char *, length + 1) : NULL;

    for (guint i = 0; i < length; i++) {
        JsonNode *node = json_array_get_element(array, i);
        texts[i] = g_strdup(
            json_node_get_value_type(node) == G_TYPE_STRING ? json_node_get_string(node) : "");
    }
    return texts;
}

void json_set_texts(JsonObject *object, const char *name, GStrv texts)
{
    JsonArray *array = texts && *texts ? json_add_array(object, name) : NULL;

    for (; array && *texts; texts++) {
        g_autofree char *valid = g_utf8_make_valid(*texts, -1);
        json_array_add_string_element(array, valid);
    }
}

char *json_dup_path(JsonObject *object, const char *name)
{
    g_autofree char *escaped = json_dup_text(object, name);

    return g_uri_unescape_string(escaped, NULL);
}

void json_set_path(JsonObject *object, const char *name, const char *path)
{
    g_autofree char *escaped = path ? g_uri_escape_string(path, "/ ", TRUE) : NULL;

    json_set_text(object, name, escaped);
}

JsonObject *json_add_object(JsonObject *parent, const char *name)
{
    JsonObject *object = json_object_new();

    json_object_set_object_member(parent, name, object);
    return object;
}

JsonObject *json_append_object(JsonArray *parent)
{
    JsonObject *object = json_object_new();

    json_array_add_object_element(parent, object);
    return object;
}

JsonArray *json_add_array(JsonObject *parent, const char *name)
{
    JsonArray *array = json_array_new();

    json_object_set_array_member(parent, name, array);
    return array;
}
