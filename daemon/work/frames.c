#include "daemon/work/frames.h"

#include "daemon/base/fingerprint.h"
#include "daemon/base/options.h"
#include "daemon/base/text.h"
#include "daemon/codec/sniff.h"

enum {
    /* A job waits this many times for another frame that gives a passing error. Then it does
     * without that frame, which may lie on a bad sector. */
    MOST_SETBACKS = 5,
    MOST_SAMPLE_BYTES = 16 << 20
};

static char *sample_path(const Studio *studio, const Request *request, const Selection *selection,
                         const Frame *frame, GError **error)
{
    g_autoptr(GVariant) shaping = options_filter(request->options, series_shapes_sample);
    g_autofree char *settings = fingerprint_options(shaping, error);

    if (!settings)
        return NULL;
    g_autofree char *folder = selection_samples_folder(studio, selection->name);
    g_autofree char *name = text_digest("%s %s", frame->hash, settings);
    return g_strdup_printf("%s/%s.sample", folder, name);
}

/* The file is the engine's bytes after their hash. */
static gboolean store_sample(const Studio *studio, VipsImage *sample, const char *source,
                             const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = series_sample_pack(sample);
    gsize size = 0;
    gconstpointer data = g_bytes_get_data(bytes, &size);
    g_autofree char *hash = text_of_hash(XXH3_128bits(data, size));
    g_autoptr(Draft) draft = studio_draft_like(studio, path, source, error);

    return draft &&
           ((file_write(draft->fd, hash, DIGEST_LENGTH) && file_write(draft->fd, data, size)) ||
            fail_errno(error, "write", path)) &&
           draft_sync(draft, path, error) && draft_publish(draft, path, TRUE, error);
}

/* Leaves *sample NULL if the file is absent or damaged. */
static gboolean load_sample(const char *path, VipsImage **sample, GError **error)
{
    g_autoptr(GString) file = NULL;

    if (!file_read_if_present(path, MOST_SAMPLE_BYTES, &file, error))
        return FALSE;
    if (!file || file->len < DIGEST_LENGTH)
        return TRUE;
    const gsize size = file->len - DIGEST_LENGTH;
    g_autoptr(GBytes) bytes = g_bytes_new_static(file->str + DIGEST_LENGTH, size);
    g_autofree char *hash = text_of_hash(XXH3_128bits(file->str + DIGEST_LENGTH, size));
    if (g_str_has_prefix(file->str, hash))
        *sample = series_sample_unpack(bytes, NULL);
    return TRUE;
}

static gboolean check_unchanged(const Request *request, const char *source, const Frame *frame,
                                GError **error)
{
    if (!request_has_candidate(request, source) || file_is_absent(source))
        return fail(error, FAULT_MISSING, "%s has gone", source);
    g_autofree char *hash = fingerprint_file(source, error);
    return hash && (g_str_equal(hash, frame->hash) ||
                    fail(error, FAULT_MISSING, "%s has been replaced", source));
}

/* A decoder takes a read error for damage, so its word counts only the second time. */
static VipsImage *decode(const char *source, GVariant *options, GError **error)
{
    VipsImage *sample = series_sample(source, options, NULL);
    g_autofree char *readable = sample ? NULL : file_hash(source, error);

    return readable ? series_sample(source, options, error) : sample;
}

static VipsImage *make_sample(const Studio *studio, const Request *request, const Frame *frame,
                              const char *path, GError **error)
{
    g_autofree char *source = g_canonicalize_filename(frame->path, studio->root);

    if (!check_unchanged(request, source, frame, error) || !sniff_check_tail(source, TRUE, error))
        return NULL;
    reply_send(REPLY_READING, g_str_equal(source, request->source) ? "" : source);
    g_autoptr(VipsImage) sample = decode(source, request->options, error);
    reply_send(REPLY_READING, "");
    return sample && check_unchanged(request, source, frame, error) &&
                   request_check_inputs(request, error) &&
                   store_sample(studio, sample, source, path, error)
               ? g_steal_pointer(&sample)
               : NULL;
}

VipsImage *frame_sample(const Studio *studio, const Request *request, const Selection *selection,
                        const Frame *frame, GError **error)
{
    g_autofree char *path = sample_path(studio, request, selection, frame, error);
    VipsImage *sample = NULL;

    if (!path || !load_sample(path, &sample, error) || sample)
        return sample;
    g_auto(Fd) claim = request_wait_for_claim(studio, path_name(path), error);
    if (claim < 0 || !load_sample(path, &sample, error) || sample)
        return sample;
    return make_sample(studio, request, frame, path, error);
}

void frames_prepare(const Studio *studio, const Request *request, const Selection *selection)
{
    g_autofree const char **paths = g_variant_get_bytestring_array(request->candidates, NULL);

    for (int i = 0; i < SELECTION_SIZE && paths[i]; i++) {
        g_autofree char *hash = fingerprint_file(paths[i], NULL);
        const Frame frame = {(char *)paths[i], hash};
        g_autofree char *path = hash ? sample_path(studio, request, selection, &frame, NULL) : NULL;
        g_auto(Fd) claim = path ? studio_claim(studio, path_name(path), FALSE, NULL) : -1;
        VipsImage *sample = claim >= 0 && file_is_absent(path)
                                ? make_sample(studio, request, &frame, path, NULL)
                                : NULL;
        g_clear_object(&sample);
    }
}

