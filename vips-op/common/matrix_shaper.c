#include "vips-op/common/matrix_shaper.h"

#include "core/base/arithmetic.h"
#include "core/base/colours.h"
#include "vips-op/common/colorimetry.h"
#include "vips-op/common/map_rows.h"

/* Of 16: at most a tenth of an 8-bit level, even from linear light. */
constexpr int DROPPED_BITS = 2;
constexpr int DEEP_STEPS = G_MAXUINT16 >> DROPPED_BITS;
constexpr int LIGHT_STEPS = G_MAXUINT16;

typedef struct {
    gboolean deep;
    float light[3][DEEP_STEPS + 1];
    float matrix[3][3];
    guint8 level[3][LIGHT_STEPS + 1];
} Conversion;

typedef struct {
    const cmsToneCurve *curves[3];
    const cmsCIEXYZ *primaries[3];
} Shaper;

static BhlProfile *open_bytes(GBytes *bytes)
{
    return g_bytes_get_size(bytes)
               ? cmsOpenProfileFromMem(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes))
               : NULL;
}

/* Tables outrank the matrix, and a black above 0 would need black point compensation. */
static gboolean read_shaper(BhlProfile *profile, Shaper *shaper)
{
    const cmsTagSignature tables[] = {cmsSigAToB0Tag, cmsSigAToB1Tag, cmsSigBToA0Tag,
                                      cmsSigBToA1Tag, cmsSigDToB1Tag, cmsSigBToD1Tag};
    const cmsTagSignature colorants[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                         cmsSigBlueColorantTag};
    const cmsTagSignature tones[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    gboolean plain = profile && cmsGetColorSpace(profile) == cmsSigRgbData;

    for (gsize i = 0; plain && i < G_N_ELEMENTS(tables); i++)
        plain = !cmsIsTag(profile, tables[i]);
    for (int k = 0; plain && k < 3; k++)
        plain = (shaper->primaries[k] = cmsReadTag(profile, colorants[k])) &&
                (shaper->curves[k] = cmsReadTag(profile, tones[k])) &&
                cmsEvalToneCurve16(shaper->curves[k], 0) == 0;
    return plain;
}

static double determinant(const cmsCIEXYZ *const p[3])
{
    return p[0]->X * (p[1]->Y * p[2]->Z - p[1]->Z * p[2]->Y) +
           p[0]->Y * (p[1]->Z * p[2]->X - p[1]->X * p[2]->Z) +
           p[0]->Z * (p[1]->X * p[2]->Y - p[1]->Y * p[2]->X);
}

/* Each primary of from as a mixture of those of to, by Cramer's rule. */
static void find_matrix(const Shaper *from, const Shaper *to, float matrix[3][3])
{
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            Shaper replaced = *to;
            replaced.primaries[row] = from->primaries[column];
            matrix[row][column] =
                (float)(determinant(replaced.primaries) / determinant(to->primaries));
        }
}

static void tabulate(const Shaper *from, const Shaper *to, Conversion *conversion)
{
    const int steps = conversion->deep ? DEEP_STEPS : 255;

    for (int k = 0; k < 3; k++) {
        for (int i = 0; i <= steps; i++)
            conversion->light[k][i] = cmsEvalToneCurveFloat(from->curves[k], (float)i / steps);
        /* Each level lasts up to the light that is halfway to the next. */
        for (int level = 0, i = 0; level <= 255; level++) {
            const float end = cmsEvalToneCurveFloat(to->curves[k], (level + 0.5f) / 255);
            for (; i <= LIGHT_STEPS && (level == 255 || i <= end * LIGHT_STEPS); i++)
                conversion->level[k][i] = level;
        }
    }
}

/* Three loops, so that the one with the arithmetic vectorises. */
static void convert_block(const Conversion *c, const VipsPel *in, VipsPel *restrict out, int n)
{
    const guint16 *deep = (const guint16 *)in;
    float light[3][BHL_BLOCK];
    int steps[3][BHL_BLOCK];

    if (!c->deep)
        for (int i = 0; i < n; i++)
            for (int k = 0; k < 3; k++)
                light[k][i] = c->light[k][in[3 * i + k]];
    else
        for (int i = 0; i < n; i++)
            for (int k = 0; k < 3; k++)
                light[k][i] = c->light[k][deep[3 * i + k] >> DROPPED_BITS];
    for (int k = 0; k < 3; k++) {
        const float r = c->matrix[k][0], g = c->matrix[k][1], b = c->matrix[k][2];
        for (int i = 0; i < n; i++)
            steps[k][i] =
                nearest_level(r * light[0][i] + g * light[1][i] + b * light[2][i], LIGHT_STEPS);
    }
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 3; k++)
            out[3 * i + k] = c->level[k][steps[k][i]];
}

static void convert_row(gconstpointer state, const VipsPel *in, VipsPel *out, int values)
{
    const Conversion *conversion = state;

    for (int i = 0; i < values; i += 3 * BHL_BLOCK)
        convert_block(conversion, in + ((gsize)i << conversion->deep), out + i,
                      MIN(BHL_BLOCK, (values - i) / 3));
}

VipsImage *bhl_matrix_shaper_convert(VipsImage *in, GBytes *from, GBytes *to)
{
    const double least_volume = 1e-3; /* sRGB's primaries span 0.16 */
    g_autoptr(BhlProfile) source = open_bytes(from);
    g_autoptr(BhlProfile) target = open_bytes(to);
    Shaper first, second;

    if (in->Bands != 3 || (in->BandFmt != VIPS_FORMAT_UCHAR && in->BandFmt != VIPS_FORMAT_USHORT) ||
        !read_shaper(source, &first) || !read_shaper(target, &second) ||
        fabs(determinant(second.primaries)) < least_volume)
        return NULL;
    Conversion *conversion = g_new(Conversion, 1);
    conversion->deep = in->BandFmt == VIPS_FORMAT_USHORT;
    find_matrix(&first, &second, conversion->matrix);
    tabulate(&first, &second, conversion);
    return bhl_map_rows(in, VIPS_FORMAT_UCHAR, convert_row, conversion);
}
