#include "daemon/metadata/metadata.h"

#include "daemon/base/options.h"
#include "daemon/base/remarks.h"
#include "daemon/metadata/iptc.h"
#include "daemon/metadata/location.h"
#include "daemon/metadata/resources.h"
#include "daemon/metadata/xmp_sidecar.h"
#include "vips-op/common/colorimetry.h"
#include "vips-op/common/header.h"
#include "vips-op/common/metadata/stale.h"

#include <math.h>

/* By the start of a format's name, or of its loader's. */
static const Carrier *carrier_for(const char *name)
{
    static const struct {
        const char *start;
        const Carrier *carrier;
    } carriers[] = {
        {"jpeg", &jpeg_carrier}, {"tiff", &tiff_carrier}, {"png", &png_carrier},
        {"webp", &webp_carrier}, {"hei", &heif_carrier},  {"avif", &heif_carrier},
        {"jxl", &jxl_carrier},   {"jp2", &jp2_carrier},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(carriers); i++)
        if (g_str_has_prefix(name, carriers[i].start))
            return carriers[i].carrier;
    return NULL;
}

void metadata_clear(Metadata *metadata)
{
    blocks_clear(&metadata->blocks);
    block_replace(&metadata->profile, NULL);
    block_replace(&metadata->sidecar, NULL);
}

static void offer_field(GBytes **block, VipsImage *image, const char *field)
{
    size_t size = 0;
    const void *data = bhl_get_blob(image, field, &size);

    block_offer(block, data, size);
}

static void read_fields(VipsImage *image, Blocks *blocks)
{
    g_auto(GStrv) fields = vips_image_get_fields(image);
    size_t size = 0;
    const void *data = bhl_get_blob(image, VIPS_META_EXIF_NAME, &size);

    block_offer_exif(blocks, data, size);
    offer_field(&blocks->xmp, image, VIPS_META_XMP_NAME);
    /* libvips 8.14 does not recognise the XMP in a HEIF file. */
    for (char **field = fields; *field; field++)
        if (g_str_has_prefix(*field, "heif-mime-") && (data = bhl_get_blob(image, *field, &size)))
            block_offer_xml(blocks, data, size);
}

gboolean metadata_read(Metadata *source, const char *path, VipsImage *image, GError **error)
{
    g_auto(Fd) fd = file_open(path, O_RDONLY, error);
    Blocks *blocks = &source->blocks;
    const char *loader = "";

    if (fd < 0)
        return FALSE;
    if (vips_image_get_typeof(image, VIPS_META_LOADER))
        vips_image_get_string(image, VIPS_META_LOADER, &loader);
    source->carrier = carrier_for(loader);
    if (source->carrier && source->carrier->read)
        source->carrier->read(fd, blocks);
    else
        read_fields(image, blocks);
    /* The operations would only parse it again. */
    vips_image_remove(image, VIPS_META_XMP_NAME);
    resources_unpack(blocks);
    if (!blocks->iptc)
        blocks->iptc = g_steal_pointer(&blocks->credits);
    source->profile = bhl_declared_profile(image);
    /* These formats have an orientation of their own, which the decoder applies. */
    if (source->carrier != &heif_carrier && source->carrier != &jxl_carrier)
        source->orientation = vips_image_get_orientation(image);
    source->sidecar = xmp_sidecar_read(path);
    return TRUE;
}

/* What the blocks must agree with. */
typedef struct {
    VipsImage *image;
    const char *format;
    gboolean without_location;
    gboolean turned;
    gboolean new_space, srgb;
    gboolean new_rating;
} Facts;

static void correct_tag(ExifContent *directory, guint tag, ExifFormat format, guint32 value)
{
    if (exif_content_get_entry(directory, tag))
        exif_put_integer(directory, tag, format, value);
}

static void put_resolution(ExifContent *directory, guint tag, double pixels_per_mm)
{
    const double mm_per_inch = 25.4, steps = 1000;
    const ExifRational dpi = {(ExifLong)CLAMP(round(pixels_per_mm * mm_per_inch * steps), 1, 4e9),
                              (ExifLong)steps};

    exif_set_rational(exif_put(directory, tag, EXIF_FORMAT_RATIONAL, 1, NULL)->data,
                      exif_data_get_byte_order(directory->parent), dpi);
}

