/* Which directories of a TIFF are pictures, and what their extra channels are. */
#include "daemon/base/libtiff.h"
#include "daemon/codec/containers/tiff_tail.h"
#include "vips-op/common/meaning.h"

constexpr int PHOTOMETRIC_LINEAR_RAW = 34892;

/* libvips knows a TIFF by its directory, which a partial copy often lacks. */
static gboolean recognise(Reader *file)
{
    return reader_has(file, 0, "II*\0") || reader_has(file, 0, "MM\0*") ||
           reader_has(file, 0, "II+\0") || reader_has(file, 0, "MM\0+");
}

/* Canon's CR2 and Phase One's IIQ mark themselves after the TIFF header. */
static gboolean has_raw_signature(Reader *file)
{
    return reader_has(file, 8, "CR\x02") ||
           (reader_has(file, 8, "IIII") && reader_has(file, 13, "waR")) ||
           reader_has(file, 8, "MMMMRaw");
}

static guint32 width_of(TIFF *tiff)
{
    guint32 width = 0;

    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    return width;
}

static gboolean holds_sensor_data(TIFF *tiff)
{
    guint16 photometric = 0;
    const void *version = NULL;

    TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
    return photometric == PHOTOMETRIC_CFA || photometric == PHOTOMETRIC_LINEAR_RAW ||
           TIFFGetField(tiff, TIFFTAG_DNGVERSION, &version);
}

static GBytes *get_block(TIFF *tiff, guint32 tag)
{
    guint32 size = 0;
    const void *data = NULL;

    return TIFFGetField(tiff, tag, &size, &data) ? g_bytes_new(data, size) : g_bytes_new(NULL, 0);
}

/* Early cameras, such as the EOS-1Ds, hide their sensor data behind a thumbnail that has no flag.
 * An editor's file can be as large for its size, but has XMP or Photoshop's resources. */
static gboolean is_camera_thumbnail(const Reader *file, TIFF *tiff)
{
    enum {
        WIDEST_THUMBNAIL = 640,
        SMALLEST_RAW_BYTES = 1 << 20
    };
    const char *make = NULL;
    const void *data = NULL;
    guint32 size = 0, height = 0;

    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    return TIFFGetField(tiff, TIFFTAG_MAKE, &make) && width_of(tiff) <= WIDEST_THUMBNAIL &&
           TIFFLastDirectory(tiff) &&
           file->size - SMALLEST_RAW_BYTES > 4.0 * (double)TIFFScanlineSize(tiff) * height &&
           !TIFFGetField(tiff, TIFFTAG_XMLPACKET, &size, &data) &&
           !TIFFGetField(tiff, TIFFTAG_PHOTOSHOP, &size, &data);
}

/* Most RAW files keep the real picture in a directory below their preview's. Those below a true
 * picture are the smaller levels of a pyramid. */
static gboolean is_raw(Reader *file)
{
    g_autoptr(TIFF) tiff = tiff_open(file->fd, FALSE);
    guint16 count = 0;
    const guint64 *listed = NULL;

    if (has_raw_signature(file) ||
        (tiff && (holds_sensor_data(tiff) || is_camera_thumbnail(file, tiff))))
        return TRUE;
    if (!tiff || !TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &listed))
        return FALSE;
    g_autofree guint64 *below = g_memdup2(listed, count * sizeof *listed);
    const guint32 width = width_of(tiff);
    for (int i = 0; i < count; i++)
        if (TIFFSetSubDirectory(tiff, below[i]) &&
            (holds_sensor_data(tiff) || width_of(tiff) > width))
            return TRUE;
    return FALSE;
}

static int byte_order(TIFF *tiff)
{
    return TIFFIsBigEndian(tiff) ? G_BIG_ENDIAN : G_LITTLE_ENDIAN;
}

/* Where the file keeps the current directory's ExtraSamples, which libtiff does not tell. An entry
 * is a tag, a type, a count, and the values or, if they do not fit, their offset. */
static ByteRange find_extra_samples(Reader *file, TIFF *tiff)
{
    const int order = byte_order(tiff), word = TIFFIsBigTIFF(tiff) ? 8 : 4;
    const int head = TIFFIsBigTIFF(tiff) ? 8 : 2;
    gint64 at = (gint64)TIFFCurrentDirOffset(tiff) + head;

    for (guint16 left = reader_number(file, at - head, head, order); left; left--) {
        if (reader_number(file, at, 2, order) == TIFFTAG_EXTRASAMPLES) {
            const gint64 size = TIFFDataWidth((TIFFDataType)reader_number(file, at + 2, 2, order)) *
                                (gint64)(guint16)reader_number(file, at + 4, word, order);
            const gint64 value = at + 4 + word;
            const gint64 start = size <= word ? value
                                              : (gint64)MIN(reader_number(file, value, word, order),
                                                            (guint64)file->size);
            return (ByteRange){start, start + size};
        }
        at += 4 + 2 * word;
    }
    return (ByteRange){};
}

