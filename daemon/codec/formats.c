#include "daemon/codec/formats.h"

#include "daemon/base/pipeline.h"
#include "daemon/base/text.h"

#define TAGGED (HOLDS_PROFILE | HOLDS_ORIENTATION)
#define DEEP (HOLDS_ALPHA | HOLDS_16_BITS)

/* clang-format off */
const Format formats[] = {
    {"jpeg", {"jpg", "jpeg", "jpe", "jfif"}, "jpegload", "jpegsave_target", &container_jpeg,
     TAGGED | HOLDS_GREY | HOLDS_CMYK, 95, "subsample-mode=off"},
    {"tiff", {"tif", "tiff"}, "tiffload", "tiffsave_target", &container_tiff,
     TAGGED | DEEP | HOLDS_PAGES | HOLDS_FLOAT | HOLDS_GREY | HOLDS_CMYK | HOLDS_LAB |
     HOLDS_CHANNELS},
    {"png", {"png"}, "pngload", "pngsave_target", &container_png, TAGGED | DEEP | HOLDS_GREY},
    {"webp", {"webp"}, "webpload", "webpsave_target", &container_webp,
     TAGGED | HOLDS_ALPHA | HOLDS_PAGES, 95, "smart-subsample=true"},
    {"heic", {"heic", "heif", "hif"}, "heifload", "heifsave_target", &container_heif,
     HOLDS_PROFILE | DEEP | HOLDS_PAGES, 90, "compression=hevc", .deep_bits = 10},
    /* libheif 1.15 aborts on 10-bit AVIF. */
    {"avif", {"avif"}, "heifload", "heifsave_target", &container_heif,
     HOLDS_PROFILE | DEEP | HOLDS_PAGES, 90, "compression=av1,subsample-mode=off", .deep_bits = 12},
    {"jxl", {"jxl"}, "jxlload", "jxlsave_target", &container_jxl,
     HOLDS_PROFILE | DEEP | HOLDS_FLOAT | HOLDS_GREY},
    {"jp2", {"jp2"}, "jp2kload", "jp2ksave_target", &container_jp2, DEEP, 0, "subsample-mode=off"},
    {"hdr", {"hdr"}, "radload", "radsave_target", &container_radiance, HOLDS_FLOAT},
    {"exr", {"exr"}, "openexrload", NULL, &container_exr},
    {},
};

/* libvips would answer some of these with the small preview that they hold. */
static const char *const raw_extensions[] = {
    "3fr", "ari", "arq", "arw", "bay", "cap", "cr2", "cr3", "crw", "dcr", "dcs", "dng", "eip", "erf",
    "fff", "gpr", "iiq", "k25", "kdc", "mdc", "mef", "mos", "mrw", "nef", "nrw", "orf", "ori", "pef",
    "raf", "raw", "rw2", "rwl", "sr2", "srf", "srw", "x3f", NULL,
};

static const char *const other_extensions[] = {
    "afphoto", "apng", "avifs", "bmp", "btf", "cin", "dds", "dib", "dpx", "eps", "fit", "fits",
    "gif", "hdp", "heics", "insp", "j2c", "j2k", "jpc", "jpf", "jps", "jpx", "jxr", "kra", "mpo",
    "ora", "pam", "pbm", "pct", "pcx", "pfm", "pgm", "pict", "pnm", "ppm", "psb", "psd", "qoi",
    "sgi", "svg", "tga", "v", "vips", "wdp", "xcf", NULL,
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

const Format *format_of_content(Reader *file)
{
    g_autofree char *name = pipeline_name_for(file->fd);

    for (const Format *format = formats; format->name; format++)
        if (format->container->recognise ? format->container->recognise(file)
                                         : vips_type_find("VipsOperation", format->loader) &&
                                               vips_foreign_is_a(format->loader, name))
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

gboolean format_finish(const Format *format, VipsImage *image, Fd fd, const char *path,
                       GError **error)
{
    if (!format->container->finish)
        return TRUE;
    Reader file = reader_new(fd, path);
    const gboolean finished = format->container->finish(&file, image, error);
    return reader_check(&file, error) && finished;
}

const char *format_look_loader(const char *path)
{
    return has_extension(path, (const char *[]){"cube", NULL})         ? "cubeload"
           : has_extension(path, (const char *[]){"icc", "icm", NULL}) ? "icclookload"
                                                                       : NULL;
}

gboolean format_is_raw(const char *path)
{
    return has_extension(path, raw_extensions);
}

static gboolean is_never_decoded(const char *path)
{
    return format_is_raw(path) || has_extension(path, other_extensions);
}

gboolean format_is_picture(const char *path)
{
    return format_of_path(path) || is_never_decoded(path);
}

gboolean format_check_path(const char *path, GError **error)
{
    return !is_never_decoded(path) ||
           fail(error, FAULT_INPUT, "%s: bhl does not open .%s files; export a TIFF", path,
                path_extension(path));
}
