#include "daemon/plan/listing.h"

#include "daemon/base/text.h"

#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    Listing listing;
    Stamp stamp;
    GHashTable *by_folded_name; /* made on demand; NULL values mark ambiguous names */
    Watcher *watcher;
    int watch;
    gboolean stale, wanted;
} Cached;

struct Listings {
    GHashTable *folders;
    Watcher *watcher;
    guint64 editions;
};

static gboolean is_ignored(const char *name)
{
    static const char *const names[] = {"@eaDir",     "@Recycle",  "@Recently-Snapshot",
                                        "#recycle",   "#snapshot", "$RECYCLE.BIN",
                                        "CaptureOne", "__MACOSX",  "System Volume Information",
                                        "lost+found", NULL};

    return *name == '.' || *name == '~' || g_strv_contains(names, name) ||
           g_str_has_suffix(name, ".lrdata");
}

static GPtrArray *read_entries(const char *path, GError **error)
{
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    g_auto(Fd) folder = folder_open(path, error);
    g_autoptr(GPtrArray) names = folder < 0 ? NULL : folder_names(path, error);

    if (!names)
        return entries;
    g_ptr_array_sort(names, text_compare);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        Stamp stamp;
        const int type = is_ignored(name) ? 0 : stamp_at(folder, name, &stamp);
        if (type != S_IFREG && type != S_IFDIR && type != S_IFLNK)
            continue;
        Entry *entry = g_malloc(sizeof *entry + strlen(name) + 1);
        entry->type = type;
        entry->stamp = type == S_IFDIR ? (Stamp){0} : stamp;
        g_stpcpy(entry->name, name);
        g_ptr_array_add(entries, entry);
    }
    return entries;
}

static gboolean same_entries(const GPtrArray *old, const GPtrArray *new)
{
    if (!old || old->len != new->len)
        return FALSE;
    for (guint i = 0; i < old->len; i++) {
        const Entry *a = old->pdata[i], *b = new->pdata[i];
        if (a->type != b->type || !stamp_equal(&a->stamp, &b->stamp) ||
            !g_str_equal(a->name, b->name))
            return FALSE;
    }
    return TRUE;
}

static void forget_entries(Cached *cached)
{
    g_clear_error(&cached->listing.problem);
    g_clear_pointer(&cached->by_folded_name, g_hash_table_unref);
    g_clear_pointer(&cached->listing.entries, g_ptr_array_unref);
}

static void list_again(Listings *listings, Cached *cached)
{
    const char *path = cached->listing.path;
    g_autoptr(GError) error = NULL;

    cached->listing.listed_at = g_get_real_time();
    /* The watch and the stamp come first, so that no change can fall between them and the list. */
    const int watch = cached->watcher ? watcher_add(cached->watcher, path) : -1;
    if (cached->watcher && watch != cached->watch)
        watcher_remove(cached->watcher, cached->watch, path);
    cached->watch = watch;
    const gboolean exists = stamp_path(path, &cached->stamp) != 0;
    g_autoptr(GPtrArray) entries = read_entries(path, &error);

    if (!exists)
        g_clear_error(&error);
    cached->stale = FALSE;
    if (!error == !cached->listing.problem && same_entries(cached->listing.entries, entries))
        return;
    forget_entries(cached);
    cached->listing.problem = g_steal_pointer(&error);
    cached->listing.entries = g_steal_pointer(&entries);
    cached->listing.edition = ++listings->editions;
}

static void cached_free(gpointer data)
{
    Cached *cached = data;

    if (cached->watcher)
        watcher_remove(cached->watcher, cached->watch, cached->listing.path);
    forget_entries(cached);
    g_free(cached->listing.path);
    g_free(cached);
}

Listings *listings_new(Watcher *watcher)
{
    Listings *listings = g_new(Listings, 1);

    *listings =
        (Listings){g_hash_table_new_full(g_str_hash, g_str_equal, NULL, cached_free), watcher};
    return listings;
}

void listings_free(Listings *listings)
{
    g_hash_table_unref(listings->folders);
    g_free(listings);
}

Listing *listings_get(Listings *listings, const char *path)
{
    Cached *cached = g_hash_table_lookup(listings->folders, path);

    if (!cached) {
        cached = g_new(Cached, 1);
        *cached = (Cached){{g_strdup(path)}, .watcher = listings->watcher, -1, .stale = TRUE};
        g_hash_table_insert(listings->folders, cached->listing.path, cached);
    }
    if (cached->stale)
        list_again(listings, cached);
    cached->wanted = TRUE;
    return &cached->listing;
}

static void invalidate(G_GNUC_UNUSED gpointer path, gpointer cached, G_GNUC_UNUSED gpointer unused)
{
    if (cached)
        ((Cached *)cached)->stale = TRUE;
}

void listings_invalidate(Listings *listings, const char *path)
{
    if (path)
        invalidate(NULL, g_hash_table_lookup(listings->folders, path), NULL);
    else
        g_hash_table_foreach(listings->folders, invalidate, NULL);
}

gboolean listings_poll(Listings *listings)
{
    GHashTableIter all;
    gboolean any = FALSE;

    g_hash_table_iter_init(&all, listings->folders);
    for (Cached *cached; g_hash_table_iter_next(&all, NULL, (gpointer *)&cached);) {
        Stamp stamp;
        stamp_path(cached->listing.path, &stamp);
        cached->stale |= !stamp_equal(&stamp, &cached->stamp);
        any |= cached->stale;
    }
    return any;
}

static gboolean is_unwanted(G_GNUC_UNUSED gpointer path, gpointer data,
                            G_GNUC_UNUSED gpointer unused)
{
    Cached *cached = data;
    const gboolean wanted = cached->wanted;

    cached->wanted = FALSE;
    return !wanted;
}

void listings_prune(Listings *listings)
{
    g_hash_table_foreach_remove(listings->folders, is_unwanted, NULL);
}

static int compare_with_entry(const void *name, const void *entry)
{
    return strcmp(name, (*(const Entry *const *)entry)->name);
}

static GHashTable *index_by_folded_name(const GPtrArray *entries)
{
    GHashTable *index = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint i = 0; i < entries->len; i++) {
        char *folded = text_fold(((Entry *)entries->pdata[i])->name);
        g_hash_table_insert(index, folded,
                            g_hash_table_contains(index, folded) ? NULL : entries->pdata[i]);
    }
    return index;
}

const Entry *listing_find(Listing *listing, const char *name, GError **error)
{
    Cached *cached = (Cached *)listing;
    const GPtrArray *entries = listing->entries;
    const Entry *const *exact = entries->len ? bsearch(name, entries->pdata, entries->len,
                                                       sizeof(gpointer), compare_with_entry)
                                             : NULL;
    gpointer similar = NULL;

    if (exact)
        return *exact;
    if (listing->problem) {
        fail_with(error, listing->problem);
        return NULL;
    }
    if (!cached->by_folded_name)
        cached->by_folded_name = index_by_folded_name(entries);
    g_autofree char *folded = text_fold(name);
    if (!g_hash_table_lookup_extended(cached->by_folded_name, folded, NULL, &similar))
        fail(error, FAULT_MISSING, "there is no %s/%s; copy it there, or correct the name",
             listing->path, name);
    else if (!similar)
        fail(error, FAULT_INPUT, "%s/%s could be more than one file; spell the name exactly",
             listing->path, name);
    return similar;
}
