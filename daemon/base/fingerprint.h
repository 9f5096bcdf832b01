/* Digests of content, so that a file that is only touched, or copied anew, redoes nothing. */
#pragma once

#include "daemon/base/files.h"

/* For files that many jobs share: each is read once for as long as its stamp stays. */
char *fingerprint_file(const char *path, GError **error);
/* Of the values, and of what the files among them hold. */
char *fingerprint_options(GVariant *options, GError **error);
