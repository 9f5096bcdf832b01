/* In both forms of image, the entries follow each other in raster order. */
#include "vips-op/common/failure.h"
#include "vips-op/common/meaning.h"
#include "vips-op/common/png_profile.h"
#include "vips-op/cube/cube.h"
#include "vips-op/cube/layout.h"

#include <math.h>

#define SPACE_FIELD "bhl-space"
/* Only on strips: for the curves and then the table, its size, least and most. */
#define PARTS_FIELD "bhl-parts"

constexpr int PART_VALUES = 7;

static int hald_side(const BhlCube *cube)
{
    const int level = (int)lround(sqrt(cube->table.size));

    if (cube->curves.size || level * level != cube->table.size ||
        !bhl_cube_part_has_unit_domain(&cube->table))
        return 0;
    for (int i = 0; i < 3 * bhl_cube_table_count(cube); i++)
        if (!(cube->table.triples[i] >= 0 && cube->table.triples[i] <= 1))
            return 0;
    return level * level * level;
}

static VipsImage *new_image(int width, int height, VipsBandFormat format, VipsInterpretation kind)
{
    VipsImage *image = vips_image_new_memory();

    vips_image_init_fields(image, width, height, 3, format, VIPS_CODING_NONE, kind, 1, 1);
    if (vips_image_write_prepare(image))
        g_clear_object(&image);
    return image;
}

static VipsImage *to_hald(const BhlCube *cube, int side)
{
    VipsImage *image = new_image(side, side, VIPS_FORMAT_USHORT, VIPS_INTERPRETATION_RGB16);

    for (int i = 0; image && i < 3 * side * side; i++)
        ((guint16 *)image->data)[i] = (guint16)lrintf(cube->table.triples[i] * 65535);
    return image;
}

/* The table comes first, then the curves, padded to whole rows. */
static VipsImage *to_strip(const BhlCube *cube)
{
    const int count = bhl_cube_table_count(cube), total = count + cube->curves.size;
    const int width = cube->table.size ? cube->table.size : MAX(total, 1);
    VipsImage *image =
        new_image(width, (total + width - 1) / width, VIPS_FORMAT_FLOAT, VIPS_INTERPRETATION_scRGB);
    double parts[2][PART_VALUES];

    if (!image)
        return NULL;
    memset(image->data, 0, VIPS_IMAGE_SIZEOF_IMAGE(image));
    for (int i = 0; i < 3 * total; i++)
        ((float *)image->data)[i] =
            i < 3 * count ? cube->table.triples[i] : cube->curves.triples[i - 3 * count];
    for (int p = 0; p < 2; p++) {
        const BhlCubePart *part = p ? &cube->table : &cube->curves;
        parts[p][0] = part->size;
        for (int k = 0; k < 3; k++) {
            parts[p][1 + k] = part->least[k];
            parts[p][4 + k] = part->most[k];
        }
    }
    vips_image_set_array_double(image, PARTS_FIELD, (double *)parts, 2 * PART_VALUES);
    return image;
}

VipsImage *bhl_cube_to_image(const BhlCube *cube, GError **error)
{
    const int side = hald_side(cube);
    VipsImage *image = side ? to_hald(cube, side) : to_strip(cube);

    if (!image)
        bhl_vips_failed(error);
    else if (cube->profile)
        vips_image_set_blob_copy(image, VIPS_META_ICC_NAME, g_bytes_get_data(cube->profile, NULL),
                                 g_bytes_get_size(cube->profile));
    else if (cube->srgb)
        vips_image_set_string(image, SPACE_FIELD, "srgb");
    if (image)
        bhl_fit_profile_to_png(image);
    return image;
}