static GBytes *exif_for(GBytes *original, const Facts *facts)
{
    enum {
        INCHES = 2,
        SRGB = 1,
        UNCALIBRATED = 0xffff,
    };
    g_autoptr(ExifData) exif = exif_parse(original);
    ExifContent *first = exif->ifd[EXIF_IFD_0], *photo = exif->ifd[EXIF_IFD_EXIF];
    VipsImage *image = facts->image;
    const int orientation = vips_image_get_orientation(image);

    if (facts->without_location)
        location_remove_from_exif(exif);
    if (orientation > 1 || (facts->turned && exif_content_get_entry(first, EXIF_TAG_ORIENTATION)))
        exif_put_integer(first, EXIF_TAG_ORIENTATION, EXIF_FORMAT_SHORT, orientation);
    correct_tag(first, EXIF_TAG_IMAGE_WIDTH, EXIF_FORMAT_LONG, image->Xsize);
    correct_tag(first, EXIF_TAG_IMAGE_LENGTH, EXIF_FORMAT_LONG, vips_image_get_page_height(image));
    correct_tag(photo, EXIF_TAG_PIXEL_X_DIMENSION, EXIF_FORMAT_LONG, image->Xsize);
    correct_tag(photo, EXIF_TAG_PIXEL_Y_DIMENSION, EXIF_FORMAT_LONG,
                vips_image_get_page_height(image));
    /* More tags could push a maker note from its place. */
    if (!exif_content_get_entry(first, EXIF_TAG_X_RESOLUTION) && !exif_has_fixed_note(exif)) {
        put_resolution(first, EXIF_TAG_X_RESOLUTION, image->Xres);
        put_resolution(first, EXIF_TAG_Y_RESOLUTION, image->Yres);
        exif_put_integer(first, EXIF_TAG_RESOLUTION_UNIT, EXIF_FORMAT_SHORT, INCHES);
    }
    if (facts->new_space) {
        correct_tag(photo, EXIF_TAG_COLOR_SPACE, EXIF_FORMAT_SHORT,
                    facts->srgb ? SRGB : UNCALIBRATED);
        exif_empty(exif->ifd[EXIF_IFD_INTEROPERABILITY]);
        exif_remove(first, EXIF_TAG_WHITE_POINT);
        exif_remove(first, EXIF_TAG_PRIMARY_CHROMATICITIES);
        exif_remove(photo, EXIF_TAG_GAMMA);
    }
    if (facts->new_rating) {
        exif_remove(first, TAG_RATING);
        exif_remove(first, TAG_RATING_PERCENT);
    }
    return exif_block(exif, original);
}

static void correct_text(BhlXmp *xmp, const BhlXmpProperty *property, const char *text)
{
    g_auto(GStrv) old = bhl_xmp_get(xmp, property);

    if (*old && !g_str_equal(*old, text))
        bhl_xmp_set(xmp, property, (const char *[]){text, NULL});
}

static gboolean describes_space(const char *space, const char *name)
{
    return (g_str_equal(space, BHL_XMP_PHOTOSHOP) &&
            (g_str_equal(name, "ICCProfile") || g_str_equal(name, "ColorMode"))) ||
           (g_str_equal(space, BHL_XMP_EXIF) && g_str_equal(name, "ColorSpace"));
}

static void correct_xmp(BhlXmp *xmp, const Facts *facts)
{
    const int width = facts->image->Xsize, height = vips_image_get_page_height(facts->image);
    const struct {
        BhlXmpProperty property;
        int value;
    } numbers[] = {
        {{BHL_XMP_TIFF, "tiff", "ImageWidth"}, width},
        {{BHL_XMP_TIFF, "tiff", "ImageLength"}, height},
        {{BHL_XMP_EXIF, "exif", "PixelXDimension"}, width},
        {{BHL_XMP_EXIF, "exif", "PixelYDimension"}, height},
    };
    g_autofree char *media_type = g_strconcat("image/", facts->format, NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        g_autofree char *text = g_strdup_printf("%d", numbers[i].value);
        correct_text(xmp, &numbers[i].property, text);
    }
    if (facts->turned)
        correct_text(xmp, &(BhlXmpProperty){BHL_XMP_TIFF, "tiff", "Orientation"},
                     (char[]){(char)('0' + vips_image_get_orientation(facts->image)), 0});
    correct_text(xmp, &(BhlXmpProperty){BHL_XMP_DC, "dc", "format"}, media_type);
    if (bhl_xmp_remove(xmp, bhl_xmp_is_attachment))
        remark("the video, gain map or second picture attached to the source was left out");
    bhl_xmp_remove(xmp, bhl_xmp_is_stale);
    if (facts->new_space)
        bhl_xmp_remove(xmp, describes_space);
    if (facts->without_location)
        location_remove_from_xmp(xmp);
}

