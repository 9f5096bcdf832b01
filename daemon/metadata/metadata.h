/* Carries a source's EXIF, XMP, IPTC and Photoshop resources to its outputs. docs/metadata.md says
 * what survives. The ICC profile is no part of this. */
#pragma once

#include "daemon/metadata/carriers/carrier.h"

typedef struct {
    Blocks blocks;
    const Carrier *carrier; /* NULL for a format that holds no metadata */
    GBytes *profile;        /* a source's, which its colour tags describe */
    int orientation;        /* a source's, as libvips read it; 0 where its EXIF has no say */
    GBytes *sidecar;        /* a source's .xmp file */
} Metadata;

void metadata_clear(Metadata *metadata);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Metadata, metadata_clear)

/* Reads the file at path, from which image was loaded, and its XMP sidecar. */
gboolean metadata_read(Metadata *source, const char *path, VipsImage *image, GError **error);

/* Makes what is true of image, and allowed by an output's options, for a file of the named format.
 * Takes libvips's own copies off image, which must be the caller's own. */
void metadata_for_output(Metadata *output, const Metadata *source, VipsImage *image,
                         const char *format, GVariant *options);

/* The same removal, for a picture that is to have no metadata and is saved by libvips alone. */
void metadata_remove_all(VipsImage *image);
