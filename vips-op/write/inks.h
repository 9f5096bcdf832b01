/* A change of a CMYK picture's colours as tables, so that Little-CMS sees no pixels. */
#pragma once

#include "vips-op/read/encoding.h"
#include "vips-op/write/filter.h"

enum {
    BHL_INKS_REACH = 4 /* pixels on either side that tell text from a grey in a photograph */
};

typedef struct BhlInks BhlInks;

/* encoding is CMYK, can be written, and outlives the result. filter goes by colour alone. */
BhlInks *bhl_inks_new(const BhlEncoding *encoding, const BhlFilter *filter);
void bhl_inks_free(BhlInks *inks);

/* Writes the colour bands of n pixels. The picture's row has so many further pixels on the left and
 * the right, which can be read up to BHL_INKS_REACH. */
void bhl_inks_map_row(const BhlInks *inks, const VipsPel *pixels, VipsPel *out, int n, int left,
                      int right);
