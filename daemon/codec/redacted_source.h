/* Shows libvips a file in which some bytes read as zeros, to keep a tag from its loader. */
#pragma once

#include "daemon/codec/containers/container.h"

/* hidden holds ByteRanges. The file must stay open for as long as the source is read. */
VipsSource *redacted_source_new(const Reader *file, GArray *hidden);
