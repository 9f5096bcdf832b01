/* libtiff, quietly, on a file that is already open. libvips reads the same files, and reports. */
#pragma once

#include "daemon/base/files.h"

#include <tiffio.h>

/* Leaves the file open. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TIFF, TIFFCleanup)

static inline int tiff_ignore([[maybe_unused]] TIFF *tiff, [[maybe_unused]] void *data,
                              [[maybe_unused]] const char *module,
                              [[maybe_unused]] const char *format,
                              [[maybe_unused]] va_list arguments)
{
    return TRUE;
}

/* At its first directory, or NULL if that cannot be read. */
static inline TIFF *tiff_open(Fd fd, gboolean to_change)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();

    TIFFOpenOptionsSetErrorHandlerExtR(options, tiff_ignore, NULL);
    TIFFOpenOptionsSetWarningHandlerExtR(options, tiff_ignore, NULL);
    lseek(fd, 0, SEEK_SET);
    /* m forbids a mapping, c leaves long strips whole, and O reads their table on demand. */
    TIFF *tiff = TIFFFdOpenExt(fd, "", to_change ? "r+mc" : "rmcO", options);
    TIFFOpenOptionsFree(options);
    return tiff;
}
