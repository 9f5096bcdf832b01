#include "daemon/plan/folder.h"

#include "daemon/base/text.h"
#include "daemon/codec/formats.h"
#include "daemon/codec/sniff.h"
#include "daemon/metadata/xmp_sidecar.h"
#include "daemon/plan/decision.h"
#include "daemon/plan/locate.h"
#include "daemon/plan/selection.h"

#include <sys/stat.h>

typedef struct {
    Folder *folder;
    const Studio *studio;
    Listings *listings;
    Listing *listing;
    Finder finder;
    GHashTable *own_sidecars; /* by the name of their picture */
    GHashTable *stems;        /* folded, of the pictures that can be decoded */
} Planner;

static GHashTable *table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

static GPtrArray *chain_copy(const GPtrArray *chain)
{
    GPtrArray *copy = g_ptr_array_new_with_free_func((GDestroyNotify)sidecar_unref);

    for (guint i = 0; chain && i < chain->len; i++)
        g_ptr_array_add(copy, sidecar_ref(chain->pdata[i]));
    return copy;
}

Folder *folder_new(const Studio *studio, const char *path)
{
    Folder *folder = g_new(Folder, 1);

    *folder = (Folder){g_strdup(path),
                       .chain = chain_copy(NULL),
                       .planned = g_ptr_array_new_with_free_func((GDestroyNotify)job_unref),
                       .jobs = g_ptr_array_new(),
                       .siblings = siblings_new(),
                       .named = table_new(NULL),
                       .sidecars = table_new((GDestroyNotify)sidecar_unref),
                       .found = table_new(g_free)};
    folder->name = path_below(folder->path, studio->in);
    return folder;
}

void folder_free(Folder *folder)
{
    g_free(folder->path);
    g_ptr_array_unref(folder->chain);
    g_clear_pointer(&folder->recipe, recipe_unref);
    g_ptr_array_unref(folder->planned);
    g_ptr_array_unref(folder->jobs);
    siblings_unref(folder->siblings);
    g_free(folder->last_name);
    g_hash_table_unref(folder->named);
    g_hash_table_unref(folder->sidecars);
    g_hash_table_unref(folder->found);
    g_free(folder);
}

static char *describe_finding(const char *found, const Stamp *stamp, const GError *error)
{
    g_autofree char *stamped = found ? stamp_text(stamp) : NULL;

    return found ? text_digest("%s %s", found, stamped) : text_digest("%s", error->message);
}

static char *find_and_remember(gpointer data, const char *path, Stamp *stamp, GError **error)
{
    const Planner *planner = data;
    GError *failure = NULL;
    char *found = locate(planner->studio, planner->listings, path, stamp, &failure);

    g_hash_table_insert(planner->folder->found, g_strdup(path),
                        describe_finding(found, stamp, failure));
    if (failure)
        g_propagate_error(error, failure);
    return found;
}

static gboolean plan_stands(const Planner *planner, const GPtrArray *inherited)
{
    const Folder *folder = planner->folder;
    GHashTableIter all;

    if (folder->edition != planner->listing->edition || folder->inherited != inherited->len)
        return FALSE;
    for (guint i = 0; i < inherited->len; i++)
        if (inherited->pdata[i] != folder->chain->pdata[i])
            return FALSE;
    g_hash_table_iter_init(&all, folder->found);
    for (gpointer path, before; g_hash_table_iter_next(&all, &path, &before);) {
        g_autoptr(GError) error = NULL;
        Stamp stamp;
        g_autofree char *found = locate(planner->studio, planner->listings, path, &stamp, &error);
        g_autofree char *now = describe_finding(found, &stamp, error);
        if (!g_str_equal(now, before))
            return FALSE;
    }
    return TRUE;
}

static Sidecar *read_sidecar(const char *path, const Stamp *stamp)
{
    GError *error = NULL;
    g_autoptr(GString) text = file_read(path, SIDECAR_MOST_BYTES + 1, &error);
    Sidecar *sidecar = sidecar_parse(path, text ? text->str : "", text ? text->len : 0);

    sidecar->stamp = *stamp;
    if (error) {
        g_clear_error(&sidecar->problem);
        sidecar->problem = error;
    }
    return sidecar;
}