/* Returns whether the page's channels are those of the pages before it. */
static gboolean take_extra_samples(Reader *file, TIFF *tiff, FileFacts *facts)
{
    GArray *known = facts->extra_samples;
    guint16 count = 0;
    const guint16 *kinds = NULL;

    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (guint i = 0; i < count; i++) {
        const int kind = kinds[i];
        if (!facts->pages->len)
            g_array_append_val(known, kind);
        if (i >= known->len || g_array_index(known, int, i) != kind)
            return FALSE;
        /* libvips would divide by it, wrongly in 16-bit CMYK, Lab and float, and divide the other
         * extra channels too. */
        if (kind == EXTRASAMPLE_ASSOCALPHA) {
            const ByteRange range = find_extra_samples(file, tiff);
            g_array_append_val(facts->hidden, range);
        }
    }
    return TRUE;
}

static gboolean is_picture(TIFF *tiff)
{
    guint32 flags = 0;

    TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &flags);
    return !(flags & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

static guint16 short_field(TIFF *tiff, guint32 tag)
{
    guint16 value = 0;

    TIFFGetFieldDefaulted(tiff, tag, &value);
    return value;
}

/* Whether libvips would hand on the bytes of the strips as they are. */
static gboolean has_plain_values(TIFF *tiff)
{
    const int photometric = short_field(tiff, TIFFTAG_PHOTOMETRIC);
    const int bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE);

    return !TIFFIsTiled(tiff) && short_field(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_NONE &&
           short_field(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG &&
           short_field(tiff, TIFFTAG_FILLORDER) == FILLORDER_MSB2LSB &&
           (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_SEPARATED ||
            photometric == PHOTOMETRIC_MINISBLACK) &&
           (bits == 8 || bits == 16 || bits == 32) &&
           short_field(tiff, TIFFTAG_SAMPLEFORMAT) ==
               (bits == 32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
}

/* Empty unless the strips are whole, and each follows the one before. */
static ByteRange find_raw_pixels(const Reader *file, TIFF *tiff)
{
    const guint32 strips = has_plain_values(tiff) ? TIFFNumberOfStrips(tiff) : 0;
    const guint64 start = TIFFGetStrileOffset(tiff, 0), size = file->size;
    guint64 end = start;

    for (guint32 i = 0; i < strips; i++) {
        const guint64 bytes = TIFFGetStrileByteCount(tiff, i);
        if (TIFFGetStrileOffset(tiff, i) != end || end > size || bytes > size - end ||
            (i + 1 < strips && bytes != TIFFStripSize64(tiff)))
            return (ByteRange){};
        end += bytes;
    }
    return strips ? (ByteRange){(gint64)start, (gint64)end} : (ByteRange){};
}

static gboolean list_pages(Reader *file, FileFacts *facts, GError **error)
{
    g_autoptr(TIFF) tiff = tiff_open(file->fd, FALSE);
    g_autoptr(GBytes) first_profile = NULL;

    for (int page = 0; tiff && (!page || TIFFReadDirectory(tiff)); page++) {
        if (is_picture(tiff)) {
            g_autoptr(GBytes) profile = get_block(tiff, TIFFTAG_ICCPROFILE);
            if (!first_profile) {
                first_profile = g_bytes_ref(profile);
                facts->main_page = page;
            }
            /* Some writers give the profile on the first page only. */
            facts->pages_differ |=
                !take_extra_samples(file, tiff, facts) ||
                (g_bytes_get_size(profile) && !g_bytes_equal(profile, first_profile));
            facts->raw = facts->pages->len ? (ByteRange){} : find_raw_pixels(file, tiff);
            facts->raw_is_swapped = TIFFIsByteSwapped(tiff);
            g_array_append_val(facts->pages, page);
        }
        if (TIFFLastDirectory(tiff))
            return TRUE;
    }
    return fail_incomplete(error, file->path, "a page's directory cannot be read");
}

static gboolean read_facts(Reader *file, FileFacts *facts, GError **error)
{
    if (is_raw(file))
        return fail(error, FAULT_INPUT,
                    "%s is a camera's RAW file; export a TIFF from your RAW converter", file->path);
    return list_pages(file, facts, error) &&
           (facts->pages->len ||
            fail(error, FAULT_INPUT, "%s is a RAW file or holds only a preview; export a TIFF",
                 file->path));
}

/* libvips calls every extra channel unassociated alpha. */
static gboolean state_extra_samples(Reader *file, VipsImage *image, GError **error)
{
    const int colours = bhl_colour_bands(image), count = image->Bands - colours;
    guint16 kinds[BHL_MAX_BANDS];

    if (!count || !vips_image_get_typeof(image, BHL_META_EXTRA_SAMPLES) ||
        image->Coding != VIPS_CODING_NONE)
        return TRUE;
    g_autoptr(TIFF) tiff = tiff_open(file->fd, FALSE);
    /* libvips writes in the machine's byte order. */
    for (int i = 0; i < count; i++)
        kinds[i] = bhl_extra_kind(image, colours + i);
    do {
        const ByteRange range = tiff ? find_extra_samples(file, tiff) : (ByteRange){};
        const gssize size = count * (gssize)sizeof *kinds;
        if (range.end - range.start != size)
            return fail(error, FAULT_SYSTEM, "cannot mark the extra channels of %s", file->path);
        if (pwrite(file->fd, kinds, size, range.start) != size)
            return fail_errno(error, "write", file->path);
    } while (TIFFReadDirectory(tiff));
    return TRUE;
}

const Container container_tiff = {.recognise = recognise,
                                  .read_facts = read_facts,
                                  .judge_tail = tiff_judge_tail,
                                  .finish = state_extra_samples};
