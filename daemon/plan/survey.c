#include "daemon/plan/survey.h"

#include "daemon/base/text.h"
#include "daemon/codec/formats.h"
#include "daemon/plan/selection.h"

#include <sys/stat.h>

static gboolean names_only_pictures(const GList *paths)
{
    for (Stamp stamp; paths; paths = paths->next)
        if (!format_is_picture(paths->data) || stamp_path(paths->data, &stamp) != S_IFREG)
            return FALSE;
    return TRUE;
}

Survey *survey_new(const Studio *studio, Watcher *watcher, GHashTable *only)
{
    Survey *survey = g_new(Survey, 1);

    *survey = (Survey){studio,
                       listings_new(watcher),
                       only,
                       g_ptr_array_new_with_free_func((GDestroyNotify)folder_free),
                       g_ptr_array_new(),
                       g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GList) paths = only ? g_hash_table_get_keys(only) : NULL;
    if (paths && names_only_pictures(paths))
        listings_narrow(survey->listings, paths);
    return survey;
}

void survey_free(Survey *survey)
{
    listings_free(survey->listings);
    g_ptr_array_unref(survey->folders);
    g_ptr_array_unref(survey->jobs);
    g_hash_table_unref(survey->jobs_by_id);
    g_free(survey);
}

static gboolean leads_through(const char *path, const char *folder)
{
    g_autofree char *covered = sidecar_covers_folder(path) ? g_path_get_dirname(path) : NULL;

    return path_below(path, folder) || path_below(folder, covered ? covered : path);
}

static gboolean is_on_the_way(const Survey *survey, const char *folder)
{
    GHashTableIter all;

    if (!survey->only)
        return TRUE;
    g_hash_table_iter_init(&all, survey->only);
    for (gpointer path; g_hash_table_iter_next(&all, &path, NULL);)
        if (leads_through(path, folder))
            return TRUE;
    return FALSE;
}

/* Moves each folder that is still there from earlier to the survey. */
static gboolean walk(Survey *survey, GHashTable *earlier, const char *path,
                     const GPtrArray *inherited)
{
    Folder *folder = g_hash_table_lookup(earlier, path);

    if (!g_hash_table_steal(earlier, path))
        folder = folder_new(survey->studio, path);
    g_ptr_array_add(survey->folders, folder);
    gboolean changed = folder_plan(folder, inherited, survey->studio, survey->listings);

    const Listing *listing = listings_get(survey->listings, path);
    for (guint i = 0; i < listing->entries->len; i++) {
        const Entry *entry = listing->entries->pdata[i];
        g_autofree char *inner =
            entry->type == S_IFDIR ? g_build_filename(path, entry->name, NULL) : NULL;
        if (inner && is_on_the_way(survey, inner) && !folder_ignores(folder, listing, entry->name))
            changed |= walk(survey, earlier, inner, folder->chain);
    }
    return changed;
}

static void add_naming(gpointer path, gpointer naming, gpointer all)
{
    const int known = GPOINTER_TO_INT(g_hash_table_lookup(all, path));

    g_hash_table_insert(all, path, GINT_TO_POINTER(known | GPOINTER_TO_INT(naming)));
}

/* A picture that a sidecar names for some purpose may not be a job of its own. */
static gboolean is_real_job(Job *job, GHashTable *named, const Studio *studio)
{
    if (!job->source.path) {
        const gboolean cleared_away =
            job->problem && job->problem->code == FAULT_MISSING && !job->source.stamp.changed;
        return !cleared_away || !job_record(job, studio)->key;
    }
    const Naming naming = GPOINTER_TO_INT(g_hash_table_lookup(named, job->source.path));
    const gboolean is_link = g_strcmp0(path_below(job->source.path, studio->in), job->id) != 0;
    if (is_link && !(naming & NAMED_AS_MASK))
        return TRUE;
    return job->sidecar || !naming || (naming == NAMED_OTHERWISE && job->recipe->chooses_colours);
}