/* Those that have not changed are kept, so that the folders below need no new plan. */
static void read_sidecars(Folder *folder, const Listing *listing)
{
    g_autoptr(GHashTable) earlier = g_steal_pointer(&folder->sidecars);

    folder->sidecars = table_new((GDestroyNotify)sidecar_unref);
    for (guint i = 0; i < listing->entries->len; i++) {
        const Entry *entry = listing->entries->pdata[i];
        g_autofree char *subject = entry->type == S_IFDIR ? NULL : sidecar_subject(entry->name);
        if (!subject)
            continue;
        g_autofree char *path = g_build_filename(folder->path, entry->name, NULL);
        Sidecar *known = g_hash_table_lookup(earlier, entry->name);
        g_hash_table_insert(folder->sidecars, g_strdup(entry->name),
                            known && !known->problem && stamp_equal(&known->stamp, &entry->stamp)
                                ? sidecar_ref(known)
                                : read_sidecar(path, &entry->stamp));
        /* No stamp will show that the error has passed. */
        if (fault_passes(((Sidecar *)g_hash_table_lookup(folder->sidecars, entry->name))->problem))
            folder->edition = 0;
    }
}

/* A stand-in for sidecar that has nothing but a problem. */
G_GNUC_PRINTF(2, 3) static Sidecar *refused(const Sidecar *sidecar, const char *format, ...)
{
    Sidecar *stand_in = sidecar_parse(sidecar->path, "\n", 1);
    va_list arguments;

    va_start(arguments, format);
    stand_in->problem = g_error_new_valist(FAULT, FAULT_INPUT, format, arguments);
    va_end(arguments);
    stand_in->stamp = sidecar->stamp;
    return stand_in;
}

/* rival is a sidecar that has already been found for the same subject. */
static Sidecar *checked(Sidecar *sidecar, const Sidecar *rival, const char *subject)
{
    const Setting *source = sidecar_find(sidecar, NULL, "source");
    g_autofree char *typed = source ? text_fold(source->value) : NULL;
    g_autofree char *implied = text_fold(subject);

    if (rival)
        return refused(sidecar, "%s and %s are for the same pictures; remove one of the two",
                       rival->path, sidecar->path);
    if (source && !g_str_equal(typed, implied))
        return refused(sidecar,
                       "%s, line %d: its name already says what this sidecar is for; remove the "
                       "line, or give the sidecar another name",
                       sidecar->path, source->line);
    return sidecar_ref(sidecar);
}

static void note_named_files(const Planner *planner, const Sidecar *sidecar)
{
    GHashTable *named = planner->folder->named;

    for (guint i = 0; i < sidecar->settings->len; i++) {
        const Setting *setting = &g_array_index(sidecar->settings, Setting, i);
        Stamp stamp;
        char *path = setting->key && key_names_file(setting->key, setting->value)
                         ? setting_find_file(sidecar, setting, &planner->finder, &stamp, NULL)
                         : NULL;
        if (!path)
            continue;
        const Naming naming = setting->key->flags & KEY_MASK        ? NAMED_AS_MASK
                              : setting->key->flags & KEY_IS_SOURCE ? NAMED_AS_SOURCE
                                                                    : NAMED_OTHERWISE;
        g_hash_table_insert(
            named, path,
            GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(named, path)) | naming));
    }
}

/* Sorts the sidecars into the folder's, each picture's own, and the rest, which it returns. */
static GPtrArray *assign_sidecars(const Planner *planner)
{
    GPtrArray *others = g_ptr_array_new();
    const Sidecar *covering = NULL;

    for (guint i = 0; i < planner->listing->entries->len; i++) {
        const char *name = ((Entry *)planner->listing->entries->pdata[i])->name;
        Sidecar *sidecar = g_hash_table_lookup(planner->folder->sidecars, name);
        if (!sidecar)
            continue;
        g_autofree char *subject = sidecar_subject(name);
        note_named_files(planner, sidecar);
        if (sidecar_covers_folder(name)) {
            g_ptr_array_add(planner->folder->chain, checked(sidecar, covering, ""));
            covering = sidecar;
        } else if (format_is_picture(subject)) {
            const Entry *picture = listing_find(planner->listing, subject, NULL);
            const char *owner = picture ? picture->name : subject;
            g_hash_table_insert(
                planner->own_sidecars, g_strdup(owner),
                checked(sidecar, g_hash_table_lookup(planner->own_sidecars, owner), subject));
        } else
            g_ptr_array_add(others, sidecar);
    }
    return others;
}

static void find_xmp(const Planner *planner, Job *job)
{
    g_autofree char *beside = g_path_get_dirname(job->source.path);
    Listing *listing = listings_get(planner->listings, beside);
    g_auto(GStrv) names = xmp_sidecar_names(path_name(job->source.path));

    for (char **name = names; *name && !job->xmp.path; name++) {
        const Entry *entry = listing_find_exactly(listing, *name);
        if (!entry || entry->type != S_IFREG)
            continue;
        g_autofree char *path = g_build_filename(beside, *name, NULL);
        job_set_xmp(job, &(Input){path, entry->stamp});
    }
}

