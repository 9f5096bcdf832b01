#include "daemon/plan/locate.h"

#include "daemon/base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *permitted_base(const Studio *studio, const char *path)
{
    if (path_below(path, studio->root))
        return studio->root;
    for (char **folder = studio->policy.allowed; folder && *folder; folder++)
        if (path_below(path, *folder))
            return *folder;
    return NULL;
}

/* Stops at a symbolic link, and leaves what follows it as typed. */
static char *respell(Listings *listings, const char *base, const char *path, const Entry **last,
                     GError **error)
{
    g_auto(GStrv) parts = g_strsplit(path_below(path, base), "/", -1);
    g_autofree char *spelt = g_strdup(base);

    *last = NULL;
    for (char **part = parts; *part; part++) {
        const gboolean after_link = *last && (*last)->type == S_IFLNK;
        if (*last && (*last)->type == S_IFREG) {
            fail(error, FAULT_INPUT, "%s is not a folder; correct the path", spelt);
            return NULL;
        }
        if (!after_link && !(*last = listing_find(listings_get(listings, spelt), *part, error)))
            return NULL;
        char *longer = g_build_filename(spelt, after_link ? *part : (*last)->name, NULL);
        g_free(spelt);
        spelt = longer;
    }
    return g_steal_pointer(&spelt);
}

static char *locate_from(const Studio *studio, Listings *listings, const char *path,
                         gboolean may_follow, Stamp *stamp, GError **error)
{
    const char *base = permitted_base(studio, path);
    const Entry *entry = NULL;

    if (!base) {
        fail(error, FAULT_INPUT, "that file is outside the hot folder; copy it into looks/");
        return NULL;
    }
    g_autofree char *spelt = respell(listings, base, path, &entry, error);
    if (!spelt)
        return NULL;
    if (entry && entry->type == S_IFLNK) {
        /* One answer for a broken link and a forbidden one, so as to tell nothing of the outside.
         */
        g_autofree char *target = may_follow ? realpath(spelt, NULL) : NULL;
        if (may_follow && !target && !errno_means_absent() &&
            fault_of_errno(errno) == FAULT_PASSING) {
            fail_errno(error, "follow", spelt);
            return NULL;
        }
        if (target && permitted_base(studio, target))
            return locate_from(studio, listings, target, FALSE, stamp, error);
        fail(error, FAULT_INPUT,
             "%s is a link that leads outside the hot folder or nowhere; copy "
             "the file itself",
             spelt);
    } else if (!entry || entry->type != S_IFREG)
        fail(error, FAULT_INPUT, "%s is a folder; name a file", spelt);
    else if (path_below(spelt, studio->out))
        fail(error, FAULT_INPUT, "%s could be redone by the job that reads it; copy it into looks/",
             spelt);
    else if (entry->stamp.size == 0)
        fail(error, FAULT_MISSING, "%s is still empty; if the copy has stopped, copy it again",
             spelt);
    else {
        *stamp = entry->stamp;
        return g_steal_pointer(&spelt);
    }
    return NULL;
}

char *locate(const Studio *studio, Listings *listings, const char *path, Stamp *stamp,
             GError **error)
{
    return locate_from(studio, listings, path, TRUE, stamp, error);
}
