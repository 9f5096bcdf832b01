#include "vips-op/common/metadata/stale.h"

#include "vips-op/common/metadata/xmp.h"

#define GOOGLE "http://ns.google.com/photos/"

gboolean bhl_xmp_is_attachment(const char *space, const char *name)
{
    static const char *const spaces[] = {"http://ns.adobe.com/hdr-gain-map/",
                                         "http://ns.apple.com/HDRGainMap/", GOOGLE "1.0/container/",
                                         GOOGLE "1.0/image/", GOOGLE "dd/"};

    for (gsize i = 0; i < G_N_ELEMENTS(spaces); i++)
        if (g_str_has_prefix(space, spaces[i]))
            return TRUE;
    return g_str_has_prefix(name, "MotionPhoto") || g_str_has_prefix(name, "MicroVideo");
}

gboolean bhl_xmp_is_stale(const char *space, const char *name)
{
    return bhl_xmp_is_attachment(space, name) ||
           (g_str_equal(space, BHL_XMP_BASIC) && g_str_equal(name, "Thumbnails")) ||
           (g_str_equal(space, BHL_XMP_NOTE) && g_str_equal(name, "HasExtendedXMP"));
}

gboolean bhl_photoshop_is_current(guint id)
{
    enum {
        OLD_THUMBNAIL = 1033,
        THUMBNAIL = 1036,
    };

    return id != OLD_THUMBNAIL && id != THUMBNAIL;
}
