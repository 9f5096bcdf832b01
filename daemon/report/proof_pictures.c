#include "daemon/report/proof_pictures.h"

#include "daemon/base/fingerprint.h"
#include "daemon/base/options.h"
#include "daemon/base/text.h"
#include "daemon/thumbnail/thumbnail.h"

#define EXAMPLE "-example.jpg"
#define NAME_PATTERN "^[0-9a-f]{16}-(before|after|example)\\.jpg$"

static char *picture_path(const Studio *studio, const char *id, const char *name)
{
    return g_strdup_printf("%s/%.*s" PROOF_PICTURES "/%s", studio->out, (int)(path_name(id) - id),
                           id, name);
}

static gboolean save(const Studio *studio, const char *id, const char *name, const char *original,
                     GBytes *picture)
{
    g_autofree char *path = picture_path(studio, id, name);

    return picture && studio_write_like(studio, path, g_bytes_get_data(picture, NULL),
                                        g_bytes_get_size(picture), original, NULL);
}

char *proof_frame_name(const char *id, const char *which)
{
    g_autofree char *digest = text_digest("%s", path_name(id));

    return g_strdup_printf("%.16s-%s.jpg", digest, which);
}

void proof_save_thumbnails(const Studio *studio, const char *id, const char *source, GBytes *before,
                           GBytes *after)
{
    g_autofree char *first = proof_frame_name(id, "before");
    g_autofree char *second = proof_frame_name(id, "after");

    save(studio, id, first, source, before);
    save(studio, id, second, source, after);
}

const char *proof_example(GVariant *options)
{
    const char *example = option_file(options, "example");

    return example ? example : option_file(options, "match-to");
}

char *proof_save_example(const Studio *studio, const char *id, const char *example)
{
    g_autofree char *hash = example ? fingerprint_file(example, NULL) : NULL;
    Stamp stamp;

    if (!hash)
        return NULL;
    g_autofree char *name = g_strdup_printf("%.16s" EXAMPLE, hash);
    g_autofree char *path = picture_path(studio, id, name);
    if (stamp_path(path, &stamp))
        return g_steal_pointer(&name);
    g_autoptr(GBytes) picture = thumbnail_of_file(example);
    return save(studio, id, name, example, picture) ? g_steal_pointer(&name) : NULL;
}

/* Tells whether any job is yet to be done, and so may be counting on any example's thumbnail. */
static gboolean list_needed(const Studio *studio, const Folder *folder, GHashTable *needed)
{
    gboolean at_work = FALSE;

    for (guint i = 0; i < folder->jobs->len; i++) {
        Job *job = folder->jobs->pdata[i];
        at_work |= job_status(job, studio, studio_now(studio)).state != JOB_DONE;
        g_hash_table_add(needed, proof_frame_name(job->id, "before"));
        g_hash_table_add(needed, proof_frame_name(job->id, "after"));
        if (job->record->example)
            g_hash_table_add(needed, g_strdup(job->record->example));
    }
    return at_work;
}

void proof_prune_pictures(const Studio *studio, const Folder *folder)
{
    g_autofree char *place = g_build_filename(studio->out, folder->name, PROOF_PICTURES, NULL);
    g_autoptr(GPtrArray) names = folder->whole ? folder_names(place, NULL) : NULL;
    g_autoptr(GHashTable) needed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const gboolean at_work = names && list_needed(studio, folder, needed);

    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        if (g_hash_table_contains(needed, name) || (at_work && g_str_has_suffix(name, EXAMPLE)) ||
            !g_regex_match_simple(NAME_PATTERN, name, G_REGEX_RAW, 0))
            continue;
        g_autofree char *path = g_build_filename(place, name, NULL);
        Stamp stamp;
        /* A later one is another process's work on a frame that this plan has not seen. */
        if (stamp_path(path, &stamp) && stamp.changed < folder->planned_at)
            file_remove(path);
    }
}
