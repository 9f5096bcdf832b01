/* Writes a look in the form that a file's name asks for. */
#pragma once

#include "daemon/base/pipeline.h"

/* Each may be 0 or NULL; vips-bhl(1) describes them under LOOK FILES. */
typedef struct {
    int size;
    const char *space; /* srgb, p3, or the true path of an ICC file */
    const char *kind;
} LookOptions;

/* Whether path ends in a form of look, and that form takes these options. */
gboolean look_file_check(const char *path, const LookOptions *options, GError **error);
/* The bytes for a file of that name. */
GBytes *look_file_encode(VipsImage *look, const char *path, const LookOptions *options,
                         GError **error);
