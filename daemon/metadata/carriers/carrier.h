/* Where each file format keeps the blocks. libvips drops some of them and rewrites EXIF, to the
 * harm of its texts and maker notes, so they are read and written beside it. */
#pragma once

#include "daemon/metadata/blocks.h"
#include "vips-op/common/libvips.h"

typedef struct {
    /* Passes over what is damaged. NULL where libvips's loader gives the blocks as they are. */
    void (*read)(Fd fd, Blocks *blocks);
    /* The three steps of writing, of which any may be NULL. The first readies the image. */
    void (*prepare)(VipsImage *image, const Blocks *blocks);
    /* Given the start of the saver's output, returns it with the blocks in, or NULL to be given
     * more. This is for savers that never seek. */
    GByteArray *(*splice)(const GByteArray *head, const Blocks *blocks);
    /* Adds to the complete file. A failure leaves errno set. */
    gboolean (*amend)(Fd fd, const Blocks *blocks);
    gboolean holds_resources; /* and IPTC */
} Carrier;

extern const Carrier jpeg_carrier, tiff_carrier, png_carrier, webp_carrier, heif_carrier,
    jxl_carrier, jp2_carrier;
