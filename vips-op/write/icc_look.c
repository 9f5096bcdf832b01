/* Looks as ICC profiles. docs/formats.md describes the three kinds. */
#include "core/base/arithmetic.h"
#include "vips-op/common/failure.h"
#include "vips-op/cube/cube.h"
#include "vips-op/read/profile.h"
#include "vips-op/write/resample.h"
#include "vips-op/write/stored_look.h"

BHL_EXPORT BhlIccDecode bhl_icc_look_decode;
BHL_EXPORT BhlIccEncode bhl_icc_look_encode;

/* A private tag of the type 'data', with the profile of the table's space; empty for sRGB. */
#define SPACE_TAG ((cmsTagSignature)0x62686c53) /* bhlS */

constexpr int DATA_HEADER = 12;
/* Lab's axes are far longer than any picture's gamut, so they need many nodes. The number is
 * odd, so that the greys lie on nodes. */
constexpr int ABSTRACT_SIZE = 65;
constexpr int DECODED_SIZE = 64; /* the largest Hald image that the 8-bit look-up takes */

/* Version 2 has 16-bit tables that every program reads, in an encoding of Lab of its own. */
constexpr double ICC_VERSION = 2.4;

typedef struct {
    const char *name;
    cmsProfileClassSignature class;
    cmsColorSpaceSignature from, to;
} Kind;

static const Kind kinds[] = {
    {"abstract", cmsSigAbstractClass, cmsSigLabData, cmsSigLabData},
    {"link", cmsSigLinkClass, cmsSigRgbData, cmsSigRgbData},
    {"input", cmsSigInputClass, cmsSigRgbData, cmsSigLabData},
};

static void map_lab(gconstpointer state, const BhlColours *colours)
{
    const BhlLook *look = state;

    for (int i = 0; i < colours->n; i++) {
        cmsUInt16Number encoded[3];
        cmsCIELab lab;
        for (int k = 0; k < 3; k++)
            encoded[k] = (cmsUInt16Number)(colours->c[k][i] * G_MAXUINT16 + 0.5f);
        cmsLabEncoded2FloatV2(&lab, encoded);
        colours->c[0][i] = (float)lab.L;
        colours->c[1][i] = (float)lab.a;
        colours->c[2][i] = (float)lab.b;
    }
    bhl_space_lab_to_linear(&look->space, colours);
    bhl_look_map_linear(look, 1, colours);
    bhl_space_linear_to_lab(&look->space, colours);
}

static void map_to_lab(gconstpointer state, const BhlColours *colours)
{
    const BhlLook *look = state;

    bhl_look_map_values(look, 1, colours);
    bhl_space_to_lab(&look->space, colours);
}

/* A profile's table has its last axis running fastest. */
static cmsStage *stage_of(const BhlTable *table, gboolean lab)
{
    const int size = table->size;
    g_autofree cmsUInt16Number *entries = g_new(cmsUInt16Number, 3 * bhl_table_count(table));

    for (int i = 0; i < bhl_table_count(table); i++) {
        const float *node =
            table->nodes + 4 * ((i % size * size + i / size % size) * size + i / (size * size));
        if (lab)
            cmsFloat2LabEncodedV2(entries + 3 * i, &(cmsCIELab){node[0], node[1], node[2]});
        for (int k = 0; !lab && k < 3; k++)
            entries[3 * i + k] = (cmsUInt16Number)(CLAMP(node[k], 0, 1) * G_MAXUINT16 + 0.5f);
    }
    return cmsStageAllocCLut16bit(NULL, size, 3, 3, entries);
}

static gboolean write_table(BhlProfile *profile, const BhlTable *table, gboolean lab)
{
    cmsPipeline *pipeline = cmsPipelineAlloc(NULL, 3, 3);
    const gboolean good =
        cmsPipelineInsertStage(pipeline, cmsAT_END, cmsStageAllocToneCurves(NULL, 3, NULL)) &&
        cmsPipelineInsertStage(pipeline, cmsAT_END, stage_of(table, lab)) &&
        cmsPipelineInsertStage(pipeline, cmsAT_END, cmsStageAllocToneCurves(NULL, 3, NULL)) &&
        cmsWriteTag(profile, cmsSigAToB0Tag, pipeline);

    cmsPipelineFree(pipeline);
    return good;
}

