/* Mixes a result with its source by a mask. */
#pragma once

#include "vips-op/read/encoding.h"

/* In the picture's own values, so that black in the mask leaves them exactly as they were. */
void bhl_mix_row(const BhlEncoding *encoding, GByteArray *scratch, const guint8 *mask,
                 const void *source, void *out, int n);
