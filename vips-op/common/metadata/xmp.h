/* An XMP packet, on libxml2. Properties go by namespace and name, whatever their prefix, and
 * whether they are written as elements or as attributes. */
#pragma once

#include <glib.h>

#define BHL_XMP_BASIC "http://ns.adobe.com/xap/1.0/"
#define BHL_XMP_DC "http://purl.org/dc/elements/1.1/"
#define BHL_XMP_EXIF "http://ns.adobe.com/exif/1.0/"
#define BHL_XMP_IPTC "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/"
#define BHL_XMP_NOTE "http://ns.adobe.com/xmp/note/"
#define BHL_XMP_PHOTOSHOP "http://ns.adobe.com/photoshop/1.0/"
#define BHL_XMP_TIFF "http://ns.adobe.com/tiff/1.0/"

typedef struct BhlXmp BhlXmp;

typedef struct {
    const char *space, *prefix, *name;
    const char *array; /* "Bag", "Seq", "Alt", or NULL for a single text */
} BhlXmpProperty;

typedef gboolean BhlXmpTest(const char *space, const char *name);

/* NULL if packet is not well-formed XML. A packet of NULL gives an empty one. */
BhlXmp *bhl_xmp_parse(GBytes *packet);
void bhl_xmp_free(BhlXmp *xmp);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlXmp, bhl_xmp_free)
/* In UTF-8. While nothing has changed, it is the packet that was parsed, which may be NULL. */
GBytes *bhl_xmp_packet(const BhlXmp *xmp);

/* Removes properties and the fields of structures, at any depth. Tells whether there were any. */
gboolean bhl_xmp_remove(BhlXmp *xmp, BhlXmpTest *unwanted);
/* The property's texts, which are none if it is absent. */
GStrv bhl_xmp_get(const BhlXmp *xmp, const BhlXmpProperty *property);
/* Replaces the property by texts, which are UTF-8. With none, it is removed. */
void bhl_xmp_set(BhlXmp *xmp, const BhlXmpProperty *property, const char *const *texts);

/* Adds all the properties of other. */
void bhl_xmp_merge(BhlXmp *xmp, const BhlXmp *other);
/* Takes out the largest properties until the rest fit in size bytes. Returns them as XML without a
 * packet's wrapper, or NULL if none had to go. */
GBytes *bhl_xmp_split(BhlXmp *xmp, gsize size);
