#include "vips-op/write/previews.h"

#include "vips-op/common/header.h"
#include "vips-op/common/metadata/photoshop.h"
#include "vips-op/common/metadata/stale.h"
#include "vips-op/common/metadata/xmp.h"

static void drop_from_resources(VipsImage *image, const char *field)
{
    size_t size = 0;
    const guint8 *data = bhl_get_blob(image, field, &size);
    const gsize label = sizeof BHL_PHOTOSHOP_LABEL;

    if (!data)
        return;
    const gsize start = size >= label && !memcmp(data, BHL_PHOTOSHOP_LABEL, label) ? label : 0;
    g_autoptr(GBytes) list = g_bytes_new_static(data + start, size - start);
    /* A TIFF's IPTC is no such list. */
    if (!bhl_photoshop_next(list, &(BhlResource){}))
        return;
    g_autoptr(GByteArray) kept =
        g_bytes_unref_to_array(bhl_photoshop_filter(list, bhl_photoshop_is_current));
    if (kept->len >= size - start)
        return;
    if (kept->len) {
        g_byte_array_prepend(kept, data, start);
        vips_image_set_blob_copy(image, field, kept->data, kept->len);
    } else {
        vips_image_remove(image, field);
    }
}

static void drop_from_xmp(VipsImage *image)
{
    size_t size = 0;
    const void *data = bhl_get_blob(image, VIPS_META_XMP_NAME, &size);
    g_autoptr(GBytes) packet = data ? g_bytes_new_static(data, size) : NULL;
    g_autoptr(BhlXmp) xmp = packet ? bhl_xmp_parse(packet) : NULL;

    if (!xmp || !bhl_xmp_remove(xmp, bhl_xmp_is_stale))
        return;
    g_autoptr(GBytes) kept = bhl_xmp_packet(xmp);
    vips_image_set_blob_copy(image, VIPS_META_XMP_NAME, g_bytes_get_data(kept, NULL),
                             g_bytes_get_size(kept));
}

void bhl_metadata_drop_previews(VipsImage *image)
{
    g_auto(GStrv) fields = vips_image_get_fields(image);

    for (char **field = fields; *field; field++)
        if (g_str_equal(*field, "jpeg-thumbnail-data") || g_str_equal(*field, "gif-palette") ||
            g_str_has_prefix(*field, "gainmap"))
            vips_image_remove(image, *field);
    drop_from_resources(image, VIPS_META_IPTC_NAME);
    drop_from_resources(image, VIPS_META_PHOTOSHOP_NAME);
    drop_from_xmp(image);
}
