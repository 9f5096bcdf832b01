#include "daemon/work/shoot.h"

#include "daemon/base/fingerprint.h"
#include "daemon/base/options.h"
#include "daemon/base/text.h"
#include "daemon/codec/load.h"
#include "daemon/codec/save.h"
#include "daemon/codec/sniff.h"
#include "daemon/image/mosaic.h"
#include "daemon/image/operation.h"
#include "daemon/image/tap.h"

enum {
    VERSION = 1,
    MOST_BYTES = 4096
};

typedef struct {
    const Studio *studio;
    const Request *request;
    const char *frame; /* the hash of the fit-on frame, while that exists */
    GPtrArray *pool;   /* small copies of its frames, once read */
    double fit_ms;
} Fitter;

void shoot_clear(Shoot *shoot)
{
    g_free(shoot->intent);
    g_free(shoot->look);
    *shoot = (Shoot){0};
}

/* A frame that cannot be read is left out, and fails as a job of its own. */
static guint read_pool(Fitter *fitter)
{
    const Request *request = fitter->request;

    if (fitter->pool)
        return fitter->pool->len;
    fitter->pool = g_ptr_array_new_with_free_func(g_object_unref);
    if (*request->fit_on || g_strv_length((char **)request->pool) < 2)
        return 0;
    for (const char **path = request->pool; *path; path++) {
        reply_send(REPLY_READING, *path);
        VipsImage *frame =
            sniff_check_tail(*path, FALSE, NULL) ? tap_samples_of_file(*path, NULL) : NULL;
        if (frame)
            g_ptr_array_add(fitter->pool, frame);
    }
    reply_send(REPLY_READING, "");
    return fitter->pool->len;
}

/* Without a source, on the one frame that stands for the shoot. */
static VipsImage *fit(Fitter *fitter, Given given, GVariant *options, Choice *choice,
                      GError **error)
{
    const Request *request = fitter->request;
    const char *path = *request->fit_on ? request->fit_frame : request->source;

    if (!*path) {
        fail(error, FAULT_MISSING, "there is no %s to fit on; copy it there, or change fit-on",
             request->fit_on);
        return NULL;
    }
    g_autoptr(VipsImage) frame = given.source ? NULL : load_picture(path, TRUE, error);
    if (frame)
        given.source = frame;
    VipsImage *look = given.source ? recolour("bhl_fit", options, &given, choice, error) : NULL;
    if (!look)
        recolour_blame(path, options, error);
    fitter->fit_ms += choice->fit_ms;
    return look;
}

/* Each frame is asked by itself, because a pool of drifting frames matches nothing. */
static gboolean vote(Fitter *fitter, GVariant *options, Shoot *shoot, GError **error)
{
    const guint frames = read_pool(fitter), voters = MAX(frames, 1);
    g_autoptr(GError) failure = NULL;
    double for_match = 0, for_look = 0;
    guint votes = 0;

    for (guint i = 0; i < voters; i++) {
        Choice choice = {0};
        g_autoptr(VipsImage) look = fit(fitter, (Given){frames ? fitter->pool->pdata[i] : NULL},
                                        options, &choice, failure ? NULL : &failure);
        votes += look != NULL;
        *(g_str_equal(choice.intent, "match") ? &for_match : &for_look) += choice.confidence;
    }
    if (!votes)
        return fail_with(error, failure);
    shoot->intent = g_strdup(for_match > for_look ? "match" : "look");
    shoot->confidence = MAX(for_match, for_look) / votes;
    return TRUE;
}

static VipsImage *fit_pool(Fitter *fitter, GVariant *options, Choice *choice, GError **error)
{
    const char *mask_path = option_file(options, "source-mask");
    g_autoptr(VipsImage) painted = mask_path ? tap_samples_of_file(mask_path, error) : NULL;
    g_autoptr(VipsImage) mask = painted ? mosaic_tile(painted, error) : NULL;
    g_autoptr(VipsImage) mosaic = mask || !mask_path ? mosaic_of(fitter->pool, error) : NULL;

    return mosaic ? fit(fitter, (Given){mosaic, mask}, options, choice, error) : NULL;
}

static gboolean fit_look(Fitter *fitter, GVariant *options, Shoot *shoot, GError **error)
{
    Choice choice = {0};
    g_autoptr(VipsImage) look = read_pool(fitter)
                                    ? fit_pool(fitter, options, &choice, error)
                                    : fit(fitter, (Given){0}, options, &choice, error);
    g_autoptr(Draft) draft = look ? studio_draft(fitter->studio, shoot->look, error) : NULL;
    shoot->intent = g_strdup(choice.intent);
    shoot->confidence = choice.confidence;
    return draft && save_picture(look, format_named("tiff"), 0, draft->fd, shoot->look, error) &&
           draft_sync(draft, shoot->look, error) && request_check_inputs(fitter->request, error) &&
           draft_publish(draft, shoot->look, TRUE, error);
}

