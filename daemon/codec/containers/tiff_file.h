/* libtiff, quietly, on a file that is already open. */
#pragma once

#include "daemon/codec/containers/reader.h"

#include <tiffio.h>

/* Leaves the file open. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TIFF, TIFFCleanup)

static inline int tiff_ignore(G_GNUC_UNUSED TIFF *tiff, G_GNUC_UNUSED void *data,
                              G_GNUC_UNUSED const char *module, G_GNUC_UNUSED const char *format,
                              G_GNUC_UNUSED va_list arguments)
{
    return 1;
}

/* For reading, at its first directory. NULL if that cannot be read. */
static inline TIFF *tiff_open_to_read(const Reader *file)
{
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();

    TIFFOpenOptionsSetErrorHandlerExtR(options, tiff_ignore, NULL);
    TIFFOpenOptionsSetWarningHandlerExtR(options, tiff_ignore, NULL);
    lseek(file->fd, 0, SEEK_SET);
    /* Without a mapping, without cutting up long strips, and with their table read on demand. */
    TIFF *tiff = TIFFFdOpenExt(file->fd, file->path, "rmcO", options);
    TIFFOpenOptionsFree(options);
    return tiff;
}
