/* A table changes little from each node to its neighbours in red, green and blue, which lie far
 * apart in its image. A picture changes little from each pixel to the next. So each possible layout
 * is tried, and the smoothest reading wins. What the table does, be it grey or negative, does not
 * matter. */
#include "vips-op/cube/layout.h"

#include "vips-op/cube/cube.h"

#include <math.h>

constexpr int LEAST_SLICES = 8; /* a strip of fewer is as likely to be a rule or a banner */
/* The level below which a Hald image is too small to be called a picture. */
constexpr int LEAST_TO_DENY = 4;
constexpr int MOST_PROBES = 16; /* lines, each way, along which roughness is measured */

/* How many times smoother one reading must be than the other. The smallest Hald image, of 8 pixels,
 * is 2.3 times smoother as a table; one of 64 pixels, 25 times. */
constexpr int TABLE_MARGIN = 2;
constexpr int PICTURE_MARGIN = 4;

typedef struct {
    const VipsImage *image;
    int size;   /* nodes on a side */
    int across; /* slices in a row of them, or 0 for a Hald image */
} Reading;

typedef struct {
    int x, y;
} Place;

int bhl_hald_level(const VipsImage *image)
{
    const int level = (int)lround(cbrt(image->Xsize));

    return image->Ysize == image->Xsize && level >= 2 && level * level <= BHL_CUBE_MAX_SIZE &&
                   level * level * level == image->Xsize
               ? level
               : 0;
}

/* The nodes on a side of a table whose slices would fill one row or one column, or 0. */
static int strip_size(const VipsImage *image)
{
    const int size = MIN(image->Xsize, image->Ysize);

    return size >= LEAST_SLICES && size <= BHL_CUBE_MAX_SIZE &&
                   MAX(image->Xsize, image->Ysize) == size * size
               ? size
               : 0;
}

gboolean bhl_layout_is_possible(const VipsImage *image)
{
    return (bhl_hald_level(image) || strip_size(image)) && image->Coding == VIPS_CODING_NONE &&
           image->Type != VIPS_INTERPRETATION_CMYK &&
           (image->BandFmt == VIPS_FORMAT_UCHAR || image->BandFmt == VIPS_FORMAT_USHORT ||
            image->BandFmt == VIPS_FORMAT_FLOAT);
}

static Place place_of(const Reading *reading, int red, int green, int blue)
{
    const int size = reading->size, index = (blue * size + green) * size + red;

    return reading->across
               ? (Place){blue % reading->across * size + red, blue / reading->across * size + green}
               : (Place){index % reading->image->Xsize, index / reading->image->Xsize};
}

static double squared_step(const VipsImage *image, Place from, Place to)
{
    const VipsPel *a = VIPS_IMAGE_ADDR(image, from.x, from.y),
                  *b = VIPS_IMAGE_ADDR(image, to.x, to.y);
    double sum = 0;

    for (int k = 0; k < (image->Bands < 3 ? 1 : 3); k++) {
        const double step = image->BandFmt == VIPS_FORMAT_UCHAR ? (double)(a[k] - b[k])
                            : image->BandFmt == VIPS_FORMAT_USHORT
                                ? (double)(((const guint16 *)a)[k] - ((const guint16 *)b)[k])
                                : (double)((const float *)a)[k] - ((const float *)b)[k];
        sum += step * step;
    }
    return sum;
}

/* The mean squared change over a step of this many nodes in red, green and blue. */
static double table_roughness(const Reading *reading, int red, int green, int blue)
{
    const int size = reading->size, stride = (size + MOST_PROBES - 1) / MOST_PROBES;
    double sum = 0;
    int count = 0;

    for (int b = 0; b + blue < size; b += blue ? 1 : stride)
        for (int g = 0; g + green < size; g += green ? 1 : stride)
            for (int r = 0; r + red < size; r += red ? 1 : stride, count++)
                sum += squared_step(reading->image, place_of(reading, r, g, b),
                                    place_of(reading, r + red, g + green, b + blue));
    return sum / MAX(count, 1);
}

static double roughness_as_table(const Reading *reading)
{
    return table_roughness(reading, 1, 0, 0) + table_roughness(reading, 0, 1, 0) +
           table_roughness(reading, 0, 0, 1);
}

/* Along whole rows and columns, since a table's seams are what make it a rough picture. */
static double roughness_as_picture(const VipsImage *image)
{
    const int width = image->Xsize, height = image->Ysize;
    double across = 0, down = 0;

    for (int line = 0; line < MOST_PROBES; line++) {
        const int row = (2 * line + 1) * height / (2 * MOST_PROBES);
        /* Off the middle of its share, which in a table would give every column the same red. */
        const int column = (line * MOST_PROBES + line) * width / (MOST_PROBES * MOST_PROBES);
        for (int x = 1; x < width; x++)
            across += squared_step(image, (Place){x - 1, row}, (Place){x, row});
        for (int y = 1; y < height; y++)
            down += squared_step(image, (Place){column, y - 1}, (Place){column, y});
    }
    return (across / (width - 1) + down / (height - 1)) / MOST_PROBES;
}

BhlLayout bhl_layout_of(const VipsImage *image)
{
    const int level = bhl_hald_level(image), size = level ? level * level : strip_size(image);

    if (!size || !bhl_layout_is_possible(image))
        return BHL_LAYOUT_PICTURE;
    const Reading hald = {image, size, 0}, slices = {image, size, image->Xsize / size};
    const double as_picture = roughness_as_picture(image);
    const double as_hald = level ? roughness_as_table(&hald) : INFINITY;
    const double as_slices = size >= LEAST_SLICES ? roughness_as_table(&slices) : INFINITY;

    if (TABLE_MARGIN * as_slices < MIN(as_picture, as_hald))
        return BHL_LAYOUT_SLICES;
    if (TABLE_MARGIN * as_hald < as_picture)
        return BHL_LAYOUT_HALD;
    if (!level || TABLE_MARGIN * as_slices < as_hald)
        return BHL_LAYOUT_PICTURE;
    /* The pixel below is level steps of green away, so only in a picture is it the nearer. */
    return level >= LEAST_TO_DENY && table_roughness(&hald, 0, 1, 0) >
                                         PICTURE_MARGIN * table_roughness(&hald, 0, level, 0)
               ? BHL_LAYOUT_PICTURE
               : BHL_LAYOUT_EITHER;
}
