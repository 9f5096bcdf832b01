/* Which of Photoshop's resources an output gets. */
#pragma once

#include "daemon/metadata/blocks.h"

/* Takes the IPTC, EXIF and XMP among the resources as the blocks that a source otherwise lacks. */
void resources_unpack(Blocks *blocks);
gboolean resources_have_path(GBytes *list);
/* with_channels keeps the names and colours of saved selections and spot plates. */
GBytes *resources_for_output(GBytes *list, gboolean without_location, gboolean with_channels);
