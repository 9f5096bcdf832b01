/* What folders held when they were last listed, without the names that are never jobs. Plans are
 * made from this. */
#pragma once

#include "daemon/base/files.h"
#include "daemon/plan/watcher.h"

typedef struct {
    int type;    /* S_IFREG, S_IFDIR or S_IFLNK; 0 in a partial listing, until it is found */
    Stamp stamp; /* zero for a folder */
    char name[];
} Entry;

typedef struct {
    char *path;
    GPtrArray *entries; /* in the order of their names */
    GError *problem;    /* why a folder that is there could not be read */
    guint64 edition;    /* never the same for different entries */
    gint64 listed_at;   /* by this machine's clock, just before it was last read */
    gboolean partial;   /* see listings_narrow() */
} Listing;

typedef struct Listings Listings;

/* watcher may be NULL. */
Listings *listings_new(Watcher *watcher);
void listings_free(Listings *listings);

/* In a large folder, a picture will be examined only if listing_find() is asked for it, or if it
 * has the stem of a part of one of these paths. So a run of one file costs little. */
void listings_narrow(Listings *listings, GList *paths);

/* Lists the folder if it is new or stale. One that cannot be listed is empty. */
Listing *listings_get(Listings *listings, const char *path);

/* Invalidates one folder, or with NULL all of them. */
void listings_invalidate(Listings *listings, const char *path);
/* Invalidates the folders whose own stamp has changed, and tells whether there were any. */
gboolean listings_poll(Listings *listings);
/* Forgets the folders that nobody has asked for since the last call. */
void listings_prune(Listings *listings);

/* A name without its extension, as text_fold() gives it. */
char *listing_stem(const char *name);

/* As it was listed; NULL if there is none. */
Entry *listing_find_exactly(const Listing *listing, const char *name);
/* The entry of that name, or else the only one that differs just in case or Unicode form. */
const Entry *listing_find(Listing *listing, const char *name, GError **error);
