/* The positions of one channel in order of value. */
#pragma once

#include "core/base/sort.h"
#include "core/edm/features.h"

/* Fills ranks, using spare as room to work in; each holds an entry for every position. */
void bhl_rank_sort(const BhlFeatures *features, int channel, BhlKeyed *ranks, BhlKeyed *spare);

/* Orders sorted ranks of equal value by their sums over the nearest 5, 9, 13, 21 and 25 positions,
 * in turn. What is equal even then is shuffled, since raster order would draw bands across it.
 * The keys lose their meaning. */
void bhl_rank_break_ties(const BhlFeatures *features, int channel, BhlKeyed *ranks,
                         BhlKeyed *spare);

/* The value from which bhl_rank_sort() made the key. */
static inline float bhl_rank_value(BhlKeyed rank)
{
    const union {
        guint32 bits;
        float real;
    } value = {rank.key ^ (((rank.key >> 31) - 1) | 0x80000000u)};

    return value.real;
}
