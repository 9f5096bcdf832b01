/* IPTC's older form, IIM: a list of numbered datasets, which only JPEG and TIFF hold. */
#pragma once

#include "daemon/metadata/blocks.h"
#include "vips-op/common/metadata/xmp.h"

/* Datasets of record 2. */
constexpr int IPTC_TITLE = 5;
constexpr int IPTC_CREATOR = 80;
constexpr int IPTC_COPYRIGHT = 116;
constexpr int IPTC_CAPTION = 120;

/* Adds UTF-8 text to a list that holds nothing else. */
void iptc_append(GByteArray *list, guint number, const char *text);
GBytes *iptc_without_places(GBytes *list);
/* Gives xmp the properties that it lacks and list has. */
void iptc_copy_to_xmp(GBytes *list, BhlXmp *xmp);