static gboolean read_part(const double values[PART_VALUES], int most, BhlCubePart *part)
{
    if (values[0] != 0 && !(values[0] >= 2 && values[0] <= most))
        return FALSE;
    part->size = (int)values[0];
    for (int k = 0; k < 3; k++) {
        part->least[k] = (float)values[1 + k];
        part->most[k] = (float)values[4 + k];
        if (!(part->most[k] > part->least[k] && isfinite(part->most[k] - part->least[k])))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_strip_layout(VipsImage *image, BhlCube *cube)
{
    double *parts = NULL;
    int n = 0;

    if (vips_image_get_array_double(image, PARTS_FIELD, &parts, &n) || n != 2 * PART_VALUES ||
        !read_part(parts, BHL_CUBE_MAX_CURVE_SIZE, &cube->curves) ||
        !read_part(parts + PART_VALUES, BHL_CUBE_MAX_SIZE, &cube->table))
        return FALSE;
    const int total = bhl_cube_table_count(cube) + cube->curves.size;
    return image->BandFmt == VIPS_FORMAT_FLOAT &&
           image->Xsize == (cube->table.size ? cube->table.size : total) &&
           image->Ysize == (total + image->Xsize - 1) / image->Xsize;
}

static gboolean read_layout(VipsImage *image, BhlCube *cube, GError **error)
{
    if (vips_image_get_typeof(image, PARTS_FIELD))
        return read_strip_layout(image, cube) ||
               bhl_refuse(error, "its size or format has changed since it was loaded");

    const int level = bhl_hald_level(image);
    if (!level && !bhl_layout_is_possible(image))
        return bhl_refuse(error,
                          "%d x %d pixels is not a look: a Hald image is a square of 8, 27, 64, "
                          "... up to 4096 pixels (to use a photograph, run bhl_transfer)",
                          image->Xsize, image->Ysize);
    if (!bhl_layout_is_possible(image))
        return bhl_refuse(error, "a Hald image must be RGB or grey, in 8 bits, 16 bits or float");
    cube->table.size = level * level;
    return TRUE;
}

/* Monochrome Hald images are often saved with one band. */
static float *read_triples(VipsImage *memory, float white, int first, int count)
{
    float *triples = g_new0(float, 3 * count);

    for (int i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) {
            gsize at = (gsize)(first + i) * memory->Bands + (memory->Bands < 3 ? 0 : k);
            triples[3 * i + k] = memory->BandFmt == VIPS_FORMAT_UCHAR ? memory->data[at] / 255.0f
                                 : memory->BandFmt == VIPS_FORMAT_USHORT
                                     ? ((guint16 *)memory->data)[at] / 65535.0f
                                     : ((float *)memory->data)[at] / white;
        }
    return triples;
}

static gboolean all_finite(const float *triples, int count)
{
    for (int i = 0; i < 3 * count; i++)
        if (!isfinite(triples[i]))
            return FALSE;
    return TRUE;
}

static gboolean refuse_slices(GError **error)
{
    return bhl_refuse(error, "it is a look-up table in square tiles or a strip, whose order "
                             "differs between programs; export it as a .cube file");
}

/* Other images have a Hald image's size too, and would turn a picture into noise. */
static gboolean check_is_hald(const VipsImage *memory, GError **error)
{
    const BhlLayout layout = bhl_layout_of(memory);

    if (layout == BHL_LAYOUT_SLICES)
        return refuse_slices(error);
    return layout != BHL_LAYOUT_PICTURE ||
           bhl_refuse(error, "it is a picture, not a Hald image (to use a photograph, run "
                             "bhl_transfer)");
}

gboolean bhl_cube_may_be(VipsImage *image)
{
    return vips_image_get_typeof(image, PARTS_FIELD) || bhl_layout_is_possible(image);
}

gboolean bhl_cube_recognise(VipsImage *image, gboolean *is_look, GError **error)
{
    *is_look = vips_image_get_typeof(image, PARTS_FIELD) != 0;
    if (*is_look || !bhl_layout_is_possible(image))
        return TRUE;
    g_autoptr(VipsImage) memory = vips_image_copy_memory(image);
    if (!memory)
        return bhl_vips_failed(error);
    const BhlLayout layout = bhl_layout_of(memory);
    *is_look = layout == BHL_LAYOUT_HALD;
    return layout != BHL_LAYOUT_SLICES || refuse_slices(error);
}

BhlCube *bhl_cube_from_image(VipsImage *image, GError **error)
{
    g_autoptr(BhlCube) cube = bhl_cube_new();
    const void *profile = NULL;
    size_t size = 0;

    if (!read_layout(image, cube, error))
        return NULL;
    g_autoptr(VipsImage) memory = vips_image_copy_memory(image);
    if (!memory) {
        bhl_vips_failed(error);
        return NULL;
    }
    const int count = bhl_cube_table_count(cube);
    /* Arithmetic on looks gives floats on their old scale. Bare memory is tagged as multiband. */
    const float white = image->Type == VIPS_INTERPRETATION_MULTIBAND ? 1 : bhl_float_white(image);
    cube->table.triples = read_triples(memory, white, 0, count);
    cube->curves.triples = read_triples(memory, white, count, cube->curves.size);
    if (!all_finite(cube->table.triples, count) ||
        !all_finite(cube->curves.triples, cube->curves.size)) {
        bhl_refuse(error, "it holds values that are not finite");
        return NULL;
    }
    if (!vips_image_get_typeof(image, PARTS_FIELD) && !check_is_hald(memory, error))
        return NULL;
    if (image->Bands >= 3 && vips_image_get_typeof(image, VIPS_META_ICC_NAME) &&
        !vips_image_get_blob(image, VIPS_META_ICC_NAME, &profile, &size))
        cube->profile = g_bytes_new(profile, size);
    cube->srgb = vips_image_get_typeof(image, SPACE_FIELD) != 0;
    return g_steal_pointer(&cube);
}
