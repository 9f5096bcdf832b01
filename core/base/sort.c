#include "core/base/sort.h"

enum {
    DIGITS = 3, /* odd, so that the last pass writes to the output */
    DIGIT_BITS = 11,
    BUCKETS = 1 << DIGIT_BITS,
    FEW = 128 /* up to this many entries, clearing the buckets costs more than insertion */
};

static inline int digit(guint32 key, int place)
{
    return key >> (place * DIGIT_BITS) & (BUCKETS - 1);
}

static void insertion_sort(const BhlKeyed *from, BhlKeyed *to, int n)
{
    for (int i = 0; i < n; i++) {
        int j = i;
        for (; j > 0 && to[j - 1].key > from[i].key; j--)
            to[j] = to[j - 1];
        to[j] = from[i];
    }
}

static void radix_sort(BhlKeyed *from, BhlKeyed *to, int n)
{
    guint32 next[DIGITS][BUCKETS] = {};

    for (int i = 0; i < n; i++)
        for (int place = 0; place < DIGITS; place++)
            next[place][digit(from[i].key, place)]++;
    for (int place = 0; place < DIGITS; place++) {
        const BhlKeyed *in = place % 2 ? to : from;
        BhlKeyed *out = place % 2 ? from : to;
        for (guint32 bucket = 0, start = 0; bucket < BUCKETS; bucket++) {
            const guint32 size = next[place][bucket];
            next[place][bucket] = start;
            start += size;
        }
        for (int i = 0; i < n; i++)
            out[next[place][digit(in[i].key, place)]++] = in[i];
    }
}

void bhl_sort_keyed(BhlKeyed *from, BhlKeyed *to, int n)
{
    if (n <= FEW)
        insertion_sort(from, to, n);
    else
        radix_sort(from, to, n);
}
