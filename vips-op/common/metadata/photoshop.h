/* Photoshop's image resources: the list in which JPEG and TIFF files keep paths, IPTC and more. */
#pragma once

#include <glib.h>

/* What precedes the list in a JPEG segment, with its NUL. */
#define BHL_PHOTOSHOP_LABEL "Photoshop 3.0"

constexpr int BHL_PHOTOSHOP_IPTC = 1028;

typedef struct {
    guint id;
    const guint8 *start, *data; /* of the whole resource, and of its content */
    gsize length, size;         /* likewise */
} BhlResource;

/* Steps to the next whole resource of list. Start with a resource of zeros. */
gboolean bhl_photoshop_next(GBytes *list, BhlResource *resource);
/* The whole resources that are wanted. */
GBytes *bhl_photoshop_filter(GBytes *list, gboolean (*wanted)(guint id));
void bhl_photoshop_append(GByteArray *list, guint id, GBytes *content);
