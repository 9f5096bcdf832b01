/* Every vips command loads the front, so the engine, with OpenBLAS, waits until it is needed. */
#pragma once

#include <glib.h>

/* Loads the engine, which then stays, and finds what it exports under this name. */
G_GNUC_INTERNAL gpointer engine_find(const char *symbol, GError **error);
