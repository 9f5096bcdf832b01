#include "daemon/metadata/xmp_sidecar.h"

#include "daemon/base/text.h"

GStrv xmp_sidecar_names(const char *source)
{
    const gsize extension = strlen(path_extension(source));
    g_autofree char *stem = g_strndup(source, strlen(source) - (extension ? extension + 1 : 0));
    char *names[] = {g_strconcat(source, ".xmp", NULL), g_strconcat(source, ".XMP", NULL),
                     g_strconcat(stem, ".xmp", NULL), g_strconcat(stem, ".XMP", NULL), NULL};

    return g_memdup2(names, sizeof names);
}
