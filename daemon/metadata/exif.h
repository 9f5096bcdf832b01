/* EXIF, on libexif. Values stay as the bytes that they came in, so no encoding can suffer. */
#pragma once

#include "daemon/metadata/blocks.h"

#include <libexif/exif-data.h>

#define EXIF_NATIVE_ORDER                                                                          \
    (G_BYTE_ORDER == G_LITTLE_ENDIAN ? EXIF_BYTE_ORDER_INTEL : EXIF_BYTE_ORDER_MOTOROLA)

enum {
    TAG_RATING = 0x4746,
    TAG_RATING_PERCENT = 0x4749,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ExifData, exif_data_unref)

/* A block of NULL gives empty data, in this machine's byte order. */
ExifData *exif_parse(GBytes *block);
/* The block, within what a JPEG segment holds. A maker note is where it was in original, unless it
 * can be moved. What has to be left out gets a remark. */
GBytes *exif_block(ExifData *exif, GBytes *original);

/* Replaces a tag by count values that are in exif's byte order; zeros if values is NULL. */
ExifEntry *exif_put(ExifContent *directory, guint tag, ExifFormat format, gsize count,
                    const void *values);
void exif_put_integer(ExifContent *directory, guint tag, ExifFormat format, guint32 value);
void exif_remove(ExifContent *directory, guint tag);
void exif_empty(ExifContent *directory);
/* Turns a UTF-16 comment to the other byte order, which libexif's conversion does not. */
void exif_swap_comment(ExifData *exif);

/* A fixed maker note counts its offsets from outside itself, and so cannot be moved. */
gboolean exif_has_fixed_note(ExifData *exif);
/* Tells whether there was one. */
gboolean exif_remove_fixed_note(ExifData *exif);
void exif_remark_on_note(void);
