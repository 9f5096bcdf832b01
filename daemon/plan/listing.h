/* What folders held when they were last listed, less what is ignored. Plans are made from this. */
#pragma once

#include "daemon/base/files.h"
#include "daemon/plan/watcher.h"

typedef struct {
    int type;    /* S_IFREG, S_IFDIR or S_IFLNK */
    Stamp stamp; /* zero for a folder */
    char name[];
} Entry;

typedef struct {
    char *path;
    GPtrArray *entries; /* in the order of their names */
    GError *problem;    /* why a folder that is there could not be read */
    guint64 edition;    /* never the same for different entries */
    gint64 listed_at;   /* by this machine's clock, just before it was last read */
} Listing;

typedef struct Listings Listings;

/* watcher may be NULL. */
Listings *listings_new(Watcher *watcher);
void listings_free(Listings *listings);

/* Lists the folder if it is new or stale. One that cannot be listed is empty. */
Listing *listings_get(Listings *listings, const char *path);

/* Invalidates one folder, or with NULL all of them. */
void listings_invalidate(Listings *listings, const char *path);
/* Invalidates the folders whose own stamp has changed, and tells whether there were any. */
gboolean listings_poll(Listings *listings);
/* Forgets the folders that nobody has asked for since the last call. */
void listings_prune(Listings *listings);

/* The entry of that name, or else the only one that differs just in case or Unicode form. */
const Entry *listing_find(Listing *listing, const char *name, GError **error);
