/* The pixel loops of encoding.h. */
#include "vips-op/read/encoding.h"

#include "core/base/arithmetic.h"

#include <lcms2.h>

/* Copies count values from each of n pixels; a source step of 0 repeats one value. */
static inline void copy_sized(gsize size, int count, const guint8 *from, int from_bands,
                              int from_step, guint8 *to, int to_bands, int n)
{
    for (int i = 0; i < n; i++, from += from_bands * size, to += to_bands * size)
        if (from_step)
            memcpy(to, from, count * size);
        else
            for (int k = 0; k < count; k++)
                memcpy(to + k * size, from, size);
}

/* Constant sizes let the compiler turn each copy into a move. */
static void copy_bands(VipsBandFormat format, int count, const void *from, int from_bands,
                       int from_step, void *to, int to_bands, int n)
{
    const gsize size = vips_format_sizeof_unsafe(format);

    if (count == from_bands && count == to_bands && from_step)
        memcpy(to, from, size * count * n);
    else if (size == 2 && count == 3)
        copy_sized(2, 3, from, from_bands, from_step, to, to_bands, n);
    else if (size == 1 && count == 3)
        copy_sized(1, 3, from, from_bands, from_step, to, to_bands, n);
    else if (size == 1)
        copy_sized(1, count, from, from_bands, from_step, to, to_bands, n);
    else if (size == 2)
        copy_sized(2, count, from, from_bands, from_step, to, to_bands, n);
    else
        copy_sized(4, count, from, from_bands, from_step, to, to_bands, n);
}

gboolean bhl_encoding_is_direct(const BhlEncoding *encoding)
{
    return encoding->kind == BHL_KIND_RGB && encoding->bands == 3 && encoding->white <= 1;
}

/* LabS has 32767 for L = 100, and 256 for a unit of a or b; ICC has 65535 and 257. */
static const float labs_scale[3] = {65535 / 32767.0f, 257 / 256.0f, 257 / 256.0f};
static const float labs_offset[3] = {0, 128 * 257, 128 * 257};

static void read_labs(const gint16 *pixels, int bands, guint16 *triples, int n)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 3; k++)
            triples[3 * i + k] =
                clampf(pixels[bands * i + k] * labs_scale[k] + labs_offset[k] + 0.5f, 0, 65535);
}

static void write_labs(const guint16 *triples, gint16 *pixels, int bands, int n)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 3; k++)
            pixels[bands * i + k] =
                (int)((triples[3 * i + k] - labs_offset[k]) / labs_scale[k] + 32768.5f) - 32768;
}

static void convert_grey(const BhlEncoding *encoding, void *triples, int n)
{
    BhlBlock block;
    BhlColours colours = bhl_block_view(&block, n);

    bhl_colour_kernels()->unpack(encoding->depth, triples, &colours);
    bhl_space_to_linear(encoding->grey_space, &colours);
    bhl_space_from_linear(&encoding->space, &colours);
    bhl_colour_kernels()->pack(encoding->depth, &colours, triples);
}

static void read_block(const BhlEncoding *e, const VipsPel *pixels, void *triples, int n)
{
    guint16 device[4 * BHL_BLOCK];

    if (e->kind == BHL_KIND_LABS)
        read_labs((const gint16 *)pixels, e->bands, triples, n);
    else if (e->kind == BHL_KIND_PROFILED) {
        copy_bands(e->format, e->colour_bands, pixels, e->bands, 1, device, e->colour_bands, n);
        for (int i = e->colour_bands * n - 1; e->format == VIPS_FORMAT_UCHAR && i >= 0; i--)
            device[i] = 257 * ((const guint8 *)device)[i];
        cmsDoTransform(e->to_lab, device, triples, n);
    } else
        copy_bands(e->format, 3, pixels, e->bands, e->kind == BHL_KIND_RGB, triples, 3, n);
    for (int i = 0; e->white > 1 && i < 3 * n; i++)
        ((float *)triples)[i] /= e->white;
    if (e->grey_space)
        convert_grey(e, triples, n);
}