static gboolean has_frame(const GArray *frames, const char *path, const char *hash)
{
    for (guint i = 0; i < frames->len; i++) {
        const Frame *frame = &g_array_index(frames, Frame, i);
        if (!g_strcmp0(frame->path, path) || !g_strcmp0(frame->hash, hash))
            return TRUE;
    }
    return FALSE;
}

/* A frame that has been looked at counts again only in a larger shoot. So two programs that see
 * different frames cannot undo each other's reviews for ever. */
static gboolean is_news(const Request *request, const Selection *selection, const char *hash)
{
    return !has_frame(selection->frames, NULL, hash) &&
           ((guint)request->frame_count > selection->count ||
            !g_ptr_array_find_with_equal_func(selection->seen, hash, g_str_equal, NULL));
}

gboolean frames_review_is_due(const Studio *studio, const Request *request,
                              const Selection *selection)
{
    g_autofree const char **paths = g_variant_get_bytestring_array(request->candidates, NULL);
    g_autoptr(GHashTable) hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const double enough = selection_is_closed(selection, studio)
                              ? SELECTION_GROWTH * selection->count
                              : selection->count + 1;

    if (!selection->frames->len)
        return TRUE;
    /* The last frames of a card have it reviewed, and the first need not. */
    if (!selection_is_provisional(selection) &&
        (request->arriving || request->frame_count < enough))
        return FALSE;
    for (const char **path = paths; *path && g_hash_table_size(hashes) < SELECTION_SIZE; path++) {
        char *hash = fingerprint_file(*path, NULL);
        if (!hash)
            return TRUE;
        g_hash_table_add(hashes, hash);
        if (is_news(request, selection, hash))
            return TRUE;
    }
    return FALSE;
}

static gboolean add_frame(const Studio *studio, const Request *request, const Selection *selection,
                          const char *path, GArray *frames, GPtrArray *samples, GError **error)
{
    const char *inside = path_below(path, studio->root);
    g_autofree char *name = g_strdup(inside ? inside : path);
    g_autofree char *hash = fingerprint_file(path, error);

    if (!hash || has_frame(frames, NULL, hash))
        return hash != NULL;
    VipsImage *sample = frame_sample(studio, request, selection, &(Frame){name, hash}, error);
    if (!sample)
        return FALSE;
    const Frame frame = {g_steal_pointer(&name), g_steal_pointer(&hash)};
    g_array_append_val(frames, frame);
    g_ptr_array_add(samples, sample);
    return TRUE;
}

/* A frame that does not decode is passed over, and fails as a job of its own. */
static gboolean gather(const Studio *studio, const Request *request, const Selection *selection,
                       GArray *frames, GPtrArray *samples, GError **error)
{
    g_autofree const char **paths = g_variant_get_bytestring_array(request->candidates, NULL);

    for (const char **path = paths; *path && frames->len < SELECTION_SIZE; path++) {
        g_autoptr(GError) failure = NULL;
        if (add_frame(studio, request, selection, *path, frames, samples, &failure) ||
            fault_is_recorded(failure->code) || file_is_absent(*path))
            continue;
        if (failure->code != FAULT_PASSING || request->setbacks < MOST_SETBACKS)
            return fail_with(error, failure);
    }
    return frames->len ||
           add_frame(studio, request, selection, request->source, frames, samples, error);
}

static gboolean judge(const Request *request, GArray *frames, const GPtrArray *samples,
                      GError **error)
{
    VipsBhlVerdict verdicts[SELECTION_SIZE];
    Choice choice = {};

    if (!series_judge(samples, request->options, verdicts, &choice, error))
        return FALSE;
    for (guint i = 0; i < frames->len; i++)
        g_array_index(frames, Frame, i).verdict = verdicts[i];
    return TRUE;
}

/* Frames are taken away once they are delivered, and a retake must still match them. So fewer
 * frames do not overrule more, though a lone first frame is no evidence at all. */
static gboolean overrules(const GArray *frames, const Request *request, const Selection *selection)
{
    const guint sound = frames_count_sound(selection->frames);
    gboolean keeps_all = TRUE;

    for (guint i = 0; i < selection->frames->len; i++) {
        const Frame *old = &g_array_index(selection->frames, Frame, i);
        keeps_all &=
            old->verdict != VIPS_BHL_VERDICT_BELONGS || has_frame(frames, old->path, old->hash);
    }
    return keeps_all || sound <= 1 || frames_count_sound(frames) > sound ||
           (frames->len == SELECTION_SIZE && (guint)request->frame_count > selection->count);
}

gboolean frames_review(const Studio *studio, const Request *request, Selection *selection,
                       gboolean *changed, GError **error)
{
    g_autoptr(GArray) frames = frames_new();
    g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func(g_object_unref);

    if (!gather(studio, request, selection, frames, samples, error))
        return FALSE;
    *changed = !selection->frames->len;
    for (guint i = 0; i < frames->len; i++) {
        const char *hash = g_array_index(frames, Frame, i).hash;
        *changed |= is_news(request, selection, hash);
        if (!g_ptr_array_find_with_equal_func(selection->seen, hash, g_str_equal, NULL))
            g_ptr_array_add(selection->seen, g_strdup(hash));
    }
    if (!*changed)
        return TRUE;
    if (!judge(request, frames, samples, error))
        return FALSE;
    if (overrules(frames, request, selection))
        selection_set_frames(selection, g_steal_pointer(&frames));
    selection->count = MAX(selection->count, (guint)request->frame_count);
    selection->time = studio_now(studio);
    return TRUE;
}
