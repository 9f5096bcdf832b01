#include "daemon/plan/job.h"

#include "daemon/base/options.h"
#include "daemon/base/text.h"
#include "daemon/codec/formats.h"

/* A file that cannot be decoded has failed after this many times the patience. */
constexpr int STALLED_COPY = 10;

Job *job_new(const char *id, const Input *source, const char *sidecar, Recipe *recipe,
             Siblings *siblings, GError *problem)
{
    Job *job = g_rc_box_new(Job);
    g_autofree char *stamp = stamp_text(&source->stamp);
    g_autofree char *fit_stamp = stamp_text(&recipe->fit_frame.stamp);

    *job = (Job){.id = g_strdup(id),
                 .sidecar = g_strdup(sidecar),
                 .source = {g_strdup(source->path), source->stamp},
                 .recipe = recipe_ref(recipe),
                 .skipped = recipe->skip,
                 .optional = !recipe->has_sidecar && !recipe->chooses_colours,
                 .problem = problem,
                 .siblings = siblings_ref(siblings)};
    job->basis = text_digest("%s %s", recipe->values, stamp);
    job->key = text_digest("%s %s %s", job->basis, recipe->stamps, fit_stamp);
    job->changed = job->progress.waiting_since = MAX(source->stamp.changed, recipe->changed);
    return job;
}

void job_set_xmp(Job *job, const Input *xmp)
{
    g_autofree char *stamp = stamp_text(&xmp->stamp);
    g_autofree char *without = g_steal_pointer(&job->key);

    job->xmp = (Input){g_strdup(xmp->path), xmp->stamp};
    job->key = text_digest("%s %s", without, stamp);
    job->changed = job->progress.waiting_since = MAX(job->changed, xmp->stamp.changed);
}

Job *job_ref(Job *job)
{
    return g_rc_box_acquire(job);
}

static void job_clear(gpointer data)
{
    Job *job = data;

    g_free(job->id);
    g_free(job->sidecar);
    g_free(job->source.path);
    recipe_unref(job->recipe);
    g_clear_error(&job->problem);
    g_clear_error(&job->collision);
    g_free(job->basis);
    g_free(job->key);
    g_free(job->xmp.path);
    siblings_unref(job->siblings);
    g_clear_error(&job->progress.setback);
    g_clear_pointer(&job->record, record_free);
}

void job_unref(Job *job)
{
    g_rc_box_release_full(job, job_clear);
}

void job_inherit(Job *job, Job *earlier, const Studio *studio)
{
    if (g_str_equal(job->key, earlier->key)) {
        job->changed = MAX(job->changed, earlier->changed);
        job->progress = earlier->progress;
        earlier->progress.setback = NULL;
        job->record = g_steal_pointer(&earlier->record);
        return;
    }
    /* A sidecar that has gone leaves no time behind, and may be about to return. */
    if (job->changed <= earlier->changed)
        job->changed = job->progress.waiting_since = studio_now(studio);
    /* As it stood when the change came, so that a slow copy counts as one wait. */
    const JobState state = job_status(earlier, studio, job->changed).state;
    if (state == JOB_SETTLING || state == JOB_WAITING)
        job->progress.waiting_since = MIN(job->changed, earlier->progress.waiting_since);
    job->progress.redo = earlier->progress.redo;
}

const Record *job_record(Job *job, const Studio *studio)
{
    if (!job->record)
        job_set_record(job, record_load(studio, job->id));
    return job->record;
}

void job_set_record(Job *job, Record *record)
{
    if (record)
        record_slim(record);
    g_clear_pointer(&job->record, record_free);
    job->record = record;
}

static gboolean is_finished(const Job *job, const Record *record, const Studio *studio)
{
    const GError *problem = job->recipe->problem;

    /* Clearing away an example does not undo the work. */
    if (problem)
        return problem->code == FAULT_MISSING && !g_strcmp0(record->basis, job->basis);
    return !job->problem && !g_strcmp0(record->key, job->key) &&
           !siblings_have_moved_on(job->siblings, studio, record);
}

