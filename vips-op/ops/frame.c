#include "vips-op/ops/frame.h"

#include "core/map/bake.h"
#include "vips-op/common/failure.h"
#include "vips-op/operation.h"
#include "vips-op/read/profile.h"

/* The source's own space where that is RGB fit for a table, so that other programs can apply the
 * look to the same files. */
static GBytes *look_profile_for(const BhlEncoding *encoding)
{
    if (encoding->kind == BHL_KIND_GREY || (encoding->kind == BHL_KIND_RGB && !encoding->profile))
        return NULL;
    if (encoding->kind == BHL_KIND_RGB && bhl_space_is_perceptual(&encoding->space))
        return g_bytes_ref(encoding->profile);
    return bhl_profile_new_wide();
}

gboolean bhl_frame_read(BhlSourceFrame *frame, BhlPicture *picture, VipsImage *mask,
                        BhlFrameNeeds needs, GError **error)
{
    const gboolean samples = needs & BHL_FRAME_SAMPLES, whole = needs & BHL_FRAME_WHOLE;
    const gboolean twice = samples && whole && mask;

    *frame = (BhlSourceFrame){look_profile_for(picture->encoding), .confidence = 1};
    if (needs && !bhl_picture_read(picture, needs & BHL_FRAME_KEEP || twice, samples ? mask : NULL,
                                   samples ? &frame->samples
                                   : whole ? &frame->whole
                                           : NULL,
                                   error))
        return FALSE;
    if (twice)
        return bhl_picture_read(picture, FALSE, NULL, &frame->whole, error);
    if (samples && whole)
        frame->whole = bhl_samples_ref(frame->samples);
    return TRUE;
}

/* By way of a table, so that they meet the same gamut limit as the pixels will. */
static BhlSamples *recolour_samples(const BhlSamples *samples, const BhlLook *look)
{
    BhlSamples *result = bhl_samples_new(samples->width, samples->height);

    bhl_colours_copy(result->lab, samples->lab);
    memcpy(result->lab->weight, samples->lab->weight, samples->lab->n * sizeof(float));
    for (int start = 0; start < result->lab->n; start += BHL_BLOCK) {
        const BhlColours part = bhl_colours_view(result->lab, start, BHL_BLOCK);
        bhl_space_lab_to_linear(&look->space, &part);
        bhl_look_map_linear(look, 1, &part);
        bhl_space_linear_to_lab(&look->space, &part);
    }
    return result;
}

gboolean bhl_frame_even(BhlSourceFrame *frame, BhlSamples *hero, GError **error)
{
    /* The operation's own controls are for the look, and bhl_apply has none. */
    const BhlFitOptions options = {BHL_INTENT_MATCH, BHL_USUAL_ITERATIONS, BHL_USUAL_SMOOTHNESS};
    g_autoptr(BhlSamples) whole = g_steal_pointer(&frame->whole);
    BhlChoice choice;
    BhlSpace space;

    if (!(frame->evening = bhl_fit(whole, &(BhlExample){hero, 1}, 1, &options, &choice, error)))
        return FALSE;
    frame->confidence = choice.confidence;
    if (!frame->samples)
        return TRUE;
    if (!bhl_profile_to_look_space(frame->profile, &space, error))
        return FALSE;
    g_autoptr(BhlLook) look = bhl_bake(frame->evening, &(BhlKeep){}, &space);
    if (!look)
        return bhl_no_solution(error);
    g_autoptr(BhlSamples) uneven = frame->samples;
    frame->samples = recolour_samples(uneven, look);
    return TRUE;
}

void bhl_frame_clear(BhlSourceFrame *frame)
{
    g_clear_pointer(&frame->profile, g_bytes_unref);
    g_clear_pointer(&frame->samples, bhl_samples_unref);
    g_clear_pointer(&frame->whole, bhl_samples_unref);
    g_clear_pointer(&frame->evening, bhl_map_free);
}
