#include "daemon/report/proof_pictures.h"

#include "daemon/base/fingerprint.h"
#include "daemon/base/text.h"
#include "daemon/image/tap.h"
#include "daemon/image/thumbnail.h"

static char *picture_path(const Studio *studio, const char *id, const char *name)
{
    return g_strdup_printf("%s/%.*s" PROOF_PICTURES "/%s", studio->out, (int)(path_name(id) - id),
                           id, name);
}

static gboolean save(const Studio *studio, const char *id, const char *name, GBytes *picture)
{
    g_autofree char *path = picture_path(studio, id, name);

    return picture && studio_write(studio, path, g_bytes_get_data(picture, NULL),
                                   g_bytes_get_size(picture), WRITE_QUICK, NULL);
}

char *proof_frame_name(const char *id, const char *which)
{
    g_autofree char *digest = text_digest("%s", path_name(id));

    return g_strdup_printf("%.16s-%s.jpg", digest, which);
}

void proof_save_frame(const Studio *studio, const char *id, GBytes *before, GBytes *after)
{
    g_autofree char *first = proof_frame_name(id, "before");
    g_autofree char *second = proof_frame_name(id, "after");

    save(studio, id, first, before);
    save(studio, id, second, after);
}

char *proof_save_example(const Studio *studio, const char *id, const char *example)
{
    g_autofree char *hash = example ? fingerprint_file(example, NULL) : NULL;
    Stamp stamp;

    if (!hash)
        return NULL;
    g_autofree char *name = g_strdup_printf("%.16s-example.jpg", hash);
    g_autofree char *path = picture_path(studio, id, name);
    if (stamp_path(path, &stamp))
        return g_steal_pointer(&name);
    g_autoptr(GBytes) picture = thumbnail_encode(tap_samples_of_file(example, NULL));
    return save(studio, id, name, picture) ? g_steal_pointer(&name) : NULL;
}