static gboolean recall(const Fitter *fitter, const char *path, Shoot *shoot)
{
    static const char *const intents[] = {"look", "match", "holistic", "paper", NULL};
    g_autoptr(GString) text = file_read(path, MOST_BYTES, NULL);
    g_autoptr(JsonObject) object = text ? json_parse(text->str) : NULL;
    g_autofree char *intent = json_dup_text(object, "intent");
    g_autofree char *frame = json_dup_text(object, "frame");
    Stamp stamp;

    if (!intent || !g_strv_contains(intents, intent) ||
        (fitter->frame && g_strcmp0(frame, fitter->frame) != 0) ||
        (shoot->look && !stamp_path(shoot->look, &stamp)))
        return FALSE;
    shoot->intent = g_steal_pointer(&intent);
    shoot->confidence = json_get_number(object, "confidence");
    return TRUE;
}

static gboolean store(const Fitter *fitter, const char *path, const char *place, const Shoot *shoot,
                      GError **error)
{
    g_autoptr(JsonObject) object = json_object_new();

    json_object_set_int_member(object, "version", VERSION);
    json_set_text(object, "shoot", place);
    json_set_text(object, "frame", fitter->frame);
    json_set_text(object, "intent", shoot->intent);
    json_object_set_double_member(object, "confidence", shoot->confidence);
    g_autofree char *text = json_print(object);
    return request_check_inputs(fitter->request, error) &&
           studio_write(fitter->studio, path, text, strlen(text), WRITE_DURABLE, error);
}

/* Finds the stored look, or else just the intent, for these options; the first to ask makes it. */
static gboolean settle(Fitter *fitter, GVariant *options, gboolean look, Shoot *shoot,
                       GError **error)
{
    const Request *request = fitter->request;
    g_autofree char *place =
        *request->fit_on ? g_strdup(request->fit_on) : g_path_get_dirname(request->id);
    g_autofree char *settings = fingerprint_options(options, error);

    if (!settings)
        return FALSE;
    g_autofree char *key = text_digest("%s %s %s", look ? "look" : "intent", settings, place);
    g_autofree char *path = g_strdup_printf("%s/shoots/%s.json", fitter->studio->state, key);
    shoot_clear(shoot);
    shoot->look = look ? g_strdup_printf("%s/shoots/%s.tif", fitter->studio->state, key) : NULL;
    if (recall(fitter, path, shoot))
        return TRUE;

    reply_send(REPLY_QUEUEING, "");
    g_auto(Fd) claim = studio_claim(fitter->studio, key, TRUE, error);
    reply_send(REPLY_READING, "");
    return claim >= 0 && (recall(fitter, path, shoot) ||
                          ((look ? fit_look : vote)(fitter, options, shoot, error) &&
                           store(fitter, path, place, shoot, error)));
}

static gboolean bears_on_intent(const char *name)
{
    return g_str_has_prefix(name, "example") || g_str_has_prefix(name, "weight") ||
           g_str_equal(name, "source-mask");
}

/* Strength is left to each frame, so that changing it needs no new fit. */
static gboolean shapes_look(const char *name)
{
    return key_is_argument_of(name, "bhl_fit") && !g_str_equal(name, "strength");
}

static gboolean applies_look(const char *name)
{
    return key_is_argument_of(name, "bhl_apply");
}

static GVariant *decide(Fitter *fitter, Shoot *shoot, GError **error)
{
    GVariant *given = fitter->request->options;
    const char *intent = option_text(given, "intent");
    const gboolean automatic = !intent || g_str_equal(intent, "auto");
    g_autoptr(GVariant) evidence = options_filter(given, bears_on_intent);

    if (automatic && !settle(fitter, evidence, FALSE, shoot, error))
        return NULL;
    g_autoptr(GVariant) settled = options_with(given, "intent", automatic ? shoot->intent : intent);
    if (option_is(settled, "intent", "match") && !option_is(given, "fit", "once"))
        return g_steal_pointer(&settled);

    g_autoptr(GVariant) fitting = options_filter(settled, shapes_look);
    g_autoptr(GVariant) applying = options_filter(settled, applies_look);
    return settle(fitter, fitting, TRUE, shoot, error)
               ? options_with_file(applying, "look", shoot->look)
               : NULL;
}

GVariant *shoot_join(const Studio *studio, const Request *request, Shoot *shoot, GError **error)
{
    g_autofree char *frame =
        *request->fit_frame ? fingerprint_file(request->fit_frame, error) : NULL;
    Fitter fitter = {studio, request, frame};

    if (*request->fit_frame && !frame)
        return NULL;
    GVariant *options = decide(&fitter, shoot, error);
    shoot->fit_ms = fitter.fit_ms;
    g_clear_pointer(&fitter.pool, g_ptr_array_unref);
    return options;
}
