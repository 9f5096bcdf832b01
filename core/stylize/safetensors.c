#include "core/stylize/safetensors.h"

#include "core/base/error.h"
#include "core/base/json_depth.h"

#include <json-glib/json-glib.h>
#include <math.h>

constexpr int LENGTH_BYTES = 8;
constexpr int MAX_HEADER_BYTES = 65536;

typedef struct {
    gint64 begin, end;
} Span;

struct BhlTensors {
    JsonParser *parser;
    JsonObject *header;
    const guint8 *values;
    gsize size; /* of the values */
    GArray *taken;
};

static gboolean read_header(BhlTensors *tensors, const guint8 *bytes, gsize size, GError **error)
{
    guint64 length = 0;

    if (size <= LENGTH_BYTES || bytes[LENGTH_BYTES] != '{')
        return bhl_refuse(error, "it is not a safetensors file");
    memcpy(&length, bytes, LENGTH_BYTES);
    length = GUINT64_FROM_LE(length);
    if (length > size - LENGTH_BYTES)
        return bhl_refuse(error, "it ends within its header");

    const char *text = (const char *)bytes + LENGTH_BYTES;
    if (length > MAX_HEADER_BYTES)
        return bhl_refuse(error, "its header describes far more than this model");
    if (length == 0 || !bhl_json_is_shallow(text, length) ||
        !json_parser_load_from_data(tensors->parser, text, (gssize)length, NULL) ||
        !json_parser_get_root(tensors->parser) ||
        !JSON_NODE_HOLDS_OBJECT(json_parser_get_root(tensors->parser)))
        return bhl_refuse(error, "its header is not a JSON object, or is nested too deeply");
    tensors->header = json_node_get_object(json_parser_get_root(tensors->parser));
    tensors->values = bytes + LENGTH_BYTES + length;
    tensors->size = size - LENGTH_BYTES - length;
    return TRUE;
}

BhlTensors *bhl_tensors_open(const guint8 *bytes, gsize size, GError **error)
{
    g_autoptr(BhlTensors) tensors = g_new0(BhlTensors, 1);

    tensors->parser = json_parser_new();
    tensors->taken = g_array_new(FALSE, FALSE, sizeof(Span));
    return read_header(tensors, bytes, size, error) ? g_steal_pointer(&tensors) : NULL;
}

void bhl_tensors_free(BhlTensors *tensors)
{
    g_object_unref(tensors->parser);
    g_array_unref(tensors->taken);
    g_free(tensors);
}

/* Whether the member is an array of exactly count whole numbers. */
static gboolean get_integers(JsonObject *entry, const char *name, int count, gint64 *integers)
{
    JsonNode *node = json_object_get_member(entry, name);

    if (!node || !JSON_NODE_HOLDS_ARRAY(node) ||
        json_array_get_length(json_node_get_array(node)) != (guint)count)
        return FALSE;
    for (int i = 0; i < count; i++) {
        JsonNode *element = json_array_get_element(json_node_get_array(node), i);
        if (json_node_get_value_type(element) != G_TYPE_INT64)
            return FALSE;
        integers[i] = json_node_get_int(element);
    }
    return TRUE;
}

static gboolean check_type(JsonObject *entry, GError **error)
{
    JsonNode *type = json_object_get_member(entry, "dtype");

    return (type && json_node_get_value_type(type) == G_TYPE_STRING &&
            g_str_equal(json_node_get_string(type), "F32")) ||
           bhl_refuse(error, "its dtype is not F32");
}

static gboolean check_shape(JsonObject *entry, int rank, int *shape, int most, gint64 *count,
                            GError **error)
{
    g_autofree gint64 *lengths = g_new(gint64, rank);

    if (!get_integers(entry, "shape", rank, lengths))
        return bhl_refuse(error, "its shape is not a list of %d whole numbers", rank);
    *count = 1;
    for (int i = 0; i < rank; i++) {
        if (shape[i] && lengths[i] != shape[i])
            return bhl_refuse(error, "dimension %d of its shape is not %d", i + 1, shape[i]);
        if (!shape[i] && (lengths[i] < 1 || lengths[i] > most))
            return bhl_refuse(error, "dimension %d of its shape is not from 1 to %d", i + 1, most);
        shape[i] = (int)lengths[i];
        *count *= lengths[i];
    }
    return TRUE;
}

static gboolean take_span(BhlTensors *tensors, JsonObject *entry, gint64 count, Span *span,
                          GError **error)
{
    gint64 offsets[2];

    if (!get_integers(entry, "data_offsets", 2, offsets) || offsets[0] < 0 ||
        offsets[1] < offsets[0] || offsets[1] - offsets[0] != count * (gint64)sizeof(float))
        return bhl_refuse(error, "its offsets do not fit its shape");
    *span = (Span){offsets[0], offsets[1]};
    if ((guint64)span->end > tensors->size)
        return bhl_refuse(error, "the file ends before its values do");
    for (guint i = 0; i < tensors->taken->len; i++) {
        const Span other = g_array_index(tensors->taken, Span, i);
        if (span->begin < other.end && other.begin < span->end)
            return bhl_refuse(error, "its values overlap another tensor's");
    }
    g_array_append_val(tensors->taken, *span);
    return TRUE;
}

static gboolean copy_values(const guint8 *from, gint64 count, float *values, GError **error)
{
    for (gint64 i = 0; i < count; i++) {
        guint32 bits = 0;
        memcpy(&bits, from + i * sizeof bits, sizeof bits);
        bits = GUINT32_FROM_LE(bits);
        memcpy(&values[i], &bits, sizeof bits);
        if (!isfinite(values[i]))
            return bhl_refuse(error, "it holds a value that is not finite");
    }
    return TRUE;
}

static float *read_entry(BhlTensors *tensors, JsonObject *entry, int rank, int *shape, int most,
                         GError **error)
{
    gint64 count = 0;
    Span span = {};

    if (!check_type(entry, error) || !check_shape(entry, rank, shape, most, &count, error) ||
        !take_span(tensors, entry, count, &span, error))
        return NULL;
    g_autofree float *values = g_new(float, count);
    return copy_values(tensors->values + span.begin, count, values, error)
               ? g_steal_pointer(&values)
               : NULL;
}

gboolean bhl_tensors_has(const BhlTensors *tensors, const char *name)
{
    return json_object_has_member(tensors->header, name);
}

float *bhl_tensors_read(BhlTensors *tensors, const char *name, int rank, int *shape, int most,
                        GError **error)
{
    JsonNode *entry = json_object_get_member(tensors->header, name);

    if (!entry || !JSON_NODE_HOLDS_OBJECT(entry)) {
        bhl_refuse(error, "it has no tensor %s", name);
        return NULL;
    }
    float *values = read_entry(tensors, json_node_get_object(entry), rank, shape, most, error);
    if (!values)
        g_prefix_error(error, "tensor %s: ", name);
    return values;
}
