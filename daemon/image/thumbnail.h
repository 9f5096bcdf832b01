/* Small pictures for proof sheets. */
#pragma once

#include "daemon/base/pipeline.h"

/* A JPEG, upright, with no metadata but a profile; or NULL. It takes over samples, which come from
 * a tap and may be NULL. */
GBytes *thumbnail_encode(VipsImage *samples);
