#include "daemon/codec/metadata.h"

#include "daemon/codec/tiff_tags.h"
#include "vips-op/common/header.h"

static void remove_matching(VipsImage *image, const char *pattern)
{
    g_auto(GStrv) fields = vips_image_get_fields(image);
    g_autoptr(GRegex) unwanted = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);

    for (char **field = fields; *field; field++)
        if (g_regex_match(unwanted, *field, 0, NULL))
            vips_image_remove(image, *field);
}

/* Savers would write these as they are. */
#define OPAQUE "png-comment-|photoshop-data|jpeg-thumbnail-data|" TIFF_GPS_TAGS

static GByteArray *take_blob(VipsImage *image, const char *name)
{
    size_t size = 0;
    const void *data = bhl_get_blob(image, name, &size);

    if (!data || !size)
        return NULL;
    GByteArray *copy = g_byte_array_append(g_byte_array_new(), data, size);
    vips_image_remove(image, name);
    return copy;
}

#define PLACE                                                                                      \
    "[\\w.-]+:(?:[\\w.-]*(?:gps|latitude|longitude|longtitude|altitude|location)[\\w.-]*"          \
    "|city|state|provincestate|country|countryname|countrycode)"

/* The packet is edited as text, so the rest stays as it was. One that defeats this is dropped. */
static void remove_from_xmp(VipsImage *image)
{
    g_autoptr(GByteArray) packet = take_blob(image, VIPS_META_XMP_NAME);

    if (!packet)
        return;
    g_autoptr(GRegex) places =
        g_regex_new("<(" PLACE ")(?:\\s[^<>]*+)?+(?:/>|(?<=/)>|>.*?</\\1\\s*>)"
                    "|\\s(?<!xmlns:)" PLACE "\\s*=\\s*(?:\"[^\"]*\"|'[^']*')",
                    G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_strndup((const char *)packet->data, packet->len);
    g_autofree char *kept = g_regex_replace_literal(places, text, -1, 0, "", 0, NULL);
    if (kept && strchr(kept, '>'))
        vips_image_set_blob_copy(image, VIPS_META_XMP_NAME, kept, strlen(kept));
}

/* Blanks the datasets, which keeps right the lengths of the Photoshop resources around them. */
static void remove_from_iptc(VipsImage *image)
{
    static const guint8 places[] = {26, 27, 90, 92, 95, 100, 101};
    g_autoptr(GByteArray) block = take_blob(image, VIPS_META_IPTC_NAME);

    if (!block)
        return;
    for (guint at = 0; at + 5 <= block->len; at++) {
        guint8 *set = block->data + at;
        const guint length = set[3] << 8 | set[4];
        if (set[0] == 0x1c && set[1] == 2 && memchr(places, set[2], sizeof places) &&
            length <= block->len - at - 5)
            memset(set + 5, ' ', length);
    }
    vips_image_set_blob_copy(image, VIPS_META_IPTC_NAME, block->data, block->len);
}

void metadata_remove_location(VipsImage *image)
{
    /* libvips leaves out of the EXIF block each tag whose field has gone; ifd3 is GPS. */
    remove_matching(image, "^(exif-ifd3-|exif-ifd\\d-(GPS|MakerNote|XMLPacket)|" OPAQUE ")");
    remove_from_xmp(image);
    remove_from_iptc(image);
}

#define WRAPPER "Photoshop 3.0\0008BIM\4\4\0\0"

/* The datasets in Photoshop's resources, or NULL. A resource has a name of even length and a size.
 */
static const guint8 *find_datasets(const GByteArray *block, guint32 *size)
{
    const guint8 *found = memmem(block->data, block->len, "8BIM\4\4", 6);
    gsize at = found ? (gsize)(found - block->data) + 6 : block->len;

    at += at < block->len ? (block->data[at] + 2u) & ~1u : 0;
    if (at + 4 > block->len)
        return NULL;
    memcpy(size, block->data + at, 4);
    *size = MIN(GUINT32_FROM_BE(*size), block->len - at - 4);
    return block->data + at + 4;
}

void metadata_fit_iptc(VipsImage *image, gboolean for_jpeg)
{
    g_autoptr(GByteArray) block = take_blob(image, VIPS_META_IPTC_NAME);
    g_autoptr(GByteArray) fitted = g_byte_array_new();

    if (!block)
        return;
    const gboolean wrapped = block->len >= 9 && !memcmp(block->data, WRAPPER, 9);
    guint32 size = block->len;
    const guint8 *data = wrapped && !for_jpeg ? find_datasets(block, &size) : block->data;
    if (!data || !size)
        return;
    if (for_jpeg && !wrapped) {
        const guint32 stored = GUINT32_TO_BE(size);
        g_byte_array_append(fitted, (const guint8 *)WRAPPER, sizeof WRAPPER - 1);
        g_byte_array_append(fitted, (const guint8 *)&stored, 4);
    }
    g_byte_array_append(fitted, data, size);
    if (fitted->len % 2)
        g_byte_array_append(fitted, (const guint8 *)"", 1);
    vips_image_set_blob_copy(image, for_jpeg ? VIPS_META_IPTC_NAME : TIFF_IPTC, fitted->data,
                             fitted->len);
}
