#pragma once

#include "core/stylize/model.h"

/* A NULL path means bhl/edm.safetensors in the user's data folder, or else in one of the system's.
 * With hourglass, a model that lacks that decoder is refused. An error says how to make the file.
 */
BhlModel *bhl_model_load(const char *path, gboolean hourglass, GError **error);
