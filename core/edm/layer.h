/* The exact distribution matching layer of Lee and Choi (arXiv 2206.12921), as reconstructed in
 * docs/edm.md, for any number of channels. */
#pragma once

#include "core/edm/whitening.h"

typedef enum {
    BHL_TIES_BY_FILTERS, /* see bhl_rank_break_ties() */
    BHL_TIES_ANYHOW,     /* for a caller that will average the results of equal values */
} BhlTies;

/* Exact histogram specification: each channel of content gets the values of that channel of style,
 * in its own order. With equal weights, rank r of N gets entry floor((2r + 1) M / 2N) of M. */
void bhl_edm_specify(BhlFeatures *content, const BhlFeatures *style, BhlTies ties, int threads);

/* Gives content the distribution of style, and overwrites style on the way. */
typedef gboolean BhlLayer(BhlFeatures *content, BhlFeatures *style, int threads, GError **error);

/* Whitens both, specifies the histograms, and colours as the style. */
BhlLayer bhl_edm_layer;
