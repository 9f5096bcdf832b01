#pragma once

#include "vips-op/common/libvips.h"

/* NULL, and no error, if image has no such blob. */
static inline const void *bhl_get_blob(VipsImage *image, const char *field, size_t *size)
{
    const void *data = NULL;

    return vips_image_get_typeof(image, field) == VIPS_TYPE_BLOB &&
                   !vips_image_get_blob(image, field, &data, size)
               ? data
               : NULL;
}

static inline void *bhl_copy_field([[maybe_unused]] VipsImage *from, const char *name,
                                   GValue *value, void *to)
{
    if (!vips_image_get_typeof(to, name) && !g_str_equal(name, VIPS_META_SEQUENTIAL))
        vips_image_set(to, name, value);
    return NULL;
}

/* Gives to the size, format and metadata of from, without making a pipeline of the two. */
static inline void bhl_copy_header(VipsImage *from, VipsImage *to)
{
    vips_image_init_fields(to, from->Xsize, from->Ysize, from->Bands, from->BandFmt, from->Coding,
                           from->Type, from->Xres, from->Yres);
    to->Xoffset = from->Xoffset;
    to->Yoffset = from->Yoffset;
    vips_image_map(from, bhl_copy_field, to);
}
