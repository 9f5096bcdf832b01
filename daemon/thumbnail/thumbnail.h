/* Small pictures for proof sheets: upright JPEGs with no metadata but a profile. A picture that
 * cannot have one gets NULL, which is no error. */
#pragma once

#include "daemon/thumbnail/appearance.h"
#include "daemon/thumbnail/thumbnail_sampler.h"

/* source and result are samplers that have been read. */
Appearance thumbnail_pair(VipsImage *source, VipsImage *result, GBytes **before, GBytes **after);
GBytes *thumbnail_of_file(const char *path);
