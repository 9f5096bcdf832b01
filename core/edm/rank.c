#include "core/edm/rank.h"

#include "core/base/arithmetic.h"

enum {
    DIGITS = 3,
    DIGIT_BITS = 11,
    BUCKETS = 1 << DIGIT_BITS,
    FEW = 128, /* up to this many, clearing the buckets costs more than sorting by insertion */
    FILTERS = 5
};

/* Each filter adds a ring of offsets to the one before; these are one quarter of each ring. */
static const struct {
    int count;
    int x[2], y[2];
} rings[FILTERS] = {
    {1, {1}, {0}}, {1, {1}, {1}}, {1, {2}, {0}}, {2, {2, 1}, {1, 2}}, {1, {2}, {2}}};

static inline guint32 key_of(float value)
{
    const FloatBits number = {value + 0.0f}; /* makes -0 equal to 0 */

    return (guint32)number.bits ^ ((guint32)(number.bits >> 31) | 0x80000000u);
}

static inline int digit(guint32 key, int place)
{
    return key >> (place * DIGIT_BITS) & (BUCKETS - 1);
}

/* Both sorts leave the ranks of from in to. */
static void insertion_sort(const BhlRank *from, BhlRank *to, int n)
{
    for (int i = 0; i < n; i++) {
        int j = i;
        for (; j > 0 && to[j - 1].key > from[i].key; j--)
            to[j] = to[j - 1];
        to[j] = from[i];
    }
}

static void radix_sort(BhlRank *from, BhlRank *to, int n)
{
    guint32 next[DIGITS][BUCKETS] = {0};

    for (int i = 0; i < n; i++)
        for (int place = 0; place < DIGITS; place++)
            next[place][digit(from[i].key, place)]++;
    for (int place = 0; place < DIGITS; place++) {
        const BhlRank *in = place % 2 ? to : from;
        BhlRank *out = place % 2 ? from : to;
        for (guint32 bucket = 0, start = 0; bucket < BUCKETS; bucket++) {
            const guint32 size = next[place][bucket];
            next[place][bucket] = start;
            start += size;
        }
        for (int i = 0; i < n; i++)
            out[next[place][digit(in[i].key, place)]++] = in[i];
    }
}

static void sort(BhlRank *from, BhlRank *to, int n)
{
    if (n <= FEW)
        insertion_sort(from, to, n);
    else
        radix_sort(from, to, n);
}

void bhl_rank_sort(const BhlFeatures *features, int channel, BhlRank *ranks, BhlRank *spare)
{
    const float *values = bhl_features_plane(features, channel);
    const int n = bhl_features_count(features);

    for (int i = 0; i < n; i++)
        spare[i] = (BhlRank){key_of(values[i]), i};
    sort(spare, ranks, n);
}

static inline float value_at(const BhlFeatures *features, const float *plane, int x, int y)
{
    return plane[bhl_mirror(y, features->height) * features->width +
                 bhl_mirror(x, features->width)];
}

/* Positions that tie on one filter differ on the next by the ring that it adds. */
static guint32 ring_key(const BhlFeatures *features, int channel, int filter, guint32 position)
{
    const float *plane = bhl_features_plane(features, channel);
    const int x = position % features->width, y = position / features->width;
    double sum = 0;

    for (int i = 0; i < rings[filter].count; i++) {
        const int dx = rings[filter].x[i], dy = rings[filter].y[i];
        sum += (double)value_at(features, plane, x + dx, y + dy) +
               value_at(features, plane, x - dy, y + dx) +
               value_at(features, plane, x - dx, y - dy) +
               value_at(features, plane, x + dy, y - dx);
    }
    return key_of(sum);
}

/* Different in each channel, or they would all rise and fall together. */
static guint32 shuffled_key(int channel, guint32 position)
{
    guint32 hash = (position + 0x9e3779b9u * (channel + 1)) * 0x7feb352du;

    hash = (hash ^ hash >> 15) * 0x846ca68bu;
    return hash ^ hash >> 16;
}

static void break_ties(const BhlFeatures *features, int channel, int filter, BhlRank *ranks,
                       BhlRank *spare, int n)
{
    for (int start = 0, end = 1; start < n; start = end++) {
        while (end < n && ranks[end].key == ranks[start].key)
            end++;
        const int tied = end - start;
        if (tied == 1)
            continue;
        for (int i = 0; i < tied; i++) {
            const guint32 position = ranks[start + i].position;
            spare[i] = (BhlRank){filter < FILTERS ? ring_key(features, channel, filter, position)
                                                  : shuffled_key(channel, position),
                                 position};
        }
        sort(spare, ranks + start, tied);
        if (filter < FILTERS)
            break_ties(features, channel, filter + 1, ranks + start, spare, tied);
    }
}

void bhl_rank_break_ties(const BhlFeatures *features, int channel, BhlRank *ranks, BhlRank *spare)
{
    break_ties(features, channel, 0, ranks, spare, bhl_features_count(features));
}
