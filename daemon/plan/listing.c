#include "daemon/plan/listing.h"

#include "daemon/base/text.h"
#include "daemon/codec/formats.h"

#include <stdlib.h>
#include <sys/stat.h>

enum {
    LARGE_FOLDER =
        200, /* names; fewer are examined in about the time that a process takes to start */
    MOST_READINGS = 3 /* of a folder whose files vanish as we look at them */
};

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
    GHashTable *stems; /* of listings_narrow(), or NULL */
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

char *listing_stem(const char *name)
{
    g_autofree char *stem = path_stem(name);

    return text_fold(stem);
}

static gboolean can_wait(const char *name, GHashTable *stems)
{
    g_autofree char *stem = stems && format_is_picture(name) ? listing_stem(name) : NULL;

    return stem && !g_hash_table_contains(stems, stem);
}

/* Pipes and devices are left with no type. */
static gboolean examine(Fd folder, const char *path, Entry *entry, GError **error)
{
    const int type = stamp_at(folder, entry->name, &entry->stamp);

    entry->type = type == S_IFREG || type == S_IFDIR || type == S_IFLNK ? type : 0;
    if (type == S_IFDIR)
        entry->stamp = (Stamp){};
    return type || errno_means_absent() || fail_errno(error, "look into", path);
}

/* Returns FALSE on an error. *vanished tells whether a name had gone by the time of its stamp. */
static gboolean read_entries(const char *path, GHashTable *stems, GPtrArray *entries,
                             gboolean *vanished, GError **error)
{
    g_auto(Fd) folder = folder_open(path, error);
    g_autoptr(GPtrArray) names = folder < 0 ? NULL : folder_names(path, error);

    g_ptr_array_set_size(entries, 0);
    *vanished = FALSE;
    if (!names)
        return FALSE;
    g_ptr_array_sort(names, text_compare);
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (is_ignored(name))
            continue;
        g_autofree Entry *entry = g_malloc0(sizeof *entry + strlen(name) + 1);
        const gboolean waits = names->len > LARGE_FOLDER && can_wait(name, stems);
        g_stpcpy(entry->name, name);
        if (!waits && !examine(folder, path, entry, error))
            return FALSE;
        if (waits || entry->type)
            g_ptr_array_add(entries, g_steal_pointer(&entry));
        else
            *vanished |= !entry->stamp.changed;
    }
    return TRUE;
}

/* All or nothing, for a plan that lacked a sidecar would redo its pictures with other settings. */
static GPtrArray *list_entries(const char *path, GHashTable *stems, GError **error)
{
    GPtrArray *entries = g_ptr_array_new_with_free_func(g_free);
    gboolean vanished = TRUE;

    for (int reading = 0; vanished && reading < MOST_READINGS; reading++)
        if (!read_entries(path, stems, entries, &vanished, error)) {
            g_ptr_array_set_size(entries, 0);
            break;
        }
    return entries;
}

static gboolean same_problem(const GError *a, const GError *b)
{
    return a && b ? g_str_equal(a->message, b->message) : a == b;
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
    stamp_path(path, &cached->stamp);
    g_autoptr(GPtrArray) entries = list_entries(path, listings->stems, &error);

    if (error && file_is_absent(path))
        g_clear_error(&error);
    cached->stale = FALSE;
    if (same_problem(error, cached->listing.problem) &&
        same_entries(cached->listing.entries, entries))
        return;
    forget_entries(cached);
    cached->listing.partial = FALSE;
    for (guint i = 0; i < entries->len; i++)
        cached->listing.partial |= !((Entry *)entries->pdata[i])->type;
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
    g_clear_pointer(&listings->stems, g_hash_table_unref);
    g_free(listings);
}

void listings_narrow(Listings *listings, GList *paths)
{
    listings->stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (; paths; paths = paths->next) {
        g_auto(GStrv) parts = g_strsplit(paths->data, "/", -1);
        for (char **part = parts; *part; part++)
            g_hash_table_add(listings->stems, listing_stem(*part));
    }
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

static void invalidate([[maybe_unused]] gpointer path, gpointer cached, gpointer)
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

static gboolean is_unwanted([[maybe_unused]] gpointer path, gpointer data, gpointer)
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

Entry *listing_find_exactly(const Listing *listing, const char *name)
{
    const GPtrArray *entries = listing->entries;
    Entry *const *found = entries->len ? bsearch(name, entries->pdata, entries->len,
                                                 sizeof(gpointer), compare_with_entry)
                                       : NULL;

    return found ? *found : NULL;
}

static Entry *find_name(Listing *listing, const char *name, GError **error)
{
    Cached *cached = (Cached *)listing;
    Entry *exact = listing_find_exactly(listing, name);
    gpointer similar = NULL;

    if (exact)
        return exact;
    if (listing->problem) {
        fail_with(error, listing->problem);
        return NULL;
    }
    if (!cached->by_folded_name)
        cached->by_folded_name = index_by_folded_name(listing->entries);
    g_autofree char *folded = text_fold(name);
    if (!g_hash_table_lookup_extended(cached->by_folded_name, folded, NULL, &similar))
        fail(error, FAULT_MISSING, "there is no %s/%s; copy it there, or correct the name",
             listing->path, name);
    else if (!similar)
        fail(error, FAULT_INPUT, "%s/%s could be more than one file; spell the name exactly",
             listing->path, name);
    return similar;
}

const Entry *listing_find(Listing *listing, const char *name, GError **error)
{
    Entry *entry = find_name(listing, name, error);

    if (!entry || entry->type)
        return entry;
    g_auto(Fd) folder = folder_open(listing->path, error);
    if (folder < 0 || !examine(folder, listing->path, entry, error))
        return NULL;
    return entry->type || fail(error, FAULT_MISSING, "there is no file %s/%s", listing->path, name)
               ? entry
               : NULL;
}