static void collide(Job *job, const Job *other, const char *output, const Studio *studio)
{
    if (!job->collision)
        fail(&job->collision, FAULT_INPUT,
             "%s%s would also be written to %s%s; rename or remove one of the two",
             studio->bare ? "" : "in/", other->id, studio->bare ? "" : "out/", output);
}

/* Case is ignored, as it will be by the computers that look at the share. */
static void claim_outputs(Job *job, GHashTable *owners, const Studio *studio)
{
    for (guint i = 0; i < job->recipe->renditions->len; i++) {
        g_autofree char *output =
            job_output(job, studio, &g_array_index(job->recipe->renditions, Rendition, i));
        char *folded = text_fold(output);
        Job *owner = g_hash_table_lookup(owners, folded);
        if (owner) {
            collide(job, owner, output, studio);
            collide(owner, job, output, studio);
        }
        g_hash_table_insert(owners, folded, job);
    }
}

static int compare_candidates(gconstpointer a, gconstpointer b, gpointer last_name)
{
    return selection_compare(path_name((*(const Job *const *)a)->id),
                             path_name((*(const Job *const *)b)->id), last_name);
}

static void list_siblings(const Folder *folder)
{
    Siblings *siblings = folder->siblings;

    g_ptr_array_set_size(siblings->candidates, 0);
    siblings->changed = 0;
    for (guint i = 0; i < folder->jobs->len; i++) {
        Job *job = folder->jobs->pdata[i];
        if (!job->source.path || job->problem || !job_is_shared(job))
            continue;
        g_ptr_array_add(siblings->candidates, job);
        siblings->changed = MAX(siblings->changed, job->source.stamp.changed);
    }
    siblings->count = siblings->candidates->len + folder->unplanned;
    g_ptr_array_sort_with_data(siblings->candidates, compare_candidates, folder->last_name);
    g_ptr_array_set_size(siblings->candidates,
                         (int)MIN(siblings->candidates->len, SELECTION_CANDIDATES));
}

static gboolean tick(GHashTable *only, const char *path)
{
    if (!path || !g_hash_table_contains(only, path))
        return FALSE;
    g_hash_table_insert(only, g_strdup(path), GINT_TO_POINTER(TRUE));
    return TRUE;
}

static gboolean is_selected(const Survey *survey, const Folder *folder, const Job *job)
{
    /* A folder that cannot be read stands in the way of whatever was asked for in it. */
    if (!survey->only || (!job->source.path && !job->sidecar && !folder->whole))
        return TRUE;
    g_autofree char *path = job_path(job, survey->studio);
    gboolean selected = tick(survey->only, job->source.path) | tick(survey->only, job->sidecar);

    for (guint i = 0; i < folder->chain->len; i++)
        selected |= tick(survey->only, ((Sidecar *)folder->chain->pdata[i])->path);
    for (char *slash; (slash = strrchr(path, '/')); *slash = '\0')
        selected |= tick(survey->only, path);
    return selected;
}

static void gather_jobs(Survey *survey, Folder *folder, GHashTable *named, GHashTable *owners)
{
    g_ptr_array_set_size(folder->jobs, 0);
    for (guint i = 0; i < folder->planned->len; i++) {
        Job *job = folder->planned->pdata[i];
        g_clear_error(&job->collision);
        if (!is_real_job(job, named, survey->studio))
            continue;
        const gboolean selected = is_selected(survey, folder, job);
        if (job->skipped)
            continue;
        if (job->source.path && !job->problem && job->recipe->chooses_colours)
            claim_outputs(job, owners, survey->studio);
        g_ptr_array_add(folder->jobs, job);
        if (selected) {
            g_ptr_array_add(survey->jobs, job);
            g_hash_table_insert(survey->jobs_by_id, job->id, job);
        }
    }
    list_siblings(folder);
}

