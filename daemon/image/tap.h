/* Picks a lattice of pixels from a picture as they pass, so that nothing is decoded for them. */
#pragma once

#include "daemon/base/pipeline.h"

/* The same picture. */
VipsImage *tap_new(VipsImage *image, GError **error);
/* Once its first page has been read: a small picture in memory, with profile and orientation. */
VipsImage *tap_samples(VipsImage *tap, GError **error);
/* For a picture that is not otherwise read. */
VipsImage *tap_samples_of_file(const char *path, GError **error);
