#include "daemon/work/archive.h"

#include "daemon/base/text.h"

#define PREVIOUS ".previous"

/* The name says how long it is kept, so that a run with other options removes nothing early. */
static char *archive_folder_name(int days)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autoptr(GDateTime) then = g_date_time_add_days(now, days);

    return g_date_time_format(then, "until-%F");
}

gboolean archive_take(const Studio *studio, const char *path, gboolean for_ever, GError **error)
{
    g_autofree char *archive_folder =
        for_ever ? g_strdup("other-sources") : archive_folder_name(studio->policy.keep_days);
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

void archive_prune(const Studio *studio)
{
    g_autofree char *previous = g_build_filename(studio->out, PREVIOUS, NULL);
    g_autofree char *oldest = archive_folder_name(0);
    g_autoptr(GPtrArray) days = folder_names(previous, NULL);

    for (guint i = 0; days && i < days->len; i++) {
        g_autofree char *day = g_build_filename(previous, days->pdata[i], NULL);
        if (g_regex_match_simple("^until-\\d{4}-\\d\\d-\\d\\d$", days->pdata[i], G_REGEX_RAW, 0) &&
            strcmp(days->pdata[i], oldest) < 0)
            folder_remove_tree(day);
    }
}