static gboolean write_text(BhlProfile *profile, cmsTagSignature tag, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *ascii = g_str_to_ascii(valid, "C"); /* all that version 2 is sure to show */
    cmsMLU *localised = cmsMLUalloc(NULL, 1);
    const gboolean good =
        cmsMLUsetASCII(localised, "en", "US", ascii) && cmsWriteTag(profile, tag, localised);

    cmsMLUfree(localised);
    return good;
}

/* A device link must list the profiles that it joins. */
static gboolean write_sequence(BhlProfile *profile)
{
    cmsSEQ *sequence = cmsAllocProfileSequenceDescription(NULL, 2);
    const gboolean good = cmsWriteTag(profile, cmsSigProfileSequenceDescTag, sequence);

    cmsFreeProfileSequenceDescription(sequence);
    return good;
}

static gboolean write_space(BhlProfile *profile, GBytes *space)
{
    g_autoptr(GByteArray) tag = g_byte_array_new();

    g_byte_array_append(tag, (const guint8 *)"data\0\0\0\0\0\0\0\1", DATA_HEADER);
    if (space)
        g_byte_array_append(tag, g_bytes_get_data(space, NULL), g_bytes_get_size(space));
    return cmsWriteRawTag(profile, SPACE_TAG, tag->data, tag->len);
}

static GBytes *make_profile(const Kind *kind, const BhlTable *table, GBytes *space,
                            const char *title, GError **error)
{
    g_autoptr(BhlProfile) profile = cmsCreateProfilePlaceholder(NULL);

    cmsSetProfileVersion(profile, ICC_VERSION);
    cmsSetDeviceClass(profile, kind->class);
    cmsSetColorSpace(profile, kind->from);
    cmsSetPCS(profile, kind->to);
    GBytes *bytes = write_table(profile, table, kind->to == cmsSigLabData) &&
                            write_text(profile, cmsSigProfileDescriptionTag, title) &&
                            write_text(profile, cmsSigCopyrightTag, "") &&
                            (kind->class == cmsSigLinkClass
                                 ? write_sequence(profile)
                                 : cmsWriteTag(profile, cmsSigMediaWhitePointTag, cmsD50_XYZ())) &&
                            (kind->from == cmsSigLabData || write_space(profile, space))
                        ? bhl_profile_save(profile)
                        : NULL;
    if (!bytes)
        g_set_error(error, BHL_ERROR, BHL_ERROR_FAILED, "Little-CMS could not make the profile");
    return bytes;
}

static const Kind *find_kind(const BhlExport *how, GError **error)
{
    for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
        if (how->kind && g_ascii_strcasecmp(how->kind, kind->name) != 0)
            continue;
        if (kind->from != cmsSigLabData || !how->space)
            return kind;
        bhl_refuse(error, "an abstract profile serves every space; give a space only with the "
                          "kind link or input");
        return NULL;
    }
    bhl_refuse(error, "kind cannot be \"%s\"; choose from abstract, link, input", how->kind);
    return NULL;
}

GBytes *bhl_icc_look_encode(VipsImage *image, const BhlExport *how, GError **error)
{
    const Kind *kind = bhl_export_check_size(how, error) ? find_kind(how, error) : NULL;
    g_autoptr(GBytes) space = NULL;
    g_autoptr(BhlTable) table = NULL;

    if (!kind)
        return NULL;
    g_autoptr(BhlLook) look = kind->from == cmsSigLabData
                                  ? bhl_look_from_image(image, NULL, NULL, error)
                                  : bhl_export_look(image, how, &space, error);
    if (!look)
        return NULL;
    if (kind->from == cmsSigLabData)
        table = bhl_table_bake(how->size ? how->size : ABSTRACT_SIZE, map_lab, look);
    else if (kind->to == cmsSigLabData)
        table = bhl_table_bake(look->table->size, map_to_lab, look);
    return make_profile(kind, table ? table : look->table, space,
                        how->title ? how->title : "bhl look", error);
}

/* FALSE for another program's profile. */
static gboolean read_space(BhlProfile *profile, BhlCube *cube)
{
    const cmsUInt32Number size = cmsReadRawTag(profile, SPACE_TAG, NULL, 0);
    g_autofree guint8 *tag = g_malloc(size);

    if (size < DATA_HEADER || cmsReadRawTag(profile, SPACE_TAG, tag, size) != size)
        return FALSE;
    cube->srgb = size == DATA_HEADER;
    cube->profile = cube->srgb ? NULL : g_bytes_new(tag + DATA_HEADER, size - DATA_HEADER);
    return TRUE;
}

