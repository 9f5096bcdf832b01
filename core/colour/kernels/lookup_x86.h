/* lookup8() for AVX2 and AVX-512, with the same results bit for bit. */
#pragma once

#include "core/colour/kernels/lookup.h"

#include <immintrin.h>

/* Within each 128 bits: four triples to a 32-bit lane each, and back. */
#define SPREAD _mm_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1)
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
constexpr int RUN_VECTORS = 16;

/* Gives each pixel's offset in the table, in bytes, and its corners' weights as 16-bit pairs. */
static inline Lanes find_tetrahedra(int size, Lanes pixels, Lanes weights[2])
{
    const int cells = size - 1, scale = level_scale(size);
    const Lanes zero = {};
    Lanes cell[3], f[3];

    for (int k = 0; k < 3; k++) {
        Lanes position = (PAIRWISE(madd_epi16, pixels >> 8 * k & 255, zero + scale) + 128) >> 8;
        cell[k] = PAIRWISE(min_epi32, position >> 8, zero + (cells - 1));
        f[k] = position - (cell[k] << 8);
    }
    Lanes high = PAIRWISE(max_epi32, PAIRWISE(max_epi32, f[0], f[1]), f[2]);
    Lanes low = PAIRWISE(min_epi32, PAIRWISE(min_epi32, f[0], f[1]), f[2]);
    Lanes middle = f[0] ^ f[1] ^ f[2] ^ high ^ low;
    /* True is -1. */
    Lanes first = f[0] == high, second = f[1] == high;
    Lanes later = (second & (2 - (f[2] > f[0]))) | (~second & (4 - (f[0] > f[1])));
    Lanes walk = (first & -(f[1] > f[2])) | (~first & later);

    weights[0] = (256 - high) | (high - middle) << 16;
    weights[1] = (middle - low) | low << 16;
    return (PAIRWISE(madd_epi16, cell[0] | cell[1] << 16, zero + (6 | 6 * cells << 16)) +
            PAIRWISE(madd_epi16, cell[2], zero + 6 * cells * cells) + walk)
           << 4;
}

static inline Lanes weigh_corners(const char *table, const guint32 *offsets, const Lanes weights[2])
{
    const Lanes p = load_corners(table, offsets), q = load_corners(table, offsets + 1);
    const Lanes r = load_corners(table, offsets + 2), s = load_corners(table, offsets + 3);
    const Lanes early[2] = {PAIRWISE(unpacklo_epi32, p, q), PAIRWISE(unpacklo_epi32, r, s)};
    const Lanes late[2] = {PAIRWISE(unpackhi_epi32, p, q), PAIRWISE(unpackhi_epi32, r, s)};
    const Lanes a = PAIRWISE(unpacklo_epi64, early[0], early[1]),
                b = PAIRWISE(unpackhi_epi64, early[0], early[1]);
    const Lanes c = PAIRWISE(unpacklo_epi64, late[0], late[1]),
                d = PAIRWISE(unpackhi_epi64, late[0], late[1]);
    Lanes result = {};

    for (int k = 0; k < 3; k++) {
        Lanes ab = (a >> 10 * k & 1023) | ((k < 2 ? b << (16 - 10 * k) : b >> 4) & 1023 << 16);
        Lanes cd = (c >> 10 * k & 1023) | ((k < 2 ? d << (16 - 10 * k) : d >> 4) & 1023 << 16);
        result |=
            (PAIRWISE(madd_epi16, ab, weights[0]) + PAIRWISE(madd_epi16, cd, weights[1]) + 512) >>
            10 << 8 * k;
    }
    return result;
}

/* Offsets go by way of memory, a run ahead of their use, as taking them out of a vector is slow. */
static void lookup8_x86(const BhlTable8 *table, const guint8 *in, guint8 *out, int n)
{
    union {
        Lanes vectors[RUN_VECTORS];
        guint32 each[RUN_VECTORS * LANES];
    } offsets;
    Lanes weights[RUN_VECTORS][2];

    while (n >= LANES) {
        const int count = MIN(n / LANES, RUN_VECTORS);
        for (int v = 0; v < count; v++, in += 3 * LANES)
            offsets.vectors[v] = find_tetrahedra(table->size, load_triples(in), weights[v]);
        for (int v = 0; v < count; v++, out += 3 * LANES)
            store_triples(out, weigh_corners((const char *)table->corners, offsets.each + v * LANES,
                                             weights[v]));
        n -= count * LANES;
    }
    lookup8(table, in, out, n);
}