/* A camera writes a RAW file and its JPEG in either order, and a RAW converter exports later. */
static void check_format(Job *job)
{
    if (job->sidecar || !format_is_raw(job->source.path)) {
        format_check_path(job->source.path, &job->problem);
        return;
    }
    job->optional = TRUE;
    fail(&job->problem, FAULT_MISSING,
         "bhl does not open RAW files; put a JPEG or TIFF of the same name beside each");
}

/* Takes over problem. */
static Job *add_job(const Planner *planner, const char *name, const Input *source, Sidecar *own,
                    GError *problem)
{
    g_autofree char *id = g_build_filename(planner->folder->name, name, NULL);
    g_autoptr(Recipe) recipe = own ? NULL : recipe_ref(planner->folder->recipe);

    if (own) {
        g_autoptr(GPtrArray) chain = chain_copy(planner->folder->chain);
        g_ptr_array_add(chain, sidecar_ref(own));
        recipe = recipe_new(chain, planner->studio->root, &planner->finder);
    }
    Job *job =
        job_new(id, source, own ? own->path : NULL, recipe, planner->folder->siblings, problem);
    if (!problem && source->path && recipe->has_sidecar)
        check_format(job);
    if (source->path)
        find_xmp(planner, job);
    job->skipped |= recipe_ignores(planner->folder->recipe, name);
    g_ptr_array_add(planner->folder->planned, job);
    return job;
}

static void add_picture_job(const Planner *planner, const char *name, const Entry *entry)
{
    g_autofree char *path = g_build_filename(planner->folder->path, name, NULL);
    GError *problem = NULL;
    Stamp stamp = entry ? entry->stamp : (Stamp){};
    const gboolean plain = entry && entry->type == S_IFREG && stamp.size > 0;
    g_autofree char *found = plain ? g_steal_pointer(&path)
                                   : find_and_remember((gpointer)planner, path, &stamp, &problem);

    add_job(planner, name, &(Input){found, stamp}, g_hash_table_lookup(planner->own_sidecars, name),
            problem);
}

static void add_named_job(const Planner *planner, Sidecar *sidecar)
{
    const Setting *setting = sidecar_find(sidecar, NULL, "source");
    GError *problem = NULL;
    Stamp stamp = {};
    g_autofree char *found =
        setting ? setting_find_file(sidecar, setting, &planner->finder, &stamp, &problem) : NULL;

    if (!setting && !sidecar->problem)
        fail(&problem, FAULT_INPUT,
             "%s does not say which picture it is for; name it like IMG_1.jpg.bhl or folder.bhl, "
             "or add a line such as source = IMG_1.jpg",
             sidecar->path);
    add_job(planner, path_name(sidecar->path), &(Input){found, stamp}, sidecar, problem);
}

/* Any other extension may be that of a download or a backup, which is no job. */
static gboolean is_unmarked_picture(const Planner *planner, const Entry *entry)
{
    const char *extension = path_extension(entry->name);

    if (entry->type != S_IFREG || extension[strspn(extension, "0123456789")])
        return FALSE;
    g_autofree char *path = g_build_filename(planner->folder->path, entry->name, NULL);
    return sniff_is_picture(path);
}

static gboolean wants_job(const Planner *planner, const Entry *entry)
{
    if (entry->type == S_IFDIR || !format_is_picture(entry->name))
        return is_unmarked_picture(planner, entry);
    if (g_hash_table_contains(planner->own_sidecars, entry->name))
        return TRUE;
    g_autofree char *stem = listing_stem(entry->name);
    return !g_str_has_suffix(stem, ".mask") &&
           (format_of_path(entry->name) || !g_hash_table_contains(planner->stems, stem));
}

static int compare_candidates(gconstpointer a, gconstpointer b, gpointer last_name)
{
    return selection_compare(*(const char *const *)a, *(const char *const *)b, last_name);
}

/* It goes by names alone, so that a partial listing yields the same candidates as a whole one. */
static void examine_candidates(const Planner *planner, GError **error)
{
    Folder *folder = planner->folder;
    const GPtrArray *entries = planner->listing->entries;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();

    for (guint i = 0; i < entries->len; i++) {
        Entry *entry = entries->pdata[i];
        if (!format_of_path(entry->name) || !wants_job(planner, entry) ||
            recipe_ignores(folder->recipe, entry->name))
            continue;
        g_ptr_array_add(names, entry->name);
        if (!entry->type)
            g_ptr_array_add(waiting, entry->name);
    }
    g_free(folder->last_name);
    folder->last_name = selection_last_name(names);
    g_ptr_array_sort_with_data(waiting, compare_candidates, folder->last_name);
    const guint examined = MIN(waiting->len, SELECTION_CANDIDATES);
    for (guint i = 0; i < examined; i++)
        listing_find(planner->listing, waiting->pdata[i], *error ? NULL : error);
    folder->unplanned = waiting->len - examined;
}

