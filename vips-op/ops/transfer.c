/* bhl_fit, bhl_apply, and bhl_transfer, which is the one after the other. */
#include "vips-op/ops/transfer.h"

#include "core/colour/grain.h"
#include "core/map/bake.h"
#include "core/map/light.h"
#include "vips-op/common/failure.h"
#include "vips-op/cube/cube.h"
#include "vips-op/ops/reference.h"
#include "vips-op/read/profile.h"
#include "vips-op/write/render.h"
#include "vips-op/write/stored_look.h"

BHL_EXPORT BhlBuild bhl_transfer_build, bhl_fit_build, bhl_apply_build;

/* An operation's look as it is put together. */
typedef struct {
    BhlLook *look;
    GBytes *profile; /* of its space; NULL stands for sRGB */
    float strength;  /* what is still to be applied of the operation's */
    BhlChoice choice;
    gint64 start;
} Making;

static void making_clear(Making *making)
{
    g_clear_pointer(&making->look, bhl_look_free);
    g_bytes_unref(making->profile);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Making, making_clear)

static Making making_start(const BhlOperation *operation)
{
    return (Making){.strength = (float)operation->strength,
                    .choice = {BHL_INTENT_AUTO, 1},
                    .start = g_get_monotonic_time()};
}

static gboolean has_trims(const BhlOperation *operation)
{
    return operation->exposure != 0 || operation->warmth != 0 || operation->tint != 0;
}

static gboolean changes_nothing(const BhlOperation *operation)
{
    return operation->strength == 0 && !operation->hero && !has_trims(operation);
}

static BhlMap *fit_by_intent(const BhlOperation *operation, const BhlInputs *inputs,
                             BhlChoice *choice, GError **error)
{
    const BhlFitOptions options = {
        (BhlIntent)operation->intent,
        operation->iterations,
        operation->smoothness,
        operation->palette,
    };

    return bhl_series_fit(inputs->series, inputs->examples, inputs->example_count, &options, choice,
                          error);
}

static const BhlFitter by_intent = {fit_by_intent, BHL_LOOK_SIZE};

/* The frames' own space if they share one, and else one that holds them all. Of several profiles
 * for one space it takes the same one in any order. */
static gboolean choose_space(const BhlInputs *inputs, GBytes **profile, BhlSpace *space,
                             GError **error)
{
    GBytes *least = inputs->frames->profile;
    gboolean shared = TRUE;
    BhlSpace other;

    for (int i = 1; i < inputs->series.count; i++) {
        GBytes *own = inputs->frames[i].profile;
        least = least && (!own || g_bytes_compare(own, least) < 0) ? own : least;
    }
    if (!bhl_profile_to_look_space(least, space, error))
        return FALSE;
    for (int i = 0; shared && i < inputs->series.count; i++)
        shared = inputs->frames[i].profile == least ||
                 (bhl_profile_to_look_space(inputs->frames[i].profile, &other, NULL) &&
                  bhl_space_equal(space, &other));
    *profile = !shared ? bhl_profile_new_wide() : least ? g_bytes_ref(least) : NULL;
    return shared || bhl_profile_to_look_space(*profile, space, error);
}

/* Fits the examples' look, unless the example is a look, or the examples were not read because the
 * strength is 0. */
static gboolean find_look(const BhlOperation *operation, const BhlFitter *fitter,
                          const BhlInputs *inputs, Making *making, GError **error)
{
    const BhlKeep keep = {operation->keep_lightness, operation->keep_skin, operation->keep_white};
    BhlSpace space;

    if (inputs->look) {
        making->choice.intent = BHL_INTENT_LOOK;
        making->look = bhl_look_from_image(inputs->look, NULL, &making->profile, error);
        return making->look || bhl_blame("example", error);
    }
    if (!choose_space(inputs, &making->profile, &space, error))
        return FALSE;
    if (!inputs->example_count) {
        making->look = bhl_look_new(&space, bhl_table_bake(2, NULL, NULL));
        return TRUE;
    }
    g_autoptr(BhlMap) map = fitter->fit(operation, inputs, &making->choice, error);
    return map && ((making->look = bhl_bake_at(fitter->size, map, &keep, &space)) ||
                   bhl_no_solution(error));
}

/* Folds the evening, which may be NULL, the look at its strength and the trims into one table. */
static gboolean chain(const BhlOperation *operation, const BhlMap *evening, Making *making,
                      GError **error)
{
    g_autoptr(BhlMap) trims = has_trims(operation)
                                  ? bhl_light_map_new(bhl_light_of_trims(
                                        operation->exposure, operation->warmth, operation->tint))
                                  : NULL;
    g_autoptr(BhlLook) alone = g_steal_pointer(&making->look);

    making->look = bhl_bake_chain(&(BhlChain){evening, alone, making->strength, trims});
    making->strength = 1;
    return making->look || bhl_no_solution(error);
}

