/* lookup8() for AVX2 and AVX-512, with the same results bit for bit. */
#pragma once

#include "core/colour/kernels/lookup.h"

#include <immintrin.h>

/* Within each 128 bits: four triples to a lane for each channel, and four lanes to triples. */
#define SPREAD _mm_setr_epi8(0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11, -1, -1, -1, -1)
#define SQUEEZE _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1)
#define CORNERS(i) _mm_load_si128((const __m128i *)(table + offsets[i]))

#ifdef __AVX512BW__
typedef gint32 Lanes __attribute__((vector_size(64)));
#define PAIRWISE(name, a, b) ((Lanes)_mm512_##name((__m512i)(a), (__m512i)(b)))

static inline Lanes load_triples(const guint8 *in)
{
    const __m512i words = _mm512_setr_epi32(0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0);
    __m512i bytes = _mm512_permutexvar_epi32(words, _mm512_maskz_loadu_epi32(0xfff, in));
    return (Lanes)_mm512_shuffle_epi8(bytes, _mm512_broadcast_i32x4(SPREAD));
}

static inline void store_triples(guint8 *out, Lanes pixels)
{
    const __m512i words = _mm512_setr_epi32(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
    __m512i bytes = _mm512_shuffle_epi8((__m512i)pixels, _mm512_broadcast_i32x4(SQUEEZE));
    _mm512_mask_storeu_epi32(out, 0xfff, _mm512_permutexvar_epi32(words, bytes));
}

/* The corners of every fourth pixel. */
static inline Lanes load_corners(const char *table, const guint32 *offsets)
{
    __m512i all = _mm512_castsi128_si512(CORNERS(0));
    all = _mm512_inserti32x4(all, CORNERS(4), 1);
    all = _mm512_inserti32x4(all, CORNERS(8), 2);
    return (Lanes)_mm512_inserti32x4(all, CORNERS(12), 3);
}

#else
typedef gint32 Lanes __attribute__((vector_size(32)));
#define PAIRWISE(name, a, b) ((Lanes)_mm256_##name((__m256i)(a), (__m256i)(b)))

static inline Lanes load_triples(const guint8 *in)
{
    __m256i bytes =
        _mm256_setr_m128i(_mm_loadu_si128((const __m128i *)in),
                          _mm_srli_si128(_mm_loadu_si128((const __m128i *)(in + 8)), 4));
    return (Lanes)_mm256_shuffle_epi8(bytes, _mm256_broadcastsi128_si256(SPREAD));
}

static inline void store_triples(guint8 *out, Lanes pixels)
{
    __m256i bytes = _mm256_shuffle_epi8((__m256i)pixels, _mm256_broadcastsi128_si256(SQUEEZE));
    bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));
    _mm_storeu_si128((__m128i *)out, _mm256_castsi256_si128(bytes));
    _mm_storel_epi64((__m128i *)(out + 16), _mm256_extracti128_si256(bytes, 1));
}

static inline Lanes load_corners(const char *table, const guint32 *offsets)
{
    return (Lanes)_mm256_setr_m128i(CORNERS(0), CORNERS(4));
}

#endif

constexpr int LANES = sizeof(Lanes) / sizeof(gint32);
constexpr int STEP = 2 * LANES; /* pixels */
constexpr int RUN_STEPS = 8;

typedef gint16 Words __attribute__((vector_size(sizeof(Lanes))));
#define WORDWISE(name, a, b) ((Words)PAIRWISE(name, a, b))

/* Of one vector of pixels. */
typedef struct {
    union {
        Lanes offsets; /* in the table, in bytes */
        guint32 offset[LANES];
    };
    Lanes weights[2]; /* of the corners, in pairs; they add up to 2^14 */
} Tetrahedra;

