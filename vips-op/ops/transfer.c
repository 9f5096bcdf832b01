/* bhl_fit, bhl_apply, and bhl_transfer, which is the one after the other. */
#include "vips-op/ops/transfer.h"

#include "core/colour/grain.h"
#include "core/map/bake.h"
#include "vips-op/common/failure.h"
#include "vips-op/read/profile.h"
#include "vips-op/write/render.h"
#include "vips-op/write/stored_look.h"

BHL_EXPORT BhlBuild bhl_transfer_build, bhl_fit_build, bhl_apply_build;

/* The source's own space where that is RGB fit for a table, so that other programs can apply the
 * look to the same files. NULL stands for sRGB. */
static GBytes *look_profile_for(const BhlEncoding *encoding)
{
    if (encoding->kind == BHL_KIND_GREY || (encoding->kind == BHL_KIND_RGB && !encoding->profile))
        return NULL;
    if (encoding->kind == BHL_KIND_RGB && bhl_space_is_perceptual(&encoding->space))
        return g_bytes_ref(encoding->profile);
    return bhl_profile_new_wide();
}

static BhlLook *fit(BhlOperation *operation, const BhlInputs *inputs, const BhlSpace *space,
                    GError **error)
{
    const gint64 start = g_get_monotonic_time();
    const BhlFitOptions options = {
        (BhlIntent)operation->intent,
        operation->iterations,
        operation->smoothness,
        operation->palette,
    };
    const BhlKeep keep = {operation->keep_lightness, operation->keep_skin, operation->keep_white};
    GParamSpec *intent = g_object_class_find_property(G_OBJECT_GET_CLASS(operation), "intent");
    BhlChoice choice;
    g_autoptr(BhlMap) map = bhl_fit(inputs->source_samples, inputs->examples, inputs->example_count,
                                    &options, &choice, error);
    BhlLook *look = map ? bhl_bake(map, &keep, space) : NULL;

    if (map && !look)
        g_set_error(error, BHL_ERROR, BHL_ERROR_FAILED,
                    "the fit found no solution; try another intent, or more smoothness");
    if (look)
        g_object_set(operation, "chosen",
                     vips_enum_nick(G_PARAM_SPEC_VALUE_TYPE(intent), choice.intent), "confidence",
                     choice.confidence, "fit-time", (g_get_monotonic_time() - start) / 1000.0,
                     NULL);
    return look;
}

static BhlLook *fit_in(GBytes *profile, BhlFitter *fitter, BhlOperation *operation,
                       const BhlInputs *inputs, GError **error)
{
    BhlSpace space;

    return bhl_profile_to_look_space(profile, &space, error)
               ? fitter(operation, inputs, &space, error)
               : NULL;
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

/* Takes over look. */
static gboolean apply_look(BhlOperation *operation, const BhlInputs *inputs, BhlLook *look,
                           GError **error)
{
    g_autoptr(BhlEncoding) result =
        bhl_encoding_for_result(inputs->source->encoding, !bhl_look_is_neutral(look), error);

    if (!result) {
        bhl_look_free(look);
        return FALSE;
    }
    Applying *applying = g_new(Applying, 1);
    *applying =
        (Applying){bhl_recolour_new(look, operation->strength, &result->space, result->depth),
                   result, operation->keep_grain};
    const BhlFilter filter = {recolour_tile, applying->keep_grain > 0 ? BHL_GRAIN_MARGIN : 0,
                              applying, applying_free};
    return bhl_render(operation, inputs->source, result, &filter, inputs->mask, error);
}

gboolean bhl_transfer_by(BhlOperation *operation, BhlFitter *fitter, GError **error)
{
    if (operation->strength == 0)
        return bhl_inputs_pass_through(operation, error);
    g_autoptr(BhlInputs) inputs = bhl_inputs_read(operation, TRUE, error);
    if (!inputs)
        return FALSE;
    g_autoptr(GBytes) profile = look_profile_for(inputs->source->encoding);
    BhlLook *look = fit_in(profile, fitter, operation, inputs, error);
    return look && apply_look(operation, inputs, look, error);
}

gboolean bhl_transfer_build(BhlOperation *operation, GError **error)
{
    return bhl_transfer_by(operation, fit, error);
}

gboolean bhl_fit_build(BhlOperation *operation, GError **error)
{
    g_autoptr(BhlInputs) inputs = bhl_inputs_read(operation, FALSE, error);
    if (!inputs)
        return FALSE;
    g_autoptr(GBytes) profile = look_profile_for(inputs->source->encoding);
    g_autoptr(BhlLook) look = fit_in(profile, fit, operation, inputs, error);
    g_autoptr(VipsImage) image =
        look ? bhl_look_to_image(look, operation->strength, profile, error) : NULL;
    return image && bhl_render_output(operation, "look", image, error);
}

gboolean bhl_apply_build(BhlOperation *operation, GError **error)
{
    g_autoptr(BhlLook) look = bhl_look_from_image(operation->look, operation->look_profile, error);
    if (!look)
        return bhl_blame("look", error);
    if (operation->strength == 0)
        return bhl_inputs_pass_through(operation, error);
    g_autoptr(BhlInputs) inputs = bhl_inputs_read(operation, !operation->stream, error);
    return inputs && apply_look(operation, inputs, g_steal_pointer(&look), error);
}
