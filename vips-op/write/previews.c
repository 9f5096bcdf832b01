#include "vips-op/write/previews.h"

typedef GBytes *BlobFilter(const guint8 *data, gsize size);

/* filter returns NULL to leave the field alone. */
static void filter_blob(VipsImage *image, const char *name, BlobFilter *filter)
{
    const void *data = NULL;
    size_t size = 0;

    if (vips_image_get_typeof(image, name) != VIPS_TYPE_BLOB ||
        vips_image_get_blob(image, name, &data, &size) || !size)
        return;
    g_autoptr(GBytes) kept = filter(data, size);
    if (kept && g_bytes_get_size(kept))
        vips_image_set_blob_copy(image, name, g_bytes_get_data(kept, NULL), g_bytes_get_size(kept));
    else if (kept)
        vips_image_remove(image, name);
}

/* The length of the Photoshop image resource at data, or 0 if there is none: "8BIM", a 2-byte id,
 * a counted name, a 4-byte length and the content, with name and content padded to even sizes. */
static gsize resource_length(const guint8 *data, gsize size)
{
    if (size < 12 || memcmp(data, "8BIM", 4) != 0)
        return 0;
    const gsize header = 6 + ((data[6] + 2) & ~1) + 4;
    guint32 length = 0;
    if (header > size)
        return 0;
    memcpy(&length, data + header - 4, 4);
    length = GUINT32_FROM_BE(length);
    return length > size - header ? 0 : MIN(header + length + length % 2, size);
}

static GBytes *without_photoshop_thumbnail(const guint8 *data, gsize size)
{
    static const char jpeg_header[] = "Photoshop 3.0";
    gsize at = size >= sizeof jpeg_header && !memcmp(data, jpeg_header, sizeof jpeg_header)
                   ? sizeof jpeg_header
                   : 0;
    GByteArray *kept = g_byte_array_append(g_byte_array_new(), data, at);

    for (gsize length; (length = resource_length(data + at, size - at)); at += length) {
        const int id = data[at + 4] << 8 | data[at + 5];
        if (id != 1033 && id != 1036)
            g_byte_array_append(kept, data + at, length);
    }
    return g_byte_array_free_to_bytes(g_byte_array_append(kept, data + at, size - at));
}

/* The packet is edited as text, so that the rest of it stays byte for byte. */
static GBytes *without_xmp_previews(const guint8 *data, gsize size)
{
    if (!memmem(data, size, ":Thumbnails", 11) && !memmem(data, size, "hdrgm:", 6) &&
        !memmem(data, size, "HDRGainMap:", 11))
        return NULL;
    g_autoptr(GRegex) previews = g_regex_new(
        "<((?:xmp|xap):Thumbnails|G?Container:Directory|(?:hdrgm|HDRGainMap):\\w+)\\b[^<>]*+(?<!/)>"
        "(?:.*?</\\1>|(*COMMIT)(*FAIL))|\\s(?:hdrgm|HDRGainMap):\\w+=(?:\"[^\"<]*\"|'[^'<]*')",
        G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    char *kept =
        g_regex_replace_literal(previews, (const char *)data, (gssize)size, 0, "", 0, NULL);
    return kept ? g_bytes_new_take(kept, strlen(kept)) : NULL;
}

void bhl_metadata_drop_previews(VipsImage *image)
{
    g_auto(GStrv) fields = vips_image_get_fields(image);

    for (char **field = fields; *field; field++)
        if (g_str_equal(*field, "jpeg-thumbnail-data") || g_str_equal(*field, "gif-palette") ||
            g_str_has_prefix(*field, "gainmap"))
            vips_image_remove(image, *field);
    filter_blob(image, VIPS_META_IPTC_NAME, without_photoshop_thumbnail);
    filter_blob(image, VIPS_META_PHOTOSHOP_NAME, without_photoshop_thumbnail);
    filter_blob(image, VIPS_META_XMP_NAME, without_xmp_previews);
}