/* Works on two vectors of pixels at once, as every value fits in 16 bits. */
static inline void find_tetrahedra(int size, const guint8 *in, Tetrahedra found[2])
{
    const gint16 cells = size - 1, last = cells - 1, scale = level_scale(size);
    const Words zero = {};
    const Lanes p = load_triples(in), q = load_triples(in + 3 * LANES);
    const Lanes red_green = PAIRWISE(unpacklo_epi32, p, q), blue = PAIRWISE(unpackhi_epi32, p, q);
    const Words levels[3] = {WORDWISE(unpacklo_epi8, red_green, zero),
                             WORDWISE(unpackhi_epi8, red_green, zero),
                             WORDWISE(unpacklo_epi8, blue, zero)};
    Words cell[3], f[3];

    for (int k = 0; k < 3; k++) {
        const Words position = WORDWISE(mulhrs_epi16, levels[k] << 7, zero + scale);
        cell[k] = WORDWISE(min_epi16, position >> 8, zero + last);
        f[k] = (position - (cell[k] << 8)) << 6;
    }
    const Words high = WORDWISE(max_epi16, WORDWISE(max_epi16, f[0], f[1]), f[2]);
    const Words low = WORDWISE(min_epi16, WORDWISE(min_epi16, f[0], f[1]), f[2]);
    const Words middle = f[0] ^ f[1] ^ f[2] ^ high ^ low;
    /* True is -1. */
    const Words first = f[0] == high, second = f[1] == high;
    const Words later = (second & (2 - (f[2] > f[0]))) | (~second & (4 - (f[0] > f[1])));
    const Words along = 6 * cell[0] + ((first & -(f[1] > f[2])) | (~first & later));
    const Words line = cell[1] + cells * cell[2];
    const Lanes strides = (Lanes){} + (int)sizeof(BhlCorners) * (1 | 6 * cells << 16);

    found[0].offsets = PAIRWISE(madd_epi16, PAIRWISE(unpacklo_epi16, along, line), strides);
    found[1].offsets = PAIRWISE(madd_epi16, PAIRWISE(unpackhi_epi16, along, line), strides);
    found[0].weights[0] = PAIRWISE(unpacklo_epi16, (1 << 14) - high, high - middle);
    found[1].weights[0] = PAIRWISE(unpackhi_epi16, (1 << 14) - high, high - middle);
    found[0].weights[1] = PAIRWISE(unpacklo_epi16, middle - low, low);
    found[1].weights[1] = PAIRWISE(unpackhi_epi16, middle - low, low);
}

static inline Lanes weigh_corners(const char *table, const Tetrahedra *found)
{
    const guint32 *offsets = found->offset;
    const Lanes p = load_corners(table, offsets), q = load_corners(table, offsets + 1);
    const Lanes r = load_corners(table, offsets + 2), s = load_corners(table, offsets + 3);
    const Lanes reds[2] = {PAIRWISE(unpacklo_epi32, p, q), PAIRWISE(unpacklo_epi32, r, s)};
    const Lanes greens[2] = {PAIRWISE(unpackhi_epi32, p, q), PAIRWISE(unpackhi_epi32, r, s)};
    /* Each sum starts at half a level. Green's are 32 times the others. */
    Lanes red = (Lanes){} + (1 << 15), green = red << 5, blue = red;

    for (int pair = 0; pair < 2; pair++) {
        const Words upper = pair ? WORDWISE(unpackhi_epi64, reds[0], reds[1])
                                 : WORDWISE(unpacklo_epi64, reds[0], reds[1]);
        const Words lower = pair ? WORDWISE(unpackhi_epi64, greens[0], greens[1])
                                 : WORDWISE(unpacklo_epi64, greens[0], greens[1]);
        red += PAIRWISE(madd_epi16, upper & 1023, found->weights[pair]);
        green += PAIRWISE(madd_epi16, lower & ~31, found->weights[pair]);
        blue += PAIRWISE(madd_epi16, (upper >> 5 & ~31) | (lower & 31), found->weights[pair]);
    }
    return red >> 16 | (green >> 13 & 0xff00) | (blue & 0xff0000);
}

/* Offsets go by way of memory, a run ahead of their use, as taking them out of a vector is slow. */
static void lookup8_x86(const BhlTable8 *table, const guint8 *in, guint8 *out, int n)
{
    Tetrahedra found[2 * RUN_STEPS];

    while (n >= STEP) {
        const int steps = MIN(n / STEP, RUN_STEPS);
        for (int v = 0; v < 2 * steps; v += 2, in += 3 * STEP) {
            /* Waiting for the output's memory would take a fifth of the time. */
            __builtin_prefetch(out + 3 * LANES * (v + 2 * RUN_STEPS), 1);
            find_tetrahedra(table->size, in, found + v);
        }
        for (int v = 0; v < 2 * steps; v++, out += 3 * LANES)
            store_triples(out, weigh_corners((const char *)table->corners, found + v));
        n -= steps * STEP;
    }
    lookup8(table, in, out, n);
}
