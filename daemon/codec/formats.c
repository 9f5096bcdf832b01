#include "daemon/codec/formats.h"

#include "daemon/base/text.h"
#include "vips-op/common/libvips.h"

#define TAGGED (HOLDS_PROFILE | HOLDS_ORIENTATION)
#define DEEP (HOLDS_ALPHA | HOLDS_16_BITS)

/* clang-format off */
const Format formats[] = {
    {"jpeg", {"jpg", "jpeg", "jpe", "jfif"}, "jpegload", "jpegsave_target",
     TAGGED | HOLDS_GREY | HOLDS_CMYK, 95, "subsample-mode=off"},
    {"tiff", {"tif", "tiff"}, "tiffload", "tiffsave_target",
     TAGGED | DEEP | HOLDS_PAGES | HOLDS_FLOAT | HOLDS_GREY | HOLDS_CMYK | HOLDS_LAB},
    {"png", {"png"}, "pngload", "pngsave_target", TAGGED | DEEP | HOLDS_GREY},
    {"webp", {"webp"}, "webpload", "webpsave_target",
     TAGGED | HOLDS_ALPHA | HOLDS_PAGES, 95, "smart-subsample=true"},
    {"heic", {"heic", "heif", "hif"}, "heifload", "heifsave_target",
     HOLDS_PROFILE | DEEP | HOLDS_PAGES, 90, "compression=hevc"},
    {"avif", {"avif"}, "heifload", "heifsave_target",
     HOLDS_PROFILE | DEEP | HOLDS_PAGES, 90, "compression=av1,subsample-mode=off"},
    {"jxl", {"jxl"}, "jxlload", "jxlsave_target", HOLDS_PROFILE | DEEP | HOLDS_FLOAT | HOLDS_GREY},
    {"jp2", {"jp2"}, "jp2kload", "jp2ksave_target", DEEP, 0, "subsample-mode=off"},
    {"hdr", {"hdr"}, "radload", "radsave_target", HOLDS_FLOAT},
    {"exr", {"exr"}, "openexrload"},
    {0},
};

/* libvips would answer some of these with the small preview that they hold. */
static const char *const never_decoded[] = {
    "3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "eip", "erf", "fff", "gpr", "iiq", "kdc",
    "mef", "mos", "mrw", "nef", "nrw", "orf", "pef", "raf", "raw", "rw2", "rwl", "sr2", "srf",
    "srw", "x3f", "psb", "psd", "bmp", "gif", NULL,
};
/* clang-format on */

static gboolean has_extension(const char *path, const char *const *extensions)
{
    const char *extension = path_extension(path);

    while (*extensions && g_ascii_strcasecmp(*extensions, extension))
        extensions++;
    return *extensions != NULL;
}

const Format *format_named(const char *name)
{
    for (const Format *format = formats; format->name; format++)
        if (g_str_equal(format->name, name))
            return format;
    return NULL;
}

const Format *format_of_path(const char *path)
{
    for (const Format *format = formats; format->name; format++)
        if (has_extension(path, format->extensions))
            return format;
    return NULL;
}

gboolean format_can_be_written(const Format *format)
{
    /* Searching libvips's classes is slow, and a scan asks once for each frame. */
    static signed char known[G_N_ELEMENTS(formats)];
    signed char *answer = &known[format - formats];

    if (!*answer)
        *answer = format->saver && vips_type_find("VipsOperation", format->saver) ? 1 : -1;
    return *answer > 0;
}

gboolean format_is_cube(const char *path)
{
    return !g_ascii_strcasecmp(path_extension(path), "cube");
}

gboolean format_is_picture(const char *path)
{
    return format_of_path(path) || has_extension(path, never_decoded);
}

gboolean format_check_path(const char *path, GError **error)
{
    return !has_extension(path, never_decoded) ||
           fail(error, FAULT_INPUT, "%s: bhl does not open .%s files; export a TIFF", path,
                path_extension(path));
}
