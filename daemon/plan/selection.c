#include "daemon/plan/selection.h"

#include "daemon/base/text.h"
#include "daemon/plan/shoot_file.h"

#include <math.h>

/* Longer than a break in a day's shooting, and shorter than a night. */
constexpr int OPEN_HOURS = 4;
constexpr int MOST_SEEN = 200; /* many reviews' worth */

static const char *const verdict_names[] = {[VIPS_BHL_VERDICT_BELONGS] = "sound",
                                            [VIPS_BHL_VERDICT_BLANK] = "blank",
                                            [VIPS_BHL_VERDICT_STRANGER] = "stranger"};

char *selection_last_name(GPtrArray *names)
{
    guint count = SELECTION_SIZE;

    while (ceil(count * SELECTION_GROWTH) <= names->len)
        count = (guint)ceil(count * SELECTION_GROWTH);
    g_ptr_array_sort(names, selection_compare_naturally);
    return names->len ? g_strdup(names->pdata[MIN(count, names->len) - 1]) : NULL;
}

int selection_compare_naturally(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

int selection_compare(const char *name, const char *other, const char *last_name)
{
    const int later =
        last_name ? (strverscmp(name, last_name) > 0) - (strverscmp(other, last_name) > 0) : 0;
    const guint64 first = XXH3_64bits(name, strlen(name)),
                  second = XXH3_64bits(other, strlen(other));

    return later ? later : (first > second) - (first < second);
}

char *selection_samples_folder(const Studio *studio, const char *name)
{
    return g_build_filename(studio->state, "samples", name, NULL);
}

static void frame_clear(gpointer frame)
{
    g_free(((Frame *)frame)->path);
    g_free(((Frame *)frame)->hash);
}

GArray *frames_new(void)
{
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(Frame));

    g_array_set_clear_func(frames, frame_clear);
    return frames;
}

guint frames_count_sound(const GArray *frames)
{
    guint sound = 0;

    for (guint i = 0; i < frames->len; i++)
        sound += g_array_index(frames, Frame, i).verdict == VIPS_BHL_VERDICT_BELONGS;
    return sound;
}

gboolean frame_is_used(const GArray *frames, guint index)
{
    return g_array_index(frames, Frame, index).verdict == VIPS_BHL_VERDICT_BELONGS ||
           !frames_count_sound(frames);
}

void selection_set_frames(Selection *selection, GArray *frames)
{
    g_autoptr(GPtrArray) hashes = g_ptr_array_new();

    for (guint i = 0; i < frames->len; i++)
        if (frame_is_used(frames, i))
            g_ptr_array_add(hashes, g_array_index(frames, Frame, i).hash);
    g_ptr_array_sort(hashes, text_compare);
    g_ptr_array_add(hashes, NULL);
    g_autofree char *joined = g_strjoinv(" ", (char **)hashes->pdata);

    g_clear_pointer(&selection->frames, g_array_unref);
    g_free(selection->edition);
    selection->frames = frames;
    selection->edition = frames->len ? text_digest("%s", joined) : NULL;
}

gboolean selection_is_provisional(const Selection *selection)
{
    return selection->frames->len < SELECTION_SIZE ||
           frames_count_sound(selection->frames) < SELECTION_LEAST_SOUND;
}

gboolean selection_is_closed(const Selection *selection, const Studio *studio)
{
    return !selection_is_provisional(selection) &&
           ABS(studio_now(studio) - selection->time) > OPEN_HOURS * G_TIME_SPAN_HOUR;
}

static GArray *parse_frames(JsonArray *array)
{
    GArray *frames = frames_new();

    for (guint i = 0; array && i < MIN(json_array_get_length(array), SELECTION_SIZE); i++) {
        JsonObject *object = json_object_at(array, i);
        g_autofree char *verdict = json_dup_text(object, "verdict");
        Frame frame = {json_dup_path(object, "path"), json_dup_digest(object, "hash")};
        for (VipsBhlVerdict known = 0; known < G_N_ELEMENTS(verdict_names); known++)
            if (!g_strcmp0(verdict, verdict_names[known]))
                frame.verdict = known;
        if (frame.path && frame.hash)
            g_array_append_val(frames, frame);
        else
            frame_clear(&frame);
    }
    return frames;
}

Selection *selection_load(const Studio *studio, const char *name, GError **error)
{
    g_autoptr(Selection) selection = g_new0(Selection, 1);
    g_autoptr(JsonObject) object = NULL;

    if (!shoot_file_read(studio, name, &object, &selection->stored, error))
        return NULL;
    g_auto(GStrv) seen = json_dup_texts(object, "seen");
    selection->name = g_strdup(name);
    selection_set_frames(selection, parse_frames(json_get_array(object, "frames")));
    selection->count = (guint)CLAMP(json_get_number(object, "count"), 0, G_MAXINT);
    selection->time = (gint64)json_get_number(object, "time");
    selection->seen = g_ptr_array_new_null_terminated(SELECTION_SIZE, g_free, TRUE);
    for (char **hash = seen; hash && *hash; hash++)
        g_ptr_array_add(selection->seen, g_strdup(*hash));
    return g_steal_pointer(&selection);
}

gboolean selection_save(Selection *selection, const Studio *studio, const char *shoot,
                        GError **error)
{
    g_autoptr(JsonObject) object = shoot_file_begin(shoot);
    JsonArray *frames = json_add_array(object, "frames");

    for (guint i = 0; i < selection->frames->len; i++) {
        const Frame *frame = &g_array_index(selection->frames, Frame, i);
        JsonObject *entry = json_append_object(frames);
        json_set_path(entry, "path", frame->path);
        json_set_text(entry, "hash", frame->hash);
        json_set_text(entry, "verdict", verdict_names[frame->verdict]);
    }
    if (selection->seen->len > MOST_SEEN)
        g_ptr_array_remove_range(selection->seen, 0, selection->seen->len - MOST_SEEN);
    json_object_set_int_member(object, "count", selection->count);
    json_object_set_int_member(object, "time", selection->time);
    json_set_texts(object, "seen", (GStrv)selection->seen->pdata);
    return shoot_file_write(studio, selection->name, object, &selection->stored, error);
}

void selection_free(Selection *selection)
{
    g_clear_pointer(&selection->frames, g_array_unref);
    g_clear_pointer(&selection->seen, g_ptr_array_unref);
    g_free(selection->edition);
    g_free(selection->name);
    g_free(selection->stored);
    g_free(selection);
}
