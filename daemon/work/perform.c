#include "daemon/work/perform.h"

#include "daemon/base/fingerprint.h"
#include "daemon/base/options.h"
#include "daemon/base/text.h"
#include "daemon/codec/formats.h"
#include "daemon/codec/sniff.h"
#include "daemon/report/proof_pictures.h"
#include "daemon/report/timings.h"
#include "daemon/work/publish.h"
#include "daemon/work/shoot.h"

static gboolean check_complete(const Request *request, GError **error)
{
    if (!request_check_inputs(request, error))
        return FALSE;
    for (gsize i = 0; i < g_variant_n_children(request->inputs); i++) {
        const char *path = NULL;
        gint64 changed = 0;
        g_variant_get_child(request->inputs, i, "(^&ayxxx)", &path, NULL, NULL, &changed);
        if (format_of_path(path) &&
            !sniff_check_tail(path, changed < request->patient_before, error))
            return FALSE;
    }
    return TRUE;
}

/* Each target knows by a digest what it is made of. */
static GArray *list_targets(const Studio *studio, const Request *request, const char *source,
                            GVariant *options, GError **error)
{
    g_autofree char *colours = fingerprint_options(options, error);
    g_autoptr(GArray) targets = targets_new();

    for (gsize i = 0; colours && i < g_variant_n_children(request->outputs); i++) {
        Target target = {0};
        g_variant_get_child(request->outputs, i, "(^ay@a{sv})", &target.output.path,
                            &target.options);
        g_autofree char *shape = fingerprint_options(target.options, error);
        target.path = g_build_filename(studio->out, target.output.path, NULL);
        target.output.source = g_strdup(source);
        if (shape)
            target.output.made =
                text_digest("%s %s %s %s", source, colours, shape, target.output.path);
        g_array_append_val(targets, target);
        if (!shape)
            return NULL;
    }
    return colours ? g_steal_pointer(&targets) : NULL;
}

static gboolean make_drafts(const Studio *studio, const Request *request, GVariant *options,
                            GArray *targets, Record *record, GError **error)
{
    g_auto(Thumbnails) thumbnails = {0};

    if (!publish_check_way(studio, record, targets, error))
        return FALSE;
    for (guint i = 0; i < targets->len; i++) {
        Target *target = &g_array_index(targets, Target, i);
        if (!(target->draft = studio_draft(studio, target->path, error)))
            return FALSE;
    }
    if (!render(request->source, options, targets, record, &thumbnails, error) ||
        !request_check_inputs(request, error) || !publish_check_way(studio, record, targets, error))
        return FALSE;
    proof_save_frame(studio, request->id, thumbnails.before, thumbnails.after);
    g_free(record->example);
    record->example =
        proof_save_example(studio, request->id, option_file(request->options, "example"));
    return TRUE;
}

static gboolean finish(const Studio *studio, const Request *request, Record *record, GError **error)
{
    g_free(record->key);
    g_free(record->basis);
    record->key = g_strdup(request->key);
    record->basis = g_strdup(request->basis);
    record_clear_failure(record);
    /* The record that a power cut would bring back knows the outputs already. */
    return record_save(record, studio, request->id, WRITE_SYNCED, error);
}

static gboolean attempt(const Studio *studio, const Request *request, Record *record,
                        GError **error)
{
    const gint64 start = g_get_monotonic_time();
    const double wait = (double)MAX(studio_now(studio) - request->changed, 0) / 1000;
    g_auto(Shoot) shoot = {0};
    g_autofree char *source =
        check_complete(request, error) ? file_hash(request->source, error) : NULL;

    if (!source)
        return FALSE;
    g_autoptr(GVariant) options = request->shared ? shoot_join(studio, request, &shoot, error)
                                                  : g_variant_ref(request->options);
    g_autoptr(GArray) targets =
        options ? list_targets(studio, request, source, options, error) : NULL;
    if (!targets)
        return FALSE;
    publish_recover(studio, record);
    publish_select(record, targets, request->redo);
    if (!targets->len) {
        if (request_check_inputs(request, error) &&
            publish(studio, request->id, source, record, targets, error))
            finish(studio, request, record, error);
        return FALSE;
    }

    record->ms = (Milliseconds){wait, milliseconds_since(start) - shoot.fit_ms, shoot.fit_ms};
    for (guint i = 0; i < record->outputs->len; i++)
        g_array_index(record->outputs, Output, i).render_ms = 0;
    if (!make_drafts(studio, request, options, targets, record, error))
        return FALSE;
    if (shoot.look) {
        g_free(record->intent);
        record->intent = g_steal_pointer(&shoot.intent);
        record->confidence = shoot.confidence;
    }
    const gint64 rendered = g_get_monotonic_time();
    record->finished = studio_now(studio);
    record->ms.total = milliseconds_since(start);
    if (!publish(studio, request->id, source, record, targets, error))
        return FALSE;
    record->ms.sync = milliseconds_since(rendered);
    record->ms.total = milliseconds_since(start);
    timings_append(studio, request->id, record);
    return finish(studio, request, record, error);
}

/* The stored record is the one to add to, for the attempt may have left its own half changed. */
static void save_failure(const Studio *studio, const char *id, const char *key, Failure *blocked,
                         const GError *error)
{
    g_autoptr(Record) record = record_load(studio, id);

    record_clear_failure(record);
    record_set_failure(record, studio, key, error);
    if (error->code == FAULT_BLOCKED) {
        record->failure.blocker = g_steal_pointer(&blocked->blocker);
        record->failure.blocker_stamp = g_steal_pointer(&blocked->blocker_stamp);
    }
    record_save(record, studio, id, WRITE_SYNCED, NULL);
}

/* Another process may have been here since the request was sent. */
static gboolean is_answered(const Request *request, const Record *record)
{
    const GError *failure =
        g_strcmp0(record->failure.key, request->key) ? NULL : record->failure.error;

    return !request->redo &&
           (failure ? failure->code != FAULT_SYSTEM && failure->code != FAULT_ZERO_TAIL
                    : !g_strcmp0(record->key, request->key));
}

gboolean perform(const Studio *studio, const Request *request, GError **error)
{
    if (!studio_is_present(studio))
        return fail(error, FAULT_CHANGED, "the hot folder has gone");
    g_auto(Fd) claim = record_claim(studio, request->id, error);
    g_autoptr(Record) record = claim < 0 ? NULL : record_load(studio, request->id);
    g_autoptr(GError) failure = NULL;

    if (!record || is_answered(request, record))
        return FALSE;
    if (record->problem)
        return fail_with(error, record->problem);
    const gboolean rendered = attempt(studio, request, record, &failure);
    /* What goes wrong with a file that is changing says nothing about the job. */
    if (!failure || !request_check_inputs(request, error))
        return rendered;
    if (fault_is_recorded(failure->code))
        save_failure(studio, request->id, request->key, &record->failure, failure);
    return fail_with(error, failure);
}

void perform_record_failure(const Studio *studio, const Job *job, const GError *error)
{
    g_auto(Fd) claim = record_claim(studio, job->id, NULL);

    if (claim >= 0)
        save_failure(studio, job->id, job->key, &(Failure){0}, error);
}
