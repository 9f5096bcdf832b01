/* Between the core's looks and the images that stand for them in libvips. */
#pragma once

#include "core/colour/look.h"
#include "vips-op/cube/cube.h"

/* profile_name, or else sRGB, serves a look that names no space. profile, unless it is NULL, gets
 * that of the look's space, or NULL for sRGB. */
BhlLook *bhl_look_from_image(VipsImage *image, const char *profile_name, GBytes **profile,
                             GError **error);
/* For a cube that has no table yet. Values are clipped to black and white. */
void bhl_cube_set_table(BhlCube *cube, const BhlTable *table, float strength);
/* For a plain look, whose space has this profile; NULL stands for sRGB. */
VipsImage *bhl_look_to_image(const BhlLook *look, float strength, GBytes *profile, GError **error);