static GBytes *xmp_for(const Metadata *source, const Carrier *carrier, Facts *facts)
{
    const Blocks *blocks = &source->blocks;
    /* Readers prefer XMP, so the sidecar's keywords would hide IPTC's. */
    const gboolean takes_iptc = blocks->iptc && (source->sidecar || !carrier->holds_resources);

    if (!blocks->xmp && !source->sidecar && !takes_iptc)
        return NULL;
    g_autoptr(BhlXmp) xmp = bhl_xmp_parse(blocks->xmp);
    if (!xmp && !facts->without_location && !source->sidecar && !takes_iptc)
        return g_bytes_ref(blocks->xmp);
    if (!xmp) {
        remark("the source's XMP was left out, because it is damaged");
        xmp = bhl_xmp_parse(NULL);
    }
    if (takes_iptc)
        iptc_copy_to_xmp(blocks->iptc, xmp);
    facts->new_rating = source->sidecar && xmp_sidecar_apply(source->sidecar, xmp);
    correct_xmp(xmp, facts);
    return bhl_xmp_packet(xmp);
}

/* A PNG's other texts are libvips's to pass on, if all is to be kept. */
static void remove_fields(VipsImage *image, gboolean keep_texts)
{
    static const char *const starts[] = {"exif-",
                                         "xmp-",
                                         "iptc-",
                                         "ipct-",
                                         "photoshop-data",
                                         "image-description",
                                         "jpeg-thumbnail-data"};
    g_auto(GStrv) fields = vips_image_get_fields(image);

    for (char **field = fields; *field; field++) {
        gboolean unwanted = g_str_has_prefix(*field, "png-comment-") &&
                            (!keep_texts || strstr(*field, "Raw profile type"));
        for (gsize i = 0; i < G_N_ELEMENTS(starts); i++)
            unwanted = unwanted || g_str_has_prefix(*field, starts[i]);
        if (unwanted)
            vips_image_remove(image, *field);
    }
}

void metadata_remove_all(VipsImage *image)
{
    remove_fields(image, FALSE);
}

static gboolean has_new_profile(const Metadata *source, VipsImage *image)
{
    g_autoptr(GBytes) profile = NULL;

    offer_field(&profile, image, VIPS_META_ICC_NAME);
    return source->profile && (!profile || !g_bytes_equal(profile, source->profile));
}

void metadata_for_output(Metadata *output, const Metadata *source, VipsImage *image,
                         const char *format, GVariant *options)
{
    const Carrier *carrier = output->carrier = carrier_for(format);
    const gboolean none = option_is(options, "metadata", "none");
    const Blocks *from = &source->blocks;
    Blocks *to = &output->blocks;
    Facts facts = {
        image,
        format,
        .without_location = option_is(options, "metadata", "no-location"),
        .turned = source->orientation != vips_image_get_orientation(image),
        .new_space = option_text(options, "profile") || has_new_profile(source, image),
        .srgb = option_is(options, "profile", "srgb") ||
                !vips_image_get_typeof(image, VIPS_META_ICC_NAME),
    };

    remove_fields(image, !none && !facts.without_location);
    if (none)
        return;
    if (!carrier) {
        if (from->exif || from->xmp || from->iptc || from->resources || source->sidecar)
            remark("the metadata was left out, because %s files cannot hold it", format);
        return;
    }
    to->xmp = xmp_for(source, carrier, &facts);
    if (from->exif)
        to->exif = exif_for(from->exif, &facts);
    if (from->lost_maker_note && !facts.without_location)
        exif_remark_on_note();
    if (carrier->holds_resources && from->iptc)
        block_replace(&to->iptc, facts.without_location ? iptc_without_places(from->iptc)
                                                        : g_bytes_ref(from->iptc));
    if (carrier->holds_resources && from->resources)
        block_replace(&to->resources, resources_for_output(from->resources, facts.without_location,
                                                           carrier == &tiff_carrier));
    else if (from->resources && resources_have_path(from->resources))
        remark("the Photoshop paths were left out, because only JPEG and TIFF files can hold them");
    if (carrier->prepare)
        carrier->prepare(image, to);
}