const GError *job_problem(const Job *job)
{
    return job->problem           ? job->problem
           : job->recipe->problem ? job->recipe->problem
                                  : job->collision;
}

const GError *job_failure(Job *job, const Studio *studio)
{
    const Failure *failure = &job_record(job, studio)->failure;

    return job->progress.redo || g_strcmp0(failure->key, job->key) ? NULL : failure->error;
}

static JobStatus changing(JobState before, gint64 moment, JobState after, const GError *cause,
                          gint64 now)
{
    return now < moment ? (JobStatus){before, cause, moment} : (JobStatus){after, cause};
}

static JobStatus held_up_by(const GError *problem)
{
    return (JobStatus){problem->code == FAULT_MISSING || fault_passes(problem) ? JOB_WAITING
                                                                               : JOB_FAILED,
                       problem};
}

JobStatus job_status(Job *job, const Studio *studio, gint64 now)
{
    const Record *record = job_record(job, studio);
    const GError *failure = job_failure(job, studio);
    const gint64 patience = from_seconds(studio->policy.patience);
    /* A time well in the future comes from a wrong clock, not from a copy in progress. */
    const gint64 changed = job->changed > now + G_USEC_PER_SEC ? 0 : job->changed;
    const gint64 settled = changed + from_seconds(studio->policy.settle);
    const GError *problem = job_problem(job);

    if (record->problem)
        return held_up_by(record->problem);
    if (!failure && !job->progress.redo && is_finished(job, record, studio))
        return record->selection && job->siblings->problem ? held_up_by(job->siblings->problem)
                                                           : (JobStatus){JOB_DONE};
    if (now < settled)
        return (JobStatus){JOB_SETTLING, NULL, settled};
    if (problem || job->progress.setback)
        return held_up_by(problem ? problem : job->progress.setback);
    if (!failure)
        return (JobStatus){JOB_READY};
    switch (failure->code) {
    case FAULT_MISSING:
        return (JobStatus){JOB_WAITING, failure};
    case FAULT_INCOMPLETE:
        return changing(JOB_WAITING, changed + STALLED_COPY * patience, JOB_FAILED, failure, now);
    case FAULT_ZERO_TAIL:
        return changing(JOB_WAITING, changed + patience, JOB_READY, failure, now);
    case FAULT_SYSTEM:
        return changing(JOB_FAILED, MIN(record->failure.time, now) + patience, JOB_READY, failure,
                        now);
    default:
        return (JobStatus){JOB_FAILED, failure};
    }
}

gboolean job_is_shared(const Job *job)
{
    return job->recipe->shared &&
           g_strcmp0(job->source.path, option_file(job->recipe->options, "example")) != 0;
}

char *job_output(const Job *job, const Studio *studio, const Rendition *rendition)
{
    /* A link, or a source from elsewhere, goes where the job lies. */
    const char *inside = path_below(job->source.path, studio->in);
    const gboolean own_name = format_is_picture(job->id);
    const char *place = own_name || !inside ? job->id : inside;
    const char *name = path_name(own_name ? job->id : job->source.path);
    const char *chosen = option_text(rendition->options, "format");
    const Format *own = format_of_path(name), *format = chosen ? format_named(chosen) : own;
    GString *path = g_string_new_len(place, path_name(place) - place);

    if (!format || (!chosen && !format_can_be_written(format)))
        format = format_named("tiff");
    if (rendition->name)
        g_string_append_printf(path, "%s/", rendition->name);
    g_autofree char *own_stem = path_stem(name);
    g_autofree char *stem = rendition_stem(rendition, own_stem);
    g_string_append_printf(path, "%s.%s", stem,
                           format == own ? path_extension(name) : format->extensions[0]);
    return g_string_free(path, FALSE);
}

char *job_path(const Job *job, const Studio *studio)
{
    return g_build_filename(studio->in, job->id, NULL);
}
