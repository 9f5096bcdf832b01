/* The loaders and savers of looks, which libvips picks by a file's suffix. */
#pragma once

#include <glib.h>

G_GNUC_INTERNAL void look_files_register(void);
