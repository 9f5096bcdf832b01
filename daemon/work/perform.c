#include "daemon/work/perform.h"

#include "daemon/base/fingerprint.h"
#include "daemon/base/options.h"
#include "daemon/base/text.h"
#include "daemon/codec/formats.h"
#include "daemon/codec/sniff.h"
#include "daemon/plan/siblings.h"
#include "daemon/report/proof_pictures.h"
#include "daemon/report/timings.h"
#include "daemon/work/publish.h"
#include "daemon/work/shoot.h"

#include <sys/stat.h>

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

static void set_text(char **text, const char *value)
{
    g_free(*text);
    *text = g_strdup(value);
}

/* The first release read no XMP sidecar, and one that lay there already must redo nothing. */
static gboolean read_xmp(const Request *request, const Record *record, char **hash, GError **error)
{
    Stamp stamp;

    if (!request->xmp)
        return TRUE;
    if (!stamp_path(request->xmp, &stamp))
        return fail_errno(error, "open", request->xmp);
    if (record->outputs->len && !record->xmp && stamp.modified <= record->finished)
        return TRUE;
    return (*hash = file_hash(request->xmp, error)) != NULL;
}

/* Each target knows by a digest what it is made of. */
static GArray *list_targets(const Studio *studio, const Request *request, const char *source,
                            const char *xmp, GVariant *options, GError **error)
{
    g_autofree char *colours = fingerprint_options(options, error);
    g_autoptr(GArray) targets = targets_new();

    for (gsize i = 0; colours && i < g_variant_n_children(request->outputs); i++) {
        Target target = {};
        g_variant_get_child(request->outputs, i, "(^ay@a{sv})", &target.output.path,
                            &target.options);
        g_autofree char *shape = fingerprint_options(target.options, error);
        const gboolean takes_xmp = xmp && !option_is(target.options, "metadata", "none");
        target.path = g_build_filename(studio->out, target.output.path, NULL);
        target.output.source = g_strdup(source);
        if (shape)
            target.output.made = text_digest("%s%s %s %s %s", source, takes_xmp ? xmp : "", colours,
                                             shape, target.output.path);
        g_array_append_val(targets, target);
        if (!shape)
            return NULL;
    }
    return colours ? g_steal_pointer(&targets) : NULL;
}

static gboolean make_drafts(const Studio *studio, const Request *request, GVariant *options,
                            GArray *targets, Record *record, Thumbnails *thumbnails, GError **error)
{
    for (guint i = 0; i < targets->len; i++) {
        Target *target = &g_array_index(targets, Target, i);
        if (!(target->draft = studio_draft_like(studio, target->path, request->source, error)))
            return FALSE;
    }
    if (!render(request->source, options, targets, record, studio->bare ? NULL : thumbnails, error))
        return FALSE;
    for (guint i = 0; i < targets->len; i++) {
        Target *target = &g_array_index(targets, Target, i);
        target->output.remarks = g_steal_pointer(&target->remarks);
        if (thumbnails->before)
            target->output.picture = text_of_hash(XXH3_128bits(
                g_bytes_get_data(thumbnails->before, NULL), g_bytes_get_size(thumbnails->before)));
    }
    return request_check_inputs(request, error);
}

static void save_thumbnails(const Studio *studio, const Request *request,
                            const Thumbnails *thumbnails, Record *record)
{
    proof_save_thumbnails(studio, request->id, request->source, thumbnails->before,
                          thumbnails->after);
    g_free(record->example);
    record->example = proof_save_example(studio, request->id, proof_example(request->options));
}

