/* The picture formats that bhl reads and writes. No other loader ever runs. */
#pragma once

#include "daemon/codec/containers/container.h"

typedef enum {
    HOLDS_PROFILE = 1 << 0,
    HOLDS_ORIENTATION = 1 << 1,
    HOLDS_PAGES = 1 << 2,
    HOLDS_ALPHA = 1 << 3,
    HOLDS_16_BITS = 1 << 4,
    HOLDS_FLOAT = 1 << 5,
    HOLDS_CMYK = 1 << 6,
    HOLDS_LAB = 1 << 7,
    HOLDS_GREY = 1 << 8,
    HOLDS_CHANNELS = 1 << 9, /* any number of extra ones, each with its kind */
} Holds;

typedef struct {
    const char *name;
    const char *extensions[6]; /* the usual one first */
    const char *loader, *saver;
    const Container *container;
    Holds holds;
    int quality; /* 0 where the format is written without loss */
    const char *saver_options;
    int deep_bits; /* the bits that stand for 16, where the saver has to be told */
} Format;

/* Ends with an entry that has no name. */
extern const Format formats[];

const Format *format_named(const char *name);
const Format *format_of_path(const char *path);
/* By the file's bytes. Formats that share a loader are not told apart. */
const Format *format_of_content(Reader *file);
gboolean format_can_be_written(const Format *format);
/* Completes the file to which libvips has just saved image. path is only for messages. */
gboolean format_finish(const Format *format, VipsImage *image, Fd fd, const char *path,
                       GError **error);

/* The loader for a look that is no picture, such as a .cube; otherwise NULL. */
const char *format_look_loader(const char *path);
/* Whether the name is that of a camera's RAW file. */
gboolean format_is_raw(const char *path);
/* Whether the name is that of a picture, be it one that is never decoded, such as a RAW. */
gboolean format_is_picture(const char *path);
/* Refuses a picture that is never decoded. */
gboolean format_check_path(const char *path, GError **error);
