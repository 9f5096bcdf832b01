/* A picture's metadata as four standard blocks, apart from the file format that carries them. */
#pragma once

#include "daemon/base/files.h"

/* What precedes an EXIF block's TIFF header in a JPEG, and for libexif. */
#define EXIF_LABEL "Exif\0"

enum {
    /* Bounds the memory that a damaged or highly compressed block can claim. */
    MOST_BLOCK_BYTES = 256 << 20,
};

/* Each is NULL where there is none. */
typedef struct {
    GBytes *exif; /* from its TIFF header on */
    GBytes *xmp;
    GBytes *iptc;      /* bare IIM datasets */
    GBytes *resources; /* Photoshop's */
    GBytes *credits;   /* the format's own fields as IIM, for a source that has no IPTC */
    gboolean lost_maker_note;
} Blocks;

void blocks_clear(Blocks *blocks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Blocks, blocks_clear)

/* Gives *block a copy of data, unless data is empty or the block has been found already. */
void block_offer(GBytes **block, const void *data, gsize size);
/* The same for EXIF, which formats precede with labels and offsets of their own. */
void block_offer_exif(Blocks *blocks, const void *data, gsize size);
/* The same for XML, if it is XMP. */
void block_offer_xml(Blocks *blocks, const void *data, gsize size);
/* Takes over content, which may be empty or NULL. */
void block_replace(GBytes **block, GBytes *content);
/* NULL if that part of the file is not all there, or is too large. */
GBytes *block_read(Fd fd, guint64 at, guint64 size);
/* Whether a block of this size may be kept. If not, a remark says so. */
gboolean block_size_is_allowed(guint64 size);

guint32 get_be32(const void *data);
void append_be32(GByteArray *array, guint32 value);
void append_bytes(GByteArray *array, GBytes *bytes);

/* Replaces the whole file by what change makes of it, unless there are no blocks to put in. A
 * failure, which includes NULL from change, leaves errno set. */
gboolean blocks_rewrite_file(Fd fd, const Blocks *blocks,
                             GByteArray *(*change)(const GByteArray *file, const Blocks *blocks));