static gboolean produce(const Studio *studio, const Request *request, const char *source,
                        const Shoot *shoot, GArray *targets, Record *record, gint64 start,
                        GError **error)
{
    const double wait = (double)MAX(studio_now(studio) - request->changed, 0) / 1000;
    const double so_far = milliseconds_since(start);
    g_auto(Thumbnails) thumbnails = {};

    record->ms = (Milliseconds){MAX(wait - so_far, 0), so_far - shoot->fit_ms, shoot->fit_ms};
    for (guint i = 0; i < record->outputs->len; i++)
        g_array_index(record->outputs, Output, i).render_ms = 0;
    if (!make_drafts(studio, request, shoot->options, targets, record, &thumbnails, error))
        return FALSE;
    if (!studio->bare)
        save_thumbnails(studio, request, &thumbnails, record);
    record->matched = option_file(request->options, "match-to") != NULL;
    if (shoot->look)
        set_text(&record->intent, shoot->intent);
    if (shoot->look && !record->matched)
        record->confidence = shoot->confidence;

    const gint64 rendered = g_get_monotonic_time();
    record->finished = studio_now(studio);
    record->ms.total = milliseconds_since(start);
    if (!publish(studio, request->id, source, record, targets, error))
        return FALSE;
    record->ms.sync = milliseconds_since(rendered);
    record->ms.total = milliseconds_since(start);
    if (!studio->bare)
        timings_append(studio, request->id, record);
    return TRUE;
}

static gboolean finish(const Studio *studio, const Request *request, const Shoot *shoot,
                       Record *record, gboolean rendered, GError **error)
{
    set_text(&record->key, request->key);
    set_text(&record->basis, request->basis);
    set_text(&record->decision, shoot->decision);
    set_text(&record->selection, shoot->selection);
    set_text(&record->edition, shoot->edition);
    record_clear_failure(record);
    return rendered ? record_overwrite(record, studio, request->id, error)
                    : record_save(record, studio, request->id, WRITE_SYNCED, error);
}

static gboolean attempt(const Studio *studio, const Request *request, Record *record,
                        gboolean *rendered, GError **error)
{
    const gint64 start = g_get_monotonic_time();
    g_auto(Shoot) shoot = {.options = request->shared ? NULL : g_variant_ref(request->options)};
    g_autofree char *xmp = NULL;
    g_autofree char *source =
        check_complete(request, error) ? file_hash(request->source, error) : NULL;

    if (!source || !read_xmp(request, record, &xmp, error) ||
        (request->shared && !shoot_join(studio, request, &shoot, error)))
        return FALSE;
    g_autoptr(GArray) targets = list_targets(studio, request, source, xmp, shoot.options, error);
    if (!targets || !publish_recover(studio, record, error))
        return FALSE;
    publish_select(record, targets, request->redo);
    *rendered = targets->len > 0;
    if (*rendered && (xmp || !request->xmp))
        set_text(&record->xmp, xmp ? xmp : "");
    const gboolean published =
        *rendered ? produce(studio, request, source, &shoot, targets, record, start, error)
                  : request_check_inputs(request, error) &&
                        publish(studio, request->id, source, record, targets, error);
    return published && finish(studio, request, &shoot, record, *rendered, error);
}

/* Adds to the record as it is stored, for the attempt may have left its own half changed. */
static gboolean save_failure(const Studio *studio, const char *id, const char *key, Record *tried,
                             const GError *failure, GError **error)
{
    g_autoptr(Record) record = record_load(studio, id);

    if (tried && !record->problem && g_strcmp0(record->stored, tried->stored) != 0)
        return fail(error, FAULT_PASSING, "another bhl has just worked on in/%s", id);
    record_clear_failure(record);
    record_set_failure(record, studio, key, failure);
    if (tried && failure->code == FAULT_BLOCKED) {
        record->failure.blocker = g_steal_pointer(&tried->failure.blocker);
        record->failure.blocker_stamp = g_steal_pointer(&tried->failure.blocker_stamp);
    }
    return record_save(record, studio, id, WRITE_SYNCED, error);
}

