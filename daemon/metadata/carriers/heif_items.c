/* A HEIF file has a table of offsets, so nothing can be put in afterwards, and libvips rewrites any
 * EXIF that it is given. It is therefore given a description as long as our block, and the block
 * that it makes of that is overwritten. */
#include "daemon/metadata/carriers/carrier.h"

#define PLACEHOLDER "bhl keeps this place for EXIF"

/* How far before the description libvips's block can start: a few tags of its own. */
constexpr int MOST_LEAD_BYTES = 512;

static void prepare_heif(VipsImage *image, const Blocks *blocks)
{
    if (blocks->xmp)
        vips_image_set_blob_copy(image, VIPS_META_XMP_NAME, g_bytes_get_data(blocks->xmp, NULL),
                                 g_bytes_get_size(blocks->xmp));
    if (!blocks->exif)
        return;
    g_autofree char *field =
        g_strdup_printf("%-*s (ASCII)", (int)g_bytes_get_size(blocks->exif), PLACEHOLDER);
    vips_image_set_string(image, "exif-ifd0-ImageDescription", field);
}

/* Each page has a block of its own. */
static GByteArray *with_blocks(const GByteArray *file, const Blocks *blocks)
{
    g_autoptr(GByteArray) out = g_byte_array_append(g_byte_array_new(), file->data, file->len);
    gsize size = 0;
    const void *exif = blocks->exif ? g_bytes_get_data(blocks->exif, &size) : NULL;
    guint8 *end = out->data + out->len;
    gboolean placed = FALSE;

    for (guint8 *text = out->data;
         exif && (text = memmem(text, end - text, PLACEHOLDER, strlen(PLACEHOLDER))); text++) {
        const gsize lead = MIN(text - out->data, MOST_LEAD_BYTES);
        guint8 *label = memmem(text - lead, lead, EXIF_LABEL, sizeof EXIF_LABEL);
        if (!label || size > (gsize)(end - text))
            continue;
        guint8 *block = label + sizeof EXIF_LABEL;
        memset(block, 0, text + size - block);
        memcpy(block, exif, size);
        text += size - 1;
        placed = TRUE;
    }
    return placed || !exif ? g_steal_pointer(&out) : NULL;
}

static gboolean amend_heif(Fd fd, const Blocks *blocks)
{
    return blocks_rewrite_file(fd, blocks, with_blocks);
}

const Carrier heif_carrier = {.prepare = prepare_heif, .amend = amend_heif};