static void add_jobs(const Planner *planner, const GPtrArray *named_sidecars)
{
    const GPtrArray *entries = planner->listing->entries;
    GError *problem = planner->listing->problem ? g_error_copy(planner->listing->problem) : NULL;
    GHashTableIter all;

    for (guint i = 0; i < entries->len; i++)
        if (format_of_path(((Entry *)entries->pdata[i])->name))
            g_hash_table_add(planner->stems, listing_stem(((Entry *)entries->pdata[i])->name));
    examine_candidates(planner, &problem);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        if (entry->type && wants_job(planner, entry)) {
            add_picture_job(planner, entry->name, entry);
            g_hash_table_remove(planner->own_sidecars, entry->name);
        }
    }
    g_hash_table_iter_init(&all, planner->own_sidecars);
    for (gpointer absent; g_hash_table_iter_next(&all, &absent, NULL);)
        add_picture_job(planner, absent, NULL);
    for (guint i = 0; i < named_sidecars->len; i++)
        add_named_job(planner, named_sidecars->pdata[i]);
    /* So that it is reported where people look. */
    if (problem) {
        Job *job = add_job(planner, "folder", &(Input){}, NULL, problem);
        job->optional = job->skipped = FALSE;
    }
}

static void carry_progress(const Folder *folder, const GPtrArray *earlier, const Studio *studio)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < earlier->len; i++)
        g_hash_table_insert(by_id, ((Job *)earlier->pdata[i])->id, earlier->pdata[i]);
    for (guint i = 0; i < folder->planned->len; i++) {
        Job *job = folder->planned->pdata[i], *before = g_hash_table_lookup(by_id, job->id);
        if (before)
            job_inherit(job, before, studio);
    }
}

gboolean folder_plan(Folder *folder, const GPtrArray *inherited, const Studio *studio,
                     Listings *listings)
{
    Planner planner = {folder,
                       studio,
                       listings,
                       listings_get(listings, folder->path),
                       {find_and_remember, &planner}};

    folder->planned_at = planner.listing->listed_at + studio->skew;
    if (plan_stands(&planner, inherited))
        return FALSE;
    g_autoptr(GPtrArray) earlier = g_steal_pointer(&folder->planned);
    g_autoptr(GHashTable) own_sidecars = table_new((GDestroyNotify)sidecar_unref);
    g_autoptr(GHashTable) stems = table_new(NULL);

    folder->edition = planner.listing->edition;
    folder->whole = !planner.listing->problem && !planner.listing->partial;
    folder->planned = g_ptr_array_new_with_free_func((GDestroyNotify)job_unref);
    g_hash_table_remove_all(folder->named);
    g_hash_table_remove_all(folder->found);
    g_ptr_array_unref(folder->chain);
    folder->chain = chain_copy(inherited);
    folder->inherited = inherited->len;
    read_sidecars(folder, planner.listing);

    planner.own_sidecars = own_sidecars;
    planner.stems = stems;
    g_autoptr(GPtrArray) named_sidecars = assign_sidecars(&planner);
    g_clear_pointer(&folder->recipe, recipe_unref);
    folder->recipe = recipe_new(folder->chain, studio->root, &planner.finder);
    add_jobs(&planner, named_sidecars);
    carry_progress(folder, earlier, studio);
    return TRUE;
}

gboolean folder_ignores(const Folder *folder, const Listing *listing, const char *name)
{
    /* Capture One moves the frames that were rejected to a folder beside the session's file. */
    for (guint i = 0; g_str_equal(name, "Trash") && i < listing->entries->len; i++)
        if (g_str_has_suffix(((Entry *)listing->entries->pdata[i])->name, ".cosessiondb"))
            return TRUE;
    return recipe_ignores(folder->recipe, name);
}

gboolean folder_is_complete(const Folder *folder, const Studio *studio)
{
    const gint64 now = studio_now(studio);
    guint done = 0;

    for (guint i = 0; i < folder->jobs->len; i++) {
        Job *job = folder->jobs->pdata[i];
        const JobState state = job_status(job, studio, now).state;
        if (state != JOB_DONE && !(state == JOB_WAITING && job->optional))
            return FALSE;
        done += state == JOB_DONE;
    }
    return folder->whole && done > 0;
}

GStrv folder_describe_shoot(const Folder *folder, const Studio *studio)
{
    Job *best = NULL;

    for (guint i = 0; i < folder->jobs->len; i++) {
        Job *job = folder->jobs->pdata[i];
        const Record *record = job_record(job, studio);
        if (record->decision && !g_strcmp0(record->basis, job->basis) &&
            (!best || (best->sidecar && !job->sidecar)))
            best = job;
    }
    return best ? decision_describe(studio, best->record) : g_new0(char *, 1);
}
