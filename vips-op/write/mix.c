#include "vips-op/write/mix.h"

static void mix_bytes(const guint8 *weights, const guint8 *source, guint8 *out, gsize n)
{
    for (gsize i = 0; i < n; i++) {
        const guint16 sum = out[i] * weights[i] + source[i] * (255 - weights[i]) + 128;
        out[i] = (guint16)(sum + (sum >> 8)) >> 8; /* divides by 255, in 16-bit lanes */
    }
}

/* Flipping the top bit makes signed values unsigned, in the same order. */
static void mix_shorts(const guint8 *weights, int flip, const guint16 *source, guint16 *out,
                       gsize n)
{
    for (gsize i = 0; i < n; i++)
        out[i] = (((out[i] ^ flip) * weights[i] + (source[i] ^ flip) * (255 - weights[i]) + 127u) /
                  255) ^
                 flip;
}

static void mix_floats(const guint8 *weights, const float *source, float *out, gsize n)
{
    for (gsize i = 0; i < n; i++) {
        const float between = source[i] + weights[i] * (1 / 255.0f) * (out[i] - source[i]);
        out[i] = weights[i] == 255                   ? out[i]
                 : weights[i] && out[i] != source[i] ? between
                                                     : source[i];
    }
}

void bhl_mix_row(const BhlEncoding *encoding, GByteArray *scratch, const guint8 *mask,
                 const void *source, void *out, int n)
{
    const gsize bands = encoding->bands, values = bands * n;
    /* One for each value, so that the loops vectorise. The spare bytes take the last pixel's
     * overrun. */
    guint8 *weights = g_byte_array_set_size(scratch, values + 4)->data;

    for (int i = 0; i < n; i++)
        for (gsize k = 0; k < bands; k += 4)
            memset(weights + i * bands + k, mask[i], 4);
    if (encoding->format == VIPS_FORMAT_UCHAR)
        mix_bytes(weights, source, out, values);
    else if (encoding->format == VIPS_FORMAT_FLOAT)
        mix_floats(weights, source, out, values);
    else
        mix_shorts(weights, encoding->format == VIPS_FORMAT_SHORT ? 0x8000 : 0, source, out,
                   values);
}
