#include "daemon/codec/containers/container.h"

#include "daemon/base/remarks.h"
#include "vips-op/common/colorimetry.h"
#include "vips-op/common/png_profile.h"

#include <math.h>

constexpr int FIRST_CHUNK = 8;
constexpr int COLOUR_TYPE_AT = 25;
constexpr int HAS_COLOUR = 2;

/* Where the data of the first chunk of a type starts, or 0. The search ends at a chunk of the type
 * last, or where there is no chunk. */
static gint64 find_chunk(Reader *file, const char *type, const char *last)
{
    for (gint64 at = FIRST_CHUNK; at < file->size;) {
        struct {
            guint32 length;
            char type[4];
        } head;
        reader_get(file, at, &head, sizeof head);
        if (!memcmp(head.type, type, 4))
            return at + (gint64)sizeof head;
        if (!memcmp(head.type, last, 4) || !head.type[0])
            break;
        at += (gint64)sizeof head + GUINT32_FROM_BE(head.length) + 4;
    }
    return 0;
}

static double read_fraction(Reader *file, gint64 at)
{
    return (double)reader_number(file, at, 4, G_BIG_ENDIAN) / 100000;
}

/* Writers of sRGB give it as a gamma of 2.2, as the PNG standard tells them to. */
static GBytes *profile_from_gamma(Reader *file, gboolean grey)
{
    const double srgb_gamma = 2.2, gamma_slack = 0.02;
    const gint64 gamma_at = find_chunk(file, "gAMA", "IDAT");
    const gint64 xy_at = grey ? 0 : find_chunk(file, "cHRM", "IDAT");
    const double inverse = gamma_at ? read_fraction(file, gamma_at) : 0;
    BhlPrimaries primaries = bhl_srgb_primaries;
    double *points[] = {primaries.white, primaries.red, primaries.green, primaries.blue};

    for (gint64 i = 0; xy_at && i < 8; i++)
        points[i / 2][i % 2] = read_fraction(file, xy_at + 4 * i);
    const gboolean srgb = (inverse == 0 || fabs(1 / inverse - srgb_gamma) < gamma_slack) &&
                          bhl_primaries_are_srgb(&primaries);
    return srgb ? NULL
                : bhl_profile_new("From PNG gamma and chromaticities", grey ? NULL : &primaries,
                                  inverse > 0 ? &(BhlToneCurve){1 / inverse} : &bhl_srgb_curve);
}

/* The standard ranks cICP over iCCP, that over sRGB, and that over gAMA and cHRM. */
static gboolean read_facts(Reader *file, FileFacts *facts, GError **error)
{
    const gboolean grey = !(reader_number(file, COLOUR_TYPE_AT, 1, G_BIG_ENDIAN) & HAS_COLOUR);
    const gint64 cicp_at = find_chunk(file, "cICP", "IDAT");
    struct {
        guint8 primaries, transfer, matrix, full_range;
    } cicp;

    if (find_chunk(file, "acTL", "IDAT"))
        remark("only the first frame of an animated PNG is read");
    if (!cicp_at) {
        facts->profile = find_chunk(file, "sRGB", "IDAT") ? NULL : profile_from_gamma(file, grey);
        return TRUE;
    }
    reader_get(file, cicp_at, &cicp, sizeof cicp);
    facts->ignore_embedded_profile = TRUE;
    return bhl_profile_from_cicp(cicp.primaries, cicp.transfer, grey, &facts->profile, error) &&
           (cicp.full_range ||
            fail(error, FAULT_INPUT, "%s has video's narrow range; export it at full range",
                 file->path));
}

static Tail judge_tail(Reader *file, [[maybe_unused]] gint64 content)
{
    return find_chunk(file, "IEND", "IEND") ? TAIL_WHOLE : TAIL_CUT;
}

/* libvips only warns when libpng refuses a profile, and the colours would be wrong without it. */
static gboolean check_profile(Reader *file, VipsImage *image, GError **error)
{
    return !vips_image_get_typeof(image, VIPS_META_ICC_NAME) || find_chunk(file, "iCCP", "IDAT") ||
           fail(error, FAULT_INPUT,
                "a PNG cannot hold its profile; add profile = srgb or format = tiff");
}

const Container container_png = {.read_facts = read_facts,
                                 .judge_tail = judge_tail,
                                 .prepare = bhl_fit_profile_to_png,
                                 .finish = check_profile};
