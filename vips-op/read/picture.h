/* The one way in: any image that libvips loads, in a form that the engine can read. */
#pragma once

#include "core/analysis/samples.h"
#include "vips-op/read/encoding.h"

typedef struct {
    VipsImage *image; /* as encoding describes it */
    BhlEncoding *encoding;
    /* What it was, for the way out. */
    VipsCoding coding;
    VipsBandFormat format;
    VipsInterpretation interpretation;
    gboolean premultiplied;
} BhlPicture;

/* Reads no pixels. */
BhlPicture *bhl_picture_open(VipsImage *image, GError **error);
void bhl_picture_free(BhlPicture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlPicture, bhl_picture_free)

/* Reads the pixels once. With keep, the picture can afterwards be read again, in any order. With
 * samples, they are taken on the way, weighted by alpha and by mask if that is not NULL. */
gboolean bhl_picture_read(BhlPicture *picture, gboolean keep, VipsImage *mask, BhlSamples **samples,
                          GError **error);

/* Undoes on a result what bhl_picture_open() did. */
VipsImage *bhl_picture_restore(const BhlPicture *picture, VipsImage *result, GError **error);
