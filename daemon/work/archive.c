#include "daemon/work/archive.h"

#include "daemon/base/json.h"
#include "daemon/base/text.h"

#include <stdio.h>

#define PREVIOUS ".previous"

constexpr int JUMP_DAYS = 7;   /* a longer gap between two tidyings may be a wrong clock */
constexpr int DOUBT_DAYS = 30; /* for which someone has to put such a clock right */

/* The name says how long it is kept, so that a run with other options removes nothing early. */
static char *archive_folder_name(gint64 time)
{
    g_autoptr(GDateTime) then = g_date_time_new_from_unix_local(time / G_USEC_PER_SEC);

    return then ? g_date_time_format(then, "until-%F") : g_strdup("until-0000-00-00");
}

gboolean archive_take(const Studio *studio, const char *path, gboolean for_ever, GError **error)
{
    g_autofree char *archive_folder =
        for_ever
            ? g_strdup("other-sources")
            : archive_folder_name(studio_now(studio) + studio->policy.keep_days * G_TIME_SPAN_DAY);
    g_autofree char *place = NULL;
    Stamp stamp;

    /* Numbering the folder leaves the name as it was, however long. */
    for (int version = 1; !place || stamp_path(place, &stamp); version++) {
        g_free(place);
        place = g_strdup_printf("%s/" PREVIOUS "/%s/%d/%s", studio->out, archive_folder, version,
                                path_below(path, studio->out));
    }
    g_autofree char *folder = g_path_get_dirname(place);
    if (!folder_make(folder, error) || !file_move(path, place, FALSE, error))
        return FALSE;
    if (for_ever)
        g_message("%s was made from another picture of that name; it is now %s",
                  path_below(path, studio->root), path_below(place, studio->root));
    return folder_sync_parent(place, error);
}

/* The latest time that has certainly come, or 0. After a jump of the clock, that stays the time
 * before the jump for DOUBT_DAYS. */
static gint64 trusted_time(const Studio *studio)
{
    g_autofree char *path = g_build_filename(studio->state, "clock.json", NULL);
    g_autoptr(GString) old = NULL;
    const gint64 now = studio_now(studio);

    if (!file_read_if_present(path, BUFSIZ, &old, NULL))
        return 0;
    g_autoptr(JsonObject) known = old ? json_parse(old->str) : NULL;
    const gint64 seen = (gint64)json_get_number(known, "seen");
    gint64 until = (gint64)json_get_number(known, "doubted_until");
    gint64 trusted = now < until ? (gint64)json_get_number(known, "trusted") : seen;
    if (ABS(now - seen) > JUMP_DAYS * G_TIME_SPAN_DAY)
        until = known ? now + DOUBT_DAYS * G_TIME_SPAN_DAY : 0;
    else if (now >= until)
        trusted = now;

    g_autoptr(JsonObject) object = json_object_new();
    json_object_set_int_member(object, "version", 1);
    json_object_set_int_member(object, "seen", now);
    json_object_set_int_member(object, "trusted", trusted);
    json_object_set_int_member(object, "doubted_until", until);
    g_autofree char *text = json_print(object);
    if (ABS(now - seen) > G_TIME_SPAN_HOUR)
        studio_update(studio, path, old ? old->str : NULL, text, WRITE_SYNCED, NULL);
    return MIN(trusted, now);
}

void archive_prune(const Studio *studio)
{
    g_autofree char *previous = g_build_filename(studio->out, PREVIOUS, NULL);
    g_autofree char *oldest = archive_folder_name(trusted_time(studio));
    g_autoptr(GPtrArray) days = folder_names(previous, NULL);

    for (guint i = 0; days && i < days->len; i++) {
        g_autofree char *day = g_build_filename(previous, days->pdata[i], NULL);
        if (g_regex_match_simple("^until-\\d{4}-\\d\\d-\\d\\d$", days->pdata[i], G_REGEX_RAW, 0) &&
            strcmp(days->pdata[i], oldest) < 0)
            folder_remove_tree(day);
    }
}
