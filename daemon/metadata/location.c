#include "daemon/metadata/location.h"

#include <string.h>

void location_remove_from_exif(ExifData *exif)
{
    enum {
        DNG_PRIVATE_DATA = 0xc634
    };
    static const guint opaque[] = {EXIF_TAG_MAKER_NOTE, EXIF_TAG_XML_PACKET, EXIF_TAG_IPTC_NAA,
                                   EXIF_TAG_IMAGE_RESOURCES, DNG_PRIVATE_DATA};

    exif_empty(exif->ifd[EXIF_IFD_GPS]);
    for (int i = 0; i < EXIF_IFD_COUNT; i++)
        for (gsize k = 0; k < G_N_ELEMENTS(opaque); k++)
            exif_remove(exif->ifd[i], opaque[k]);
}

static gboolean is_among(const char *name, const char *const *words,
                         gboolean (*matches)(const char *name, const char *word))
{
    while (*words && !matches(name, *words))
        words++;
    return *words != NULL;
}

static gboolean contains(const char *name, const char *word)
{
    return strcasestr(name, word) != NULL;
}

static gboolean equals(const char *name, const char *word)
{
    return !g_ascii_strcasecmp(name, word);
}

static gboolean is_place(const char *space, const char *name)
{
    /* Drones, phones and catalogues each have a namespace of their own for these. */
    static const char *const parts[] = {"gps",      "latitude",  "longitude",   "longtitude",
                                        "altitude", "makernote", "geolocation", NULL};
    static const char *const names[] = {"city",        "sublocation", "provincestate", "country",
                                        "countryname", "countrycode", "worldregion",   NULL};
    /* These mean a place only in their own namespace. An empty name stands for all. */
    static const struct {
        const char *space, *name;
    } properties[] = {
        {BHL_XMP_PHOTOSHOP, "State"},
        {BHL_XMP_DC, "coverage"},
        {"http://ns.iview-multimedia.com/mediapro/1.0/", "State"},
        {"http://rs.tdwg.org/dwc/", ""},
        {"http://www.w3.org/2003/01/geo/", ""},
        {"http://ns.google.com/photos/1.0/audio/", ""},
        {"http://ns.google.com/photos/1.0/depthmap/", ""},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(properties); i++)
        if (g_str_has_prefix(space, properties[i].space) &&
            (!*properties[i].name || equals(name, properties[i].name)))
            return TRUE;
    /* LocationShown and shotLocation, but not Allocation. */
    return strstr(name, "Location") || g_str_has_prefix(name, "location") ||
           is_among(name, parts, contains) || is_among(name, names, equals) ||
           (!*space && equals(name, "State"));
}

void location_remove_from_xmp(BhlXmp *xmp)
{
    bhl_xmp_remove(xmp, is_place);
}
