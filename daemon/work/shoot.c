#include "daemon/work/shoot.h"

#include "daemon/base/fingerprint.h"
#include "daemon/base/options.h"
#include "daemon/base/text.h"
#include "daemon/codec/load.h"
#include "daemon/codec/save.h"
#include "daemon/plan/decision.h"
#include "daemon/plan/shoot_file.h"
#include "daemon/work/frames.h"

/* In mean dE00 of the frame that changes most. A stored look stays while a new fit is this close,
 * which is half of the least difference that can be seen. */
constexpr double SAME_LOOK = 0.5;

typedef struct {
    const Studio *studio;
    const Request *request;
    Shoot *shoot;
    const char *place; /* the folder or the fit-on frame */
    const char *scope; /* the same, with any refit */
    const char *frame; /* the hash of the fit-on frame, while that exists */
    /* Without the shoot's claim it only reads, and gives FAULT_BUSY where it would have to write.
     */
    gboolean has_claim;
    Selection *selection;
    GPtrArray *used, *names; /* samples to fit on, and their frames' names, once they are read */
    GPtrArray *all;          /* with the samples of the frames that are left out */
} Fitter;

static void fitter_clear(Fitter *fitter)
{
    g_clear_pointer(&fitter->selection, selection_free);
    g_clear_pointer(&fitter->used, g_ptr_array_unref);
    g_clear_pointer(&fitter->names, g_ptr_array_unref);
    g_clear_pointer(&fitter->all, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fitter, fitter_clear)

void shoot_clear(Shoot *shoot)
{
    g_clear_pointer(&shoot->options, g_variant_unref);
    g_free(shoot->intent);
    g_free(shoot->look);
    g_free(shoot->decision);
    g_free(shoot->selection);
    g_free(shoot->edition);
    *shoot = (Shoot){};
}

static gboolean check_claim(const Fitter *fitter, GError **error)
{
    return fitter->has_claim || fail(error, FAULT_BUSY, "the shoot has to be decided");
}

static gboolean review(const Fitter *fitter, GError **error)
{
    gboolean changed = FALSE;

    if (frames_review_is_due(fitter->studio, fitter->request, fitter->selection)) {
        if (!fitter->has_claim)
            frames_prepare(fitter->studio, fitter->request, fitter->selection);
        if (!check_claim(fitter, error) ||
            !frames_review(fitter->studio, fitter->request, fitter->selection, &changed, error))
            return FALSE;
    }
    g_free(fitter->shoot->edition);
    fitter->shoot->edition = g_strdup(fitter->selection->edition);
    return !changed || selection_save(fitter->selection, fitter->studio, fitter->place, error);
}

/* It depends on no control, so that a frame with one of its own stays in the series. A folder that
 * is given another example may well hold another shoot. */
static gboolean select_frames(Fitter *fitter, GError **error)
{
    if (fitter->selection || fitter->request->fit_on)
        return TRUE;
    g_autofree char *example =
        fingerprint_file(option_file(fitter->request->options, "example"), error);
    if (!example)
        return FALSE;
    fitter->shoot->selection = text_digest("frames %s %s", example, fitter->scope);
    fitter->selection = selection_load(fitter->studio, fitter->shoot->selection, error);
    return fitter->selection && review(fitter, error);
}

static void add_sample(const Fitter *fitter, VipsImage *sample, const char *path, gboolean used)
{
    g_ptr_array_add(fitter->all, sample);
    if (used) {
        g_ptr_array_add(fitter->used, sample);
        g_ptr_array_add(fitter->names, g_strdup(path_name(path)));
    }
}

static gboolean read_fit_frame(const Fitter *fitter, GError **error)
{
    const Request *request = fitter->request;

    if (!request->fit_frame)
        return fail(error, FAULT_MISSING,
                    "there is no %s to fit on; copy it there, or change fit-on", request->fit_on);
    VipsImage *sample = series_sample(request->fit_frame, request->options, error);
    if (sample)
        add_sample(fitter, sample, request->fit_frame, TRUE);
    return sample != NULL;
}

static gboolean read_selection(const Fitter *fitter, GError **error)
{
    const GArray *frames = fitter->selection->frames;

    for (guint i = 0; i < frames->len; i++) {
        const Frame *frame = &g_array_index(frames, Frame, i);
        g_autoptr(GError) failure = NULL;
        VipsImage *sample =
            frame_sample(fitter->studio, fitter->request, fitter->selection, frame, &failure);
        if (sample)
            add_sample(fitter, sample, frame->path, frame_is_used(frames, i));
        else if (failure->code != FAULT_MISSING)
            return fail_with(error, failure);
    }
    return TRUE;
}

static gboolean read_samples(Fitter *fitter, GError **error)
{
    if (fitter->all)
        return TRUE;
    fitter->all = g_ptr_array_new_with_free_func(g_object_unref);
    fitter->used = g_ptr_array_new();
    fitter->names = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    if (fitter->request->fit_on)
        return read_fit_frame(fitter, error);
    if (!read_selection(fitter, error))
        return FALSE;
    if (fitter->used->len)
        return TRUE;
    /* Nothing is left of the frames that were selected, so those that are here take over. */
    selection_set_frames(fitter->selection, frames_new());
    return review(fitter, error) && read_selection(fitter, error);
}

static void take_choice(const Fitter *fitter, const Choice *choice, Decision *decision)
{
    g_free(decision->intent);
    g_strfreev(decision->frames);
    g_ptr_array_sort(fitter->names, selection_compare_naturally);
    decision->intent = g_strdup(choice->intent);
    decision->confidence = choice->confidence;
    decision->frames = g_strdupv((GStrv)fitter->names->pdata);
}

static gboolean choose_intent(const Fitter *fitter, GVariant *options, Decision *decision,
                              GError **error)
{
    Choice choice = {};

    if (!series_judge(fitter->used, options, NULL, &choice, error))
        return FALSE;
    fitter->shoot->fit_ms += choice.fit_ms;
    take_choice(fitter, &choice, decision);
    return TRUE;
}

static gboolean measure_change(const Fitter *fitter, VipsImage *look, double *most, GError **error)
{
    g_autoptr(VipsImage) stored = load_picture(fitter->shoot->look, FALSE, error);
    g_autoptr(VipsImage) old = stored ? vips_image_copy_memory(stored) : NULL;

    if (!old)
        return stored && fail_vips(error);
    return series_difference(fitter->all, old, look, most, error);
}

static gboolean store_look(const Fitter *fitter, VipsImage *look, Decision *decision,
                           GError **error)
{
    Shoot *shoot = fitter->shoot;
    g_autofree char *path = decision_look_path(fitter->studio, shoot->decision, NULL);
    g_autoptr(Draft) draft = studio_draft(fitter->studio, path, error);

    g_clear_pointer(&decision->look, g_free);
    if (!draft || !save_picture(look, format_named("tiff"), 0, draft->fd, path, error) ||
        !(decision->look = file_hash_fd(draft->fd, path, error)))
        return FALSE;
    g_free(shoot->look);
    shoot->look = decision_look_path(fitter->studio, shoot->decision, decision->look);
    return draft_sync(draft, path, error) && draft_publish(draft, shoot->look, TRUE, error);
}

static gboolean fit_look(const Fitter *fitter, GVariant *options, Decision *decision,
                         GError **error)
{
    Choice choice = {};
    g_autoptr(VipsImage) look = series_fit(fitter->used, options, &choice, error);
    double change = SAME_LOOK;

    fitter->shoot->fit_ms += choice.fit_ms;
    if (!look || (fitter->shoot->look && !measure_change(fitter, look, &change, error)))
        return FALSE;
    if (change < SAME_LOOK)
        return TRUE;
    take_choice(fitter, &choice, decision);
    return store_look(fitter, look, decision, error);
}

static gboolean find_look(const Fitter *fitter, const Decision *decision, GError **error)
{
    Shoot *shoot = fitter->shoot;

    shoot->look = decision_look_path(fitter->studio, shoot->decision, decision->look);
    if (file_is_absent(shoot->look))
        return shoot_file_fail(error, shoot->look, "missing");
    g_autofree char *hash = fingerprint_file(shoot->look, error);
    return hash && (!decision->look || g_str_equal(hash, decision->look) ||
                    shoot_file_fail(error, shoot->look, "damaged"));
}

static gboolean decide(Fitter *fitter, GVariant *options, gboolean look, Decision *decision,
                       GError **error)
{
    const Request *request = fitter->request;

    if (!read_samples(fitter, error) ||
        !(look ? fit_look : choose_intent)(fitter, options, decision, error))
        return FALSE;
    g_free(decision->edition);
    g_free(decision->frame);
    decision->edition = g_strdup(fitter->shoot->edition);
    decision->frame = g_strdup(fitter->frame);
    return request_check_inputs(request, error) &&
           decision_save(decision, fitter->studio, fitter->shoot->decision, fitter->place, error);
}

/* Finds the stored look, or else just the intent, for these options; the first to ask makes it. */
static gboolean settle(Fitter *fitter, GVariant *options, gboolean look, GError **error)
{
    Shoot *shoot = fitter->shoot;
    g_autofree char *settings = fingerprint_options(options, error);

    if (!settings)
        return FALSE;
    g_free(shoot->decision);
    shoot->decision = text_digest("%s %s %s", look ? "look" : "intent", settings, fitter->scope);
    g_autoptr(Decision) decision = decision_load(fitter->studio, shoot->decision, error);
    if (!decision || (look && decision->intent && !find_look(fitter, decision, error)))
        return FALSE;

    const gboolean is_final = decision->intent && !decision->edition;
    if (!is_final && !select_frames(fitter, error))
        return FALSE;
    const gboolean stands = is_final
                                ? !fitter->frame || !g_strcmp0(fitter->frame, decision->frame)
                                : decision->intent && !g_strcmp0(decision->edition, shoot->edition);
    if (!stands && !(check_claim(fitter, error) && decide(fitter, options, look, decision, error)))
        return FALSE;
    g_free(shoot->intent);
    shoot->intent = g_steal_pointer(&decision->intent);
    shoot->confidence = decision->confidence;
    return TRUE;
}

static gboolean bears_on_intent(const char *name)
{
    return key_has(name, KEY_BEARS_ON_INTENT);
}

static gboolean shapes_look(const char *name)
{
    return key_has(name, KEY_SHAPES_LOOK);
}

static gboolean applies_look(const char *name)
{
    return operation_takes("bhl_apply", name);
}

static gboolean join(Fitter *fitter, GError **error)
{
    Shoot *shoot = fitter->shoot;
    g_autoptr(GVariant) given = options_with(fitter->request->options, "refit", NULL);
    const gboolean automatic = !option_text(given, "intent") || option_is(given, "intent", "auto");
    g_autoptr(GVariant) evidence = options_filter(given, bears_on_intent);

    if (automatic && !settle(fitter, evidence, FALSE, error))
        return FALSE;
    g_autoptr(GVariant) settled =
        options_with(given, "intent", automatic ? shoot->intent : option_text(given, "intent"));
    /* Frames that have been evened differ no more, so one look serves them whatever its intent. */
    if (key_intent_is_by_frame(option_text(settled, "intent")) &&
        !option_is(given, "fit", "once") && !option_file(given, "match-to")) {
        shoot->options = g_steal_pointer(&settled);
        return TRUE;
    }

    g_autoptr(GVariant) fitting = options_filter(settled, shapes_look);
    g_autoptr(GVariant) applying = options_filter(settled, applies_look);
    if (!settle(fitter, fitting, TRUE, error))
        return FALSE;
    shoot->options = options_with_file(applying, "look", shoot->look);
    return TRUE;
}

static gboolean try_to_join(const Studio *studio, const Request *request, gboolean claim,
                            Shoot *shoot, GError **error)
{
    const int refit = option_int(request->options, "refit");
    g_autofree char *place =
        request->fit_on ? g_strdup(request->fit_on) : g_path_get_dirname(request->id);
    g_autofree char *scope = refit ? g_strdup_printf("%s//%d", place, refit) : g_strdup(place);
    g_autofree char *frame =
        request->fit_frame ? fingerprint_file(request->fit_frame, error) : NULL;
    g_auto(Fitter) fitter = {studio, request, shoot, place, scope, frame, claim};
    g_autofree char *name = g_strconcat("shoot ", place, NULL);

    if (request->fit_frame && !frame)
        return FALSE;
    g_auto(Fd) held = claim ? request_wait_for_claim(studio, name, error) : -1;
    return (!claim || held >= 0) && join(&fitter, error);
}

gboolean shoot_join(const Studio *studio, const Request *request, Shoot *shoot, GError **error)
{
    g_autoptr(GError) failure = NULL;

    if (try_to_join(studio, request, FALSE, shoot, &failure))
        return TRUE;
    if (failure->code != FAULT_BUSY)
        return fail_with(error, failure);
    shoot_clear(shoot);
    return try_to_join(studio, request, TRUE, shoot, error);
}
