#include "core/edm/rank.h"

#include "core/base/arithmetic.h"

constexpr int FILTERS = 5;

/* Each filter adds a ring of offsets to the one before; these are one quarter of each ring. */
static const struct {
    int count;
    int x[2], y[2];
} rings[FILTERS] = {
    {1, {1}, {0}}, {1, {1}, {1}}, {1, {2}, {0}}, {2, {2, 1}, {1, 2}}, {1, {2}, {2}}};

/* Flips the sign bit of a positive float and every bit of a negative one, so keys sort as values.
 */
static inline guint32 key_of(float value)
{
    const FloatBits number = {value + 0.0f}; /* makes -0 equal to 0 */

    return (guint32)number.bits ^ ((guint32)(number.bits >> 31) | 0x80000000u);
}

void bhl_rank_sort(const BhlFeatures *features, int channel, BhlKeyed *ranks, BhlKeyed *spare)
{
    const float *values = bhl_features_plane(features, channel);
    const int n = bhl_features_count(features);

    for (int i = 0; i < n; i++)
        spare[i] = (BhlKeyed){key_of(values[i]), i};
    bhl_sort_keyed(spare, ranks, n);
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

/* A multiply-and-shift hash of the position. It differs between channels, or they would all rise
 * and fall together. */
static guint32 shuffled_key(int channel, guint32 position)
{
    guint32 hash = (position + 0x9e3779b9u * (channel + 1)) * 0x7feb352du;

    hash = (hash ^ hash >> 15) * 0x846ca68bu;
    return hash ^ hash >> 16;
}

static void break_ties(const BhlFeatures *features, int channel, int filter, BhlKeyed *ranks,
                       BhlKeyed *spare, int n)
{
    for (int start = 0, end = 1; start < n; start = end++) {
        while (end < n && ranks[end].key == ranks[start].key)
            end++;
        const int tied = end - start;
        if (tied == 1)
            continue;
        for (int i = 0; i < tied; i++) {
            const guint32 position = ranks[start + i].position;
            spare[i] = (BhlKeyed){filter < FILTERS ? ring_key(features, channel, filter, position)
                                                   : shuffled_key(channel, position),
                                  position};
        }
        bhl_sort_keyed(spare, ranks + start, tied);
        if (filter < FILTERS)
            break_ties(features, channel, filter + 1, ranks + start, spare, tied);
    }
}

void bhl_rank_break_ties(const BhlFeatures *features, int channel, BhlKeyed *ranks, BhlKeyed *spare)
{
    break_ties(features, channel, 0, ranks, spare, bhl_features_count(features));
}
