/* The JSON files in .bhl/shoots/. One that is there and cannot be understood is never replaced,
 * because a new fit would not match the frames that have been delivered. */
#pragma once

#include "daemon/base/json.h"
#include "daemon/base/studio.h"

/* If there is no such file, it succeeds and leaves *object and *stored NULL. */
gboolean shoot_file_read(const Studio *studio, const char *name, JsonObject **object, char **stored,
                         GError **error);
JsonObject *shoot_file_begin(const char *shoot);
/* Replaces the text *stored, in the file and in memory. */
gboolean shoot_file_write(const Studio *studio, const char *name, JsonObject *object, char **stored,
                          GError **error);
/* Says that the file at path is in that state, and what can be done. */
gboolean shoot_file_fail(GError **error, const char *path, const char *state);