/* Settles what no folder can by itself: which pictures are jobs, and whose outputs collide. */
static void reconcile(Survey *survey)
{
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    g_ptr_array_set_size(survey->jobs, 0);
    g_hash_table_remove_all(survey->jobs_by_id);
    for (guint i = 0; i < survey->folders->len; i++)
        g_hash_table_foreach(((Folder *)survey->folders->pdata[i])->named, add_naming, named);
    for (guint i = 0; i < survey->folders->len; i++)
        gather_jobs(survey, survey->folders->pdata[i], named, owners);
}

Survey *survey_new_for_series(const Studio *studio, Recipe *recipe, const GArray *sources,
                              const char *const *names)
{
    Survey *survey = survey_new(studio, NULL, NULL);
    Folder *folder = folder_new(studio, studio->in);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();

    folder->recipe = recipe_ref(recipe);
    for (guint i = 0; i < sources->len; i++) {
        const Input *source = &g_array_index(sources, Input, i);
        g_ptr_array_add(sorted, (gpointer)names[i]);
        g_ptr_array_add(folder->planned,
                        job_new(names[i], source, NULL, recipe, folder->siblings, NULL));
    }
    folder->last_name = selection_last_name(sorted);
    g_ptr_array_add(survey->folders, folder);
    reconcile(survey);
    return survey;
}

/* NULL if some folder or record could not be read. */
static GHashTable *selections_in_use(const Survey *survey)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);

    for (guint i = 0; i < survey->folders->len; i++)
        if (!((Folder *)survey->folders->pdata[i])->whole)
            return NULL;
    for (guint i = 0; i < survey->jobs->len; i++) {
        const Record *record = job_record(survey->jobs->pdata[i], survey->studio);
        if (record->problem)
            return NULL;
        if (record->selection)
            g_hash_table_add(names, record->selection);
    }
    return g_steal_pointer(&names);
}

void survey_prune_samples(const Survey *survey)
{
    g_autofree char *top = selection_samples_folder(survey->studio, NULL);
    g_autoptr(GPtrArray) names = folder_names(top, NULL);
    g_autoptr(GHashTable) in_use = names ? selections_in_use(survey) : NULL;
    const gint64 listed = ((Folder *)survey->folders->pdata[0])->planned_at;

    for (guint i = 0; in_use && i < names->len; i++) {
        g_autofree char *path = g_build_filename(top, names->pdata[i], NULL);
        Stamp stamp;
        /* A newer one is for a shoot whose first job has yet to finish. */
        if (!g_hash_table_contains(in_use, names->pdata[i]) && stamp_path(path, &stamp) &&
            stamp.changed < listed)
            folder_remove_tree(path);
    }
}

gboolean survey_update(Survey *survey)
{
    g_autoptr(GHashTable) earlier =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)folder_free);
    g_autoptr(GPtrArray) no_sidecars = g_ptr_array_new();

    if (survey->studio->bare)
        return FALSE;
    while (survey->folders->len) {
        Folder *folder = g_ptr_array_steal_index_fast(survey->folders, 0);
        g_hash_table_insert(earlier, folder->path, folder);
    }
    const gboolean changed =
        walk(survey, earlier, survey->studio->in, no_sidecars) || g_hash_table_size(earlier) > 0;
    listings_prune(survey->listings);
    if (changed)
        reconcile(survey);
    return changed;
}

static void invalidate_folder_of(Survey *survey, const char *path)
{
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;

    if (folder)
        listings_invalidate(survey->listings, folder);
}

void survey_invalidate(Survey *survey, const Job *job)
{
    invalidate_folder_of(survey, job->source.path);
    invalidate_folder_of(survey, job->recipe->fit_frame.path);
    for (guint i = 0; i < job->recipe->inputs->len; i++)
        invalidate_folder_of(survey, g_array_index(job->recipe->inputs, Input, i).path);
}
