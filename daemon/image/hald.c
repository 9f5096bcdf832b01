#include "daemon/image/hald.h"

#include "daemon/codec/load.h"
#include "vips-op/bhl.h"

gboolean hald_recognise(const char *path)
{
    g_autoptr(VipsImage) image = load_picture(path, FALSE, NULL);

    return image && vips_bhl_is_look(image);
}
