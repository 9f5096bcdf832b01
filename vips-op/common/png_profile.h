/* The usual ProPhoto profile has a white in its header that is a digit out, for which libpng drops
 * it. Nothing reads that white, so it can be put right. */
#pragma once

#include "vips-op/common/header.h"

/* image must be the caller's own copy. */
static inline void bhl_fit_profile_to_png(VipsImage *image)
{
    enum {
        ILLUMINANT = 68,
        CHECKSUM = 84,
        HEADER = 128
    };
    static const guint8 d50[] = {0, 0, 0xf6, 0xd6, 0, 1, 0, 0, 0, 0, 0xd3, 0x2d};
    size_t size = 0;
    const guint8 *data = bhl_get_blob(image, VIPS_META_ICC_NAME, &size);

    if (!data || size < HEADER || !memcmp(data + ILLUMINANT, d50, sizeof d50))
        return;
    g_autofree guint8 *profile = g_memdup2(data, size);
    memcpy(profile + ILLUMINANT, d50, sizeof d50);
    memset(profile + CHECKSUM, 0, 16);
    vips_image_set_blob_copy(image, VIPS_META_ICC_NAME, profile, size);
}
