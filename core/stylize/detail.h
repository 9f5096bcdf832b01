/* Carries a change made to a small copy of a picture over to the picture itself. The result has
 * the changed copy's colours and texture, and the luminance detail that the copy was too small for.
 */
#pragma once

#include "core/colour/space.h"
#include "core/edm/features.h"

/* A picture's colours as its small copy holds them: in sRGB, at an exposure that fits. */
typedef struct {
    BhlSpace own, srgb;
    BhlDepth depth;
} BhlView;

void bhl_view_init(BhlView *view, const BhlSpace *space, BhlDepth depth);
/* Reads up to BHL_BLOCK triples. Colours outside sRGB get values outside 0 to 1. exposure receives
 * the factor by which each was dimmed, or 0 for one that is not finite, which is read as black. */
void bhl_view_read(const BhlView *view, const void *triples, const BhlColours *colours,
                   float *exposure);

typedef struct BhlDetail BhlDetail;

/* before and after are the small copy, with the weights in before. Takes over after. With grey, any
 * colour in it is removed. */
BhlDetail *bhl_detail_new(const BhlView *view, int width, int height, const BhlFeatures *before,
                          BhlFeatures *after, gboolean grey, float strength);
void bhl_detail_free(BhlDetail *detail);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlDetail, bhl_detail_free)

/* Pixels that are not finite pass unchanged. */
void bhl_detail_restore(const BhlDetail *detail, const BhlTile *in, const BhlTile *out);

/* Whether a small copy has no colour to speak of. */
gboolean bhl_features_are_grey(const BhlFeatures *picture);
