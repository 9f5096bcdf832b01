/* A look as files and images store it. docs/formats.md describes both forms. */
#pragma once

#include "vips-op/common/libvips.h"

constexpr int BHL_CUBE_MAX_SIZE = 256;
constexpr int BHL_CUBE_MAX_CURVE_SIZE = 65536;
constexpr int BHL_CUBE_VERSION = 1;

/* The 1D or the 3D part of a look. */
typedef struct {
    int size; /* entries along an axis; 0 where the part is absent */
    float least[3], most[3];
    float *triples; /* red runs fastest */
} BhlCubePart;

typedef struct {
    BhlCubePart curves, table;
    GBytes *profile; /* ICC */
    gboolean srgb;   /* says that it is in sRGB, which a look without a profile may leave open */
} BhlCube;

BhlCube *bhl_cube_new(void);
void bhl_cube_free(BhlCube *cube);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlCube, bhl_cube_free)

gboolean bhl_cube_part_has_unit_domain(const BhlCubePart *part);

static inline int bhl_cube_table_count(const BhlCube *cube)
{
    return cube->table.size * cube->table.size * cube->table.size;
}

/* The text of a .cube file, which need not end with a NUL. Errors name the line. */
BhlCube *bhl_cube_parse(const char *text, gsize length, GError **error);
GString *bhl_cube_format(const BhlCube *cube);

/* A 16-bit Hald image where the look fits one, and otherwise a strip of floats. */
VipsImage *bhl_cube_to_image(const BhlCube *cube, GError **error);
BhlCube *bhl_cube_from_image(VipsImage *image, GError **error);
/* Whether its header allows that image is a look. */
gboolean bhl_cube_may_be(VipsImage *image);
/* For an image that might as well be a photograph: sets *is_look if it is plainly a look, which may
 * read its pixels. A table in a layout that cannot be applied is an error. */
gboolean bhl_cube_recognise(VipsImage *image, gboolean *is_look, GError **error);