static void write_block(const BhlEncoding *e, const void *triples, VipsPel *pixels, int n)
{
    float scaled[3 * BHL_BLOCK];
    guint16 device[4 * BHL_BLOCK];

    if (e->kind == BHL_KIND_LABS) {
        write_labs(triples, (gint16 *)pixels, e->bands, n);
        return;
    }
    if (e->white > 1) {
        for (int i = 0; i < 3 * n; i++)
            scaled[i] = ((const float *)triples)[i] * e->white;
        triples = scaled;
    }
    if (e->kind == BHL_KIND_PROFILED) {
        cmsDoTransform(e->from_lab, triples, device, n);
        for (int i = 0; e->format == VIPS_FORMAT_UCHAR && i < e->colour_bands * n; i++)
            ((guint8 *)device)[i] = (device[i] + 128) / 257;
        copy_bands(e->format, e->colour_bands, device, e->colour_bands, 1, pixels, e->bands, n);
    } else if (e->kind == BHL_KIND_GREY)
        copy_bands(e->format, 1, (const guint8 *)triples + bhl_depth_bytes(e->depth), 3, 1, pixels,
                   e->bands, n);
    else
        copy_bands(e->format, 3, triples, 3, 1, pixels, e->bands, n);
}

void bhl_encoding_read(const BhlEncoding *encoding, const VipsPel *pixels, void *triples, int n)
{
    const gsize pixel = bhl_encoding_pixel_bytes(encoding);
    const gsize triple = 3 * bhl_depth_bytes(encoding->depth);

    for (int i = 0; i < n; i += BHL_BLOCK)
        read_block(encoding, pixels + i * pixel, (guint8 *)triples + i * triple,
                   MIN(BHL_BLOCK, n - i));
}

void bhl_encoding_write(const BhlEncoding *encoding, const void *triples, VipsPel *pixels, int n)
{
    const gsize pixel = bhl_encoding_pixel_bytes(encoding);
    const gsize triple = 3 * bhl_depth_bytes(encoding->depth);

    for (int i = 0; i < n; i += BHL_BLOCK)
        write_block(encoding, (const guint8 *)triples + i * triple, pixels + i * pixel,
                    MIN(BHL_BLOCK, n - i));
}

void bhl_encoding_map_inks(const BhlEncoding *encoding, const BhlInkTable *table,
                           const BhlTable *separation, const VipsPel *pixels, VipsPel *out, int n)
{
    const gsize pixel = bhl_encoding_pixel_bytes(encoding);
    const BhlDepth depth = encoding->format == VIPS_FORMAT_UCHAR ? BHL_DEPTH_8 : BHL_DEPTH_16;
    guint16 before[4 * BHL_BLOCK], after[4 * BHL_BLOCK];

    for (int i = 0; i < n; i += BHL_BLOCK) {
        const int count = MIN(BHL_BLOCK, n - i);
        if (encoding->bands == 4) {
            bhl_colour_kernels()->lookup_inks(table, separation, depth, pixels + i * pixel,
                                              out + i * pixel, count);
            continue;
        }
        copy_bands(encoding->format, 4, pixels + i * pixel, encoding->bands, 1, before, 4, count);
        bhl_colour_kernels()->lookup_inks(table, separation, depth, before, after, count);
        copy_bands(encoding->format, 4, after, 4, 1, out + i * pixel, encoding->bands, count);
    }
}

float bhl_encoding_opacity(const BhlEncoding *encoding, const VipsPel *pixel)
{
    const int band = encoding->alpha_band;

    if (!band)
        return 1;
    switch (encoding->format) {
    case VIPS_FORMAT_UCHAR:
        return pixel[band];
    case VIPS_FORMAT_USHORT:
    case VIPS_FORMAT_SHORT: /* Lab's extra bands are unsigned all the same */
        return ((const guint16 *)pixel)[band];
    default:
        return clampf(((const float *)pixel)[band], 0, 65535);
    }
}