static void report(BhlOperation *operation, const BhlInputs *inputs, const Making *making)
{
    const gint64 spent = g_get_monotonic_time() - making->start + inputs->evening_microseconds;
    const gboolean fitted = inputs->example_count || inputs->hero;

    g_object_set(operation, "confidence", MIN(making->choice.confidence, inputs->confidence),
                 "fit-time", fitted ? (double)spent / 1000 : 0.0, NULL);
    if (making->choice.intent != BHL_INTENT_AUTO &&
        g_object_class_find_property(G_OBJECT_GET_CLASS(operation), "chosen"))
        g_object_set(operation, "chosen", bhl_intent_nickname(making->choice.intent), NULL);
}

typedef struct {
    BhlRecolour *recolour;
    const BhlEncoding *encoding; /* outlives the filter */
    float keep_grain;
} Applying;

static void applying_free(gpointer state)
{
    bhl_recolour_free(((Applying *)state)->recolour);
    g_free(state);
}

static void recolour_tile(gconstpointer state, const BhlTile *in, const BhlTile *out)
{
    const Applying *applying = state;

    if (applying->keep_grain > 0)
        bhl_grain_recolour(applying->recolour, &applying->encoding->space,
                           applying->encoding->depth, applying->keep_grain, in, out);
    else
        for (int y = 0; y < out->height; y++)
            bhl_recolour_row(applying->recolour, in->data + y * in->stride,
                             out->data + y * out->stride, out->width);
}

static gboolean apply(BhlOperation *operation, const BhlInputs *inputs, Making *making,
                      GError **error)
{
    const BhlMap *evening = inputs->frames->evening;

    if ((evening || has_trims(operation)) && !chain(operation, evening, making, error))
        return FALSE;
    report(operation, inputs, making);
    g_autoptr(BhlEncoding) result = bhl_encoding_for_result(
        inputs->source->encoding, !bhl_look_is_neutral(making->look), error);
    if (!result)
        return FALSE;

    Applying *applying = g_new(Applying, 1);
    *applying = (Applying){bhl_recolour_new(g_steal_pointer(&making->look), making->strength,
                                            &result->space, result->depth),
                           result, operation->keep_grain};
    const BhlFilter filter = {recolour_tile, applying->keep_grain > 0 ? BHL_GRAIN_MARGIN : 0,
                              applying, applying_free, applying->keep_grain == 0};
    return bhl_render(operation, inputs->source, result, &filter, inputs->mask, error);
}

gboolean bhl_transfer_by(BhlOperation *operation, const BhlFitter *fitter, GError **error)
{
    if (changes_nothing(operation))
        return bhl_inputs_pass_through(operation, error);
    g_autoptr(BhlInputs) inputs = bhl_inputs_read(
        operation, BHL_FRAME_KEEP | (operation->strength > 0 ? BHL_FRAME_SAMPLES : 0), error);
    g_auto(Making) making = making_start(operation);

    return inputs && find_look(operation, fitter, inputs, &making, error) &&
           apply(operation, inputs, &making, error);
}

gboolean bhl_transfer_build(BhlOperation *operation, GError **error)
{
    return bhl_transfer_by(operation, &by_intent, error);
}

/* The evening differs from frame to frame, so it is no part of a saved look. */
gboolean bhl_fit_build(BhlOperation *operation, GError **error)
{
    g_autoptr(BhlInputs) inputs = bhl_inputs_read(operation, BHL_FRAME_SAMPLES, error);
    g_auto(Making) making = making_start(operation);

    if (!inputs || !find_look(operation, &by_intent, inputs, &making, error))
        return FALSE;
    const gboolean as_given = inputs->look && making.strength == 1 && !has_trims(operation);
    if (!as_given && (has_trims(operation) || inputs->look) &&
        !chain(operation, NULL, &making, error))
        return FALSE;
    report(operation, inputs, &making);
    g_autoptr(VipsImage) image =
        as_given ? g_object_ref(inputs->look)
                 : bhl_look_to_image(making.look, making.strength, making.profile, error);
    return image && bhl_render_output(operation, "look", image, error);
}

gboolean bhl_apply_build(BhlOperation *operation, GError **error)
{
    g_auto(Making) making = making_start(operation);
    /* A picture that is given by mistake may be huge, and is refused from its header. */
    g_autoptr(VipsImage) pixels = bhl_cube_may_be(operation->look)
                                      ? bhl_reference_pixels(operation->look, error)
                                      : g_object_ref(operation->look);

    if (!pixels ||
        !(making.look = bhl_look_from_image(pixels, operation->look_profile, NULL, error)))
        return bhl_blame("look", error);
    if (changes_nothing(operation))
        return bhl_inputs_pass_through(operation, error);
    g_autoptr(BhlInputs) inputs = bhl_inputs_read(
        operation, operation->stream && !operation->hero ? 0 : BHL_FRAME_KEEP, error);
    making.start = g_get_monotonic_time();
    return inputs && apply(operation, inputs, &making, error);
}
