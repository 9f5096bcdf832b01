/* A picture as a coarse grid of regions, each with its colour, its texture, and how likely it is to
 * be backdrop. */
#pragma once

#include "core/analysis/samples.h"
#include "core/base/arithmetic.h"

constexpr int BHL_REGIONS_SIDE = 16;
constexpr int BHL_REGIONS = BHL_REGIONS_SIDE * BHL_REGIONS_SIDE;

typedef struct {
    BhlColours
        *colours; /* mean Lab, in raster order; a weight of 0 marks a region that is unseen */
    float texture[BHL_REGIONS];  /* see bhl_texture() */
    float border[BHL_REGIONS];   /* weights that favour the top and the sides, and sum to 1 */
    float cover[BHL_REGIONS];    /* the share of that border that looks like this region */
    float backdrop[BHL_REGIONS]; /* from 0 to 1 */
    int likeliest;               /* the region that is most surely backdrop */
    float plainness;             /* the share of the border that its commonest material covers */
    gboolean flat;               /* one colour all over, such as a card or a plain white file */
    gboolean colourless;         /* black and white, with no trace of colour */
} BhlRegions;

BhlRegions *bhl_regions_new(const BhlSamples *samples);
void bhl_regions_free(BhlRegions *regions);

static inline int bhl_region_at(const BhlSamples *samples, int x, int y)
{
    const float across = (float)BHL_REGIONS_SIDE / samples->width,
                down = (float)BHL_REGIONS_SIDE / samples->height;

    return (int)((y + 0.5f) * down) * BHL_REGIONS_SIDE + (int)((x + 0.5f) * across);
}

/* From 1 for a region that is like none of the border, to 0. */
static inline float bhl_region_is_subject(const BhlRegions *regions, int region)
{
    return smoothstep(0.15f, 0.03f, regions->cover[region]);
}

/* Weighted sums of the pixels of one region. */
typedef struct {
    float weight, sum[3], squares;
} BhlRegionSums;

static inline void bhl_region_add(BhlRegionSums *sums, float weight, const float lab[3])
{
    sums->weight += weight;
    sums->squares += weight * lab[0] * lab[0];
    for (int k = 0; k < 3; k++)
        sums->sum[k] += weight * lab[k];
}

/* Sets a region's mean colour and weight, and returns its texture: the log2 of the spread of its
 * lightness, relative to their brightness so that exposure leaves it alone. */
float bhl_region_finish(const BhlRegionSums *sums, BhlColours *colours, int region);

/* From 1 for equal textures down to 0. */
static inline float bhl_textures_agree(float first, float second)
{
    return fast_exp2(-2 * squaref(first - second));
}

/* Coordinates in which one material stays together under uneven light: lightness counts for less,
 * and a and b are divided by brightness. */
BhlColours *bhl_without_shading(const BhlColours *lab);
