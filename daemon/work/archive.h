/* out/.previous/, where outputs go before they are replaced. */
#pragma once

#include "daemon/base/studio.h"

/* path is absolute and in out/. */
gboolean archive_take(const Studio *studio, const char *path, gboolean for_ever, GError **error);
/* Removes what has had its time. */
void archive_prune(const Studio *studio);
