/* bhl_sample: the pixels that a fit sees of a frame, as a small picture that can stand in for it.
 */
#include "core/base/arithmetic.h"
#include "vips-op/common/failure.h"
#include "vips-op/common/png_profile.h"
#include "vips-op/ops/inputs.h"
#include "vips-op/read/profile.h"
#include "vips-op/write/render.h"

BHL_EXPORT BhlBuild bhl_sample_build;

/* 16-bit RGB, with each sample's weight as its alpha. */
static void write_pixels(const BhlColours *lab, const BhlSpace *space, guint16 *pixels)
{
    g_autoptr(BhlColours) colours = bhl_colours_dup(lab);
    float heaviest = 0;

    for (int start = 0; start < colours->n; start += BHL_BLOCK) {
        const BhlColours part = bhl_colours_view(colours, start, BHL_BLOCK);
        bhl_space_lab_to_linear(space, &part);
        bhl_space_from_linear(space, &part);
    }
    for (int i = 0; i < lab->n; i++)
        heaviest = maxf(heaviest, lab->weight[i]);
    for (int i = 0; i < lab->n; i++) {
        for (int k = 0; k < 3; k++)
            pixels[4 * i + k] = nearest_level(colours->c[k][i], G_MAXUINT16);
        pixels[4 * i + 3] = nearest_level(lab->weight[i] / heaviest, G_MAXUINT16);
    }
}

gboolean bhl_sample_build(BhlOperation *operation, GError **error)
{
    g_autoptr(BhlInputs) inputs = bhl_inputs_read(operation, BHL_FRAME_SAMPLES, error);
    g_autoptr(VipsImage) image = vips_image_new_memory();
    BhlSpace space;

    if (!inputs || !bhl_profile_to_look_space(inputs->frames->profile, &space, error))
        return FALSE;
    const BhlSamples *samples = inputs->frames->samples;
    GBytes *profile = inputs->frames->profile;
    vips_image_init_fields(image, samples->width, samples->height, 4, VIPS_FORMAT_USHORT,
                           VIPS_CODING_NONE, VIPS_INTERPRETATION_RGB16, 1, 1);
    if (vips_image_write_prepare(image))
        return bhl_vips_failed(error);
    write_pixels(samples->lab, &space, (guint16 *)image->data);
    vips_image_set_int(image, VIPS_META_ORIENTATION, vips_image_get_orientation(operation->source));
    if (profile)
        vips_image_set_blob_copy(image, VIPS_META_ICC_NAME, g_bytes_get_data(profile, NULL),
                                 g_bytes_get_size(profile));
    bhl_fit_profile_to_png(image);
    return bhl_render_output(operation, "out", image, error);
}