/* Another process may have been here since the request was sent. */
static gboolean is_answered(const Studio *studio, const Request *request, const Record *record)
{
    const GError *failure =
        g_strcmp0(record->failure.key, request->key) ? NULL : record->failure.error;
    g_autoptr(Siblings) siblings = siblings_new();

    if (request->redo)
        return FALSE;
    if (failure)
        return failure->code != FAULT_SYSTEM && failure->code != FAULT_ZERO_TAIL;
    return !g_strcmp0(record->key, request->key) &&
           !siblings_have_moved_on(siblings, studio, record) && !siblings->problem;
}

static gboolean check_readable(const Request *request, GError **error)
{
    for (gsize i = 0; i < g_variant_n_children(request->inputs); i++) {
        const char *path = NULL;
        g_variant_get_child(request->inputs, i, "(^&ayxxx)", &path, NULL, NULL, NULL);
        g_autofree char *hash = file_hash(path, error);
        if (!hash)
            return FALSE;
    }
    return TRUE;
}

/* libvips names no file, and a picture that is too large for the temporary folder must not pause
 * the jobs that fit. */
static void blame_temporary_folder(const Studio *studio, GError *failure)
{
    struct stat out, temporary;

    if (failure->code != FAULT_NO_ROOM || strstr(failure->message, studio->out) ||
        strstr(failure->message, studio->state) || stat(studio->out, &out) ||
        stat(g_get_tmp_dir(), &temporary) || out.st_dev == temporary.st_dev)
        return;
    g_free(failure->message);
    failure->code = FAULT_SYSTEM;
    failure->message = g_strdup_printf("%s has no room for a temporary copy of the picture; make "
                                       "room there, or start bhl with TMPDIR on a larger disk",
                                       g_get_tmp_dir());
}

/* Leaves *record as the attempt did. */
static gboolean load_and_attempt(const Studio *studio, const Request *request, Record **record,
                                 gboolean *rendered, GError **error)
{
    g_autoptr(GError) failure = NULL;

    g_clear_pointer(record, record_free);
    *record = record_load(studio, request->id);
    *rendered = FALSE;
    if ((*record)->problem)
        return fail_with(error, (*record)->problem);
    if (is_answered(studio, request, *record) ||
        attempt(studio, request, *record, rendered, &failure))
        return TRUE;
    blame_temporary_folder(studio, failure);
    /* The engine is being upgraded, or is broken. libvips passes that on only as text. */
    if (failure->code == FAULT_INPUT && strstr(failure->message, "reinstall bhl"))
        failure->code = FAULT_SYSTEM;
    /* What goes wrong with a file that is changing, or cannot be read, says nothing of the job. */
    return request_check_inputs(request, error) &&
           (!fault_is_recorded(failure->code) || check_readable(request, error)) &&
           fail_with(error, failure);
}

gboolean perform(const Studio *studio, const Request *request, gboolean *rendered, GError **error)
{
    if (!studio_is_present(studio))
        return fail(error, FAULT_CHANGED, "the hot folder has gone");
    g_auto(Fd) claim = record_claim(studio, request->id, error);
    g_autoptr(Record) record = NULL;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GError) unsaved = NULL;

    if (claim < 0)
        return FALSE;
    if (load_and_attempt(studio, request, &record, rendered, &failure))
        return TRUE;
    /* A decoder takes a read error for damage, so a failure is stored only if it happens again. */
    if (fault_is_recorded(failure->code) && failure->code != FAULT_BLOCKED) {
        g_clear_error(&failure);
        if (load_and_attempt(studio, request, &record, rendered, &failure))
            return TRUE;
    }
    if (fault_is_recorded(failure->code))
        save_failure(studio, request->id, request->key, record, failure, &unsaved);
    return fail_with(error, g_error_matches(unsaved, FAULT, FAULT_PASSING) ? unsaved : failure);
}

void perform_record_failure(const Studio *studio, const Job *job, const GError *error)
{
    g_auto(Fd) claim = record_claim(studio, job->id, NULL);

    if (claim >= 0)
        save_failure(studio, job->id, job->key, NULL, error, NULL);
}