static gboolean is_abstract(BhlProfile *profile)
{
    const cmsProfileClassSignature class = cmsGetDeviceClass(profile);

    return class == cmsSigAbstractClass ||
           (class == cmsSigLinkClass && cmsGetColorSpace(profile) == cmsSigLabData);
}

/* From Lab to Lab if the profile is abstract, and otherwise from RGB to RGB. Gives cube a space. */
static cmsHTRANSFORM new_transform(BhlProfile *profile, BhlCube *cube, GError **error)
{
    const gboolean link = cmsGetDeviceClass(profile) == cmsSigLinkClass;
    const gboolean abstract = is_abstract(profile), ours = read_space(profile, cube);
    const cmsColorSpaceSignature from = cmsGetColorSpace(profile);

    if (!abstract && !link && !ours) {
        bhl_refuse(error, "it describes a colour space or a device, and is not a look; a look is "
                          "an abstract or a device-link profile");
        return NULL;
    }
    if (link && !abstract && (from != cmsSigRgbData || cmsGetPCS(profile) != cmsSigRgbData)) {
        bhl_refuse(error, "a device link must lead from RGB to RGB to serve as a look");
        return NULL;
    }
    if (abstract) {
        g_bytes_unref(cube->profile);
        cube->profile = bhl_profile_new_wide();
    }
    g_autoptr(BhlProfile) space =
        cube->profile ? bhl_profile_open(cube->profile, NULL) : cmsCreate_sRGBProfile();
    const cmsUInt32Number type = abstract ? TYPE_Lab_FLT : TYPE_RGB_16;
    cmsHTRANSFORM transform =
        space ? cmsCreateMultiprofileTransform((cmsHPROFILE[]){profile, space},
                                               abstract || link ? 1 : 2, type, type,
                                               INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE)
              : NULL;
    if (!transform)
        bhl_refuse(error, "its table is missing or damaged");
    return transform;
}

typedef struct {
    cmsHTRANSFORM transform;
    const BhlSpace *through_lab; /* the space of the nodes if the transform takes Lab, or NULL */
} Decoding;

/* Little-CMS could go to Lab and back itself, but would take three times as long. */
static void transform_nodes(gconstpointer state, const BhlColours *colours)
{
    const Decoding *decoding = state;
    const BhlSpace *space = decoding->through_lab;
    const BhlDepth depth = space ? BHL_DEPTH_FLOAT : BHL_DEPTH_16;
    union {
        float lab[3 * BHL_BLOCK];
        guint16 rgb[3 * BHL_BLOCK];
    } triples;

    if (space)
        bhl_space_to_lab(space, colours);
    bhl_colour_kernels()->pack(depth, colours, &triples);
    cmsDoTransform(decoding->transform, &triples, &triples, colours->n);
    bhl_colour_kernels()->unpack(depth, &triples, colours);
    if (!space)
        return;
    bhl_space_lab_to_linear(space, colours);
    bhl_space_from_linear(space, colours);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < colours->n; i++)
            colours->c[k][i] = clampf(colours->c[k][i], 0, 1);
}

VipsImage *bhl_icc_look_decode(GBytes *bytes, GError **error)
{
    g_autoptr(BhlProfile) profile = bhl_profile_open(bytes, NULL);
    g_autoptr(BhlCube) cube = bhl_cube_new();

    if (!profile) {
        bhl_refuse(error, "it is not an ICC profile, or is damaged");
        return NULL;
    }
    cmsHTRANSFORM transform = new_transform(profile, cube, error);
    if (!transform)
        return NULL;
    BhlSpace wide;
    const Decoding decoding = {
        transform, is_abstract(profile) && bhl_profile_to_look_space(cube->profile, &wide, NULL)
                       ? &wide
                       : NULL};
    g_autoptr(BhlTable) table = bhl_table_bake(DECODED_SIZE, transform_nodes, &decoding);
    cmsDeleteTransform(transform);
    bhl_cube_set_table(cube, table, 1);
    return bhl_cube_to_image(cube, error);
}
