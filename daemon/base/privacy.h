/* Keeps what is made from a picture from those who cannot read the picture. */
#pragma once

#include "daemon/base/files.h"

/* Takes from the file or folder fd the permissions that model denies, either itself or through a
 * folder that lies between it and root. */
gboolean privacy_copy(Fd fd, const char *model, const char *root, GError **error);
