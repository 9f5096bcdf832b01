/* OpenEXR and Radiance, which hold linear light, and name its primaries in their headers. Their
 * decoders notice by themselves when zeros stand in for rows. */
#include "daemon/codec/containers/container.h"

#include "vips-op/common/colorimetry.h"

/* After its version, the header is a list of: name, type, size and value. */
static gboolean read_exr_facts(Reader *file, FileFacts *facts, [[maybe_unused]] GError **error)
{
    enum {
        FIRST_ATTRIBUTE = 8,
        LONGEST_NAME = 256
    };
    char text[2 * LONGEST_NAME + 2] = "";
    BhlPrimaries primaries;
    double *points[] = {primaries.red, primaries.green, primaries.blue, primaries.white};
    gint64 at = FIRST_ATTRIBUTE, size = 0;

    do {
        at += size;
        if (!reader_get(file, at, text, sizeof text - 2) || !*text)
            return TRUE;
        const gsize name = strlen(text) + 1;
        at += (gint64)(name + strlen(text + name) + 1 + 4);
        size = (gint64)reader_number(file, at - 4, 4, G_LITTLE_ENDIAN);
    } while (!g_str_equal(text, "chromaticities"));

    for (gint64 i = 0; i < 8; i++) {
        const union {
            guint32 bits;
            float value;
        } number = {reader_number(file, at + 4 * i, 4, G_LITTLE_ENDIAN)};
        points[i / 2][i % 2] = number.value;
    }
    if (!bhl_primaries_are_srgb(&primaries))
        facts->profile =
            bhl_profile_new("From OpenEXR chromaticities", &primaries, &bhl_linear_curve);
    return TRUE;
}

/* libvips would otherwise name Radiance's default primaries, which are not those of the pixels. */
static void state_srgb_primaries(VipsImage *image)
{
    const BhlPrimaries *srgb = &bhl_srgb_primaries;
    const double *points[] = {srgb->red, srgb->green, srgb->blue, srgb->white};

    for (int i = 0; i < 8; i++) {
        g_autofree char *field = g_strdup_printf("rad-prims-%c%c", "rgbw"[i / 2], "xy"[i % 2]);
        if (!vips_image_get_typeof(image, field))
            vips_image_set_double(image, field, points[i / 2][i % 2]);
    }
}

const Container container_exr = {.read_facts = read_exr_facts};
const Container container_radiance = {.prepare = state_srgb_primaries};
