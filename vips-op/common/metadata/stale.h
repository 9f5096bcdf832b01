/* The metadata that is no longer true of any recoloured picture. */
#pragma once

#include <glib.h>

/* XMP that announces a video, a gain map or another picture which followed the source's pixels. */
gboolean bhl_xmp_is_attachment(const char *space, const char *name);
/* That, and XMP that shows the old colours. */
gboolean bhl_xmp_is_stale(const char *space, const char *name);
/* Whether a Photoshop resource still holds. */
gboolean bhl_photoshop_is_current(guint id);
