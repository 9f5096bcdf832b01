/* A TIFF, classic or big, keeps EXIF among its own tags and in two directories beside them. */
#include "daemon/base/libtiff.h"
#include "daemon/base/remarks.h"
#include "daemon/metadata/carriers/carrier.h"
#include "daemon/metadata/exif.h"

#include <errno.h>
#include <math.h>

/* Those of the first directory that are about the photograph, and not about its pixels. */
static const guint16 descriptive_tags[] = {
    TIFFTAG_DOCUMENTNAME, TIFFTAG_IMAGEDESCRIPTION, TIFFTAG_MAKE,         TIFFTAG_MODEL,
    TIFFTAG_SOFTWARE,     TIFFTAG_DATETIME,         TIFFTAG_ARTIST,       TIFFTAG_HOSTCOMPUTER,
    TAG_RATING,           TAG_RATING_PERCENT,       TIFFTAG_COPYRIGHT,    EXIF_TAG_XP_TITLE,
    EXIF_TAG_XP_COMMENT,  EXIF_TAG_XP_AUTHOR,       EXIF_TAG_XP_KEYWORDS, EXIF_TAG_XP_SUBJECT,
};

typedef struct {
    const void *data;
    guint32 count;
    double single; /* room for one value of any type */
} Values;

/* libtiff hands a tag over in one of four ways, which its field tells apart. */
static gboolean get_values(TIFF *tiff, const TIFFField *field, Values *values)
{
    const guint32 tag = TIFFFieldTag(field);
    guint16 short_count = 0;

    if (TIFFFieldPassCount(field) && TIFFFieldSetGetCountSize(field) == sizeof short_count) {
        if (TIFFGetField(tiff, tag, &short_count, &values->data))
            values->count = short_count;
    } else if (TIFFFieldPassCount(field)) {
        TIFFGetField(tiff, tag, &values->count, &values->data);
    } else if (TIFFFieldDataType(field) == TIFF_ASCII) {
        if (TIFFGetField(tiff, tag, &values->data) && values->data)
            values->count = strlen(values->data) + 1;
    } else if (TIFFFieldReadCount(field) > 0) {
        const gboolean one = TIFFFieldReadCount(field) == 1;
        values->data = &values->single;
        if (TIFFGetField(tiff, tag, one ? (void *)&values->single : (void *)&values->data))
            values->count = TIFFFieldReadCount(field);
    }
    return values->data && values->count;
}

/* libtiff gives a fraction as its quotient. The first convergent of the continued fraction that is
 * within the quotient's precision is the fraction again: 0.004 is 1/250. */
static void to_fraction(double value, double precision, guint32 fraction[2])
{
    const double size = MIN(fabs(value), G_MAXINT32);
    double top = floor(size), bottom = 1, last_top = 1, last_bottom = 0, rest = size - top;

    while (rest > 0 && fabs(top / bottom - size) > size * precision) {
        const double term = floor(1 / rest);
        const double next_top = term * top + last_top, next_bottom = term * bottom + last_bottom;
        if (MAX(next_top, next_bottom) > G_MAXINT32)
            break;
        rest = 1 / rest - term;
        last_top = top;
        last_bottom = bottom;
        top = next_top;
        bottom = next_bottom;
    }
    fraction[0] = (guint32)(gint32)copysign(top, value);
    fraction[1] = (guint32)bottom;
}

static void read_tag(TIFF *tiff, guint32 tag, ExifContent *directory)
{
    const TIFFField *field = TIFFFindField(tiff, tag, TIFF_ANY);
    Values values = {};

    if (!field || tag == EXIF_TAG_INTEROPERABILITY_IFD_POINTER || !get_values(tiff, field, &values))
        return;
    /* The two libraries number the types as TIFF does. */
    const ExifFormat format = (ExifFormat)TIFFFieldDataType(field);
    const int held = TIFFFieldSetGetSize(field);
    if (format != EXIF_FORMAT_RATIONAL && format != EXIF_FORMAT_SRATIONAL) {
        if (held && held == exif_format_get_size(format))
            exif_put(directory, tag, format, values.count, values.data);
        return;
    }
    g_autofree guint32 *fractions = g_new(guint32, 2 * (gsize)values.count);
    for (gsize i = 0; i < values.count; i++)
        if (held == sizeof(float))
            to_fraction(((const float *)values.data)[i], FLT_EPSILON / 2, fractions + 2 * i);
        else
            to_fraction(((const double *)values.data)[i], DBL_EPSILON, fractions + 2 * i);
    exif_put(directory, tag, format, values.count, fractions);
}

static void read_directory(TIFF *tiff, ExifContent *directory)
{
    for (int i = 0; i < TIFFGetTagListCount(tiff); i++)
        read_tag(tiff, TIFFGetTagListEntry(tiff, i), directory);
}

static void read_block(TIFF *tiff, guint32 tag, GBytes **block)
{
    const TIFFField *field = TIFFFindField(tiff, tag, TIFF_ANY);
    Values values = {};

    if (field && get_values(tiff, field, &values))
        block_offer(block, values.data, values.count);
}

/* Photoshop types IPTC's bytes as 32-bit numbers, which libtiff then turns to our byte order. */
static void restore_iptc_order(GBytes **iptc)
{
    const guint8 marker = 0x1c;
    gsize size = 0;
    const guint8 *data = *iptc ? g_bytes_get_data(*iptc, &size) : NULL;

    if (size < 4 || data[0] == marker || data[3] != marker)
        return;
    guint32 *words = g_memdup2(data, size);
    TIFFSwabArrayOfLong(words, (tmsize_t)(size / 4));
    block_replace(iptc, g_bytes_new_take(words, size));
}

static void read_page(TIFF *tiff, ExifData *exif, Blocks *blocks)
{
    read_block(tiff, TIFFTAG_XMLPACKET, &blocks->xmp);
    read_block(tiff, TIFFTAG_RICHTIFFIPTC, &blocks->iptc);
    read_block(tiff, TIFFTAG_PHOTOSHOP, &blocks->resources);
    for (int i = 0; i < TIFFGetTagListCount(tiff); i++)
        if (TIFFGetTagListEntry(tiff, i) == TIFFTAG_IMAGESOURCEDATA)
            remark("the source's layers were left out; the output is the flattened picture");
    for (gsize i = 0; i < G_N_ELEMENTS(descriptive_tags); i++)
        read_tag(tiff, descriptive_tags[i], exif->ifd[EXIF_IFD_0]);
}

static gboolean is_thumbnail(TIFF *tiff)
{
    guint32 kind = 0;

    return TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind) && kind & FILETYPE_REDUCEDIMAGE;
}

static void read_tiff(Fd fd, Blocks *blocks)
{
    g_autoptr(TIFF) tiff = tiff_open(fd, FALSE);
    g_autoptr(ExifData) exif = exif_parse(NULL);
    toff_t exif_at = 0, gps_at = 0;

    if (!tiff)
        return;
    /* Where a thumbnail comes first, the tags may be on it or on the picture. */
    do {
        read_page(tiff, exif, blocks);
        TIFFGetField(tiff, TIFFTAG_EXIFIFD, &exif_at);
        TIFFGetField(tiff, TIFFTAG_GPSIFD, &gps_at);
    } while (is_thumbnail(tiff) && TIFFReadDirectory(tiff));
    restore_iptc_order(&blocks->iptc);
    if (exif_at && TIFFReadEXIFDirectory(tiff, exif_at))
        read_directory(tiff, exif->ifd[EXIF_IFD_EXIF]);
    if (gps_at && TIFFReadGPSDirectory(tiff, gps_at))
        read_directory(tiff, exif->ifd[EXIF_IFD_GPS]);
    if (TIFFIsByteSwapped(tiff))
        exif_swap_comment(exif);
    blocks->lost_maker_note = exif_remove_fixed_note(exif);
    if (exif->ifd[EXIF_IFD_0]->count || exif_at || gps_at)
        blocks->exif = exif_block(exif, NULL);
}

static void append_number(GByteArray *out, guint64 value, gsize size)
{
    const gsize skipped = G_BYTE_ORDER == G_LITTLE_ENDIAN ? 0 : sizeof value - size;

    g_byte_array_append(out, (const guint8 *)&value + skipped, size);
}

static int compare_tags(const void *a, const void *b)
{
    return (int)(*(ExifEntry *const *)a)->tag - (int)(*(ExifEntry *const *)b)->tag;
}

/* Appends a directory to the file, and points tag to it. libtiff's writer would take each fraction
 * through a float, which makes f/2.8 into 2.79999995. */
static gboolean write_directory(TIFF *tiff, guint32 tag, ExifContent *directory)
{
    const Fd fd = TIFFFileno(tiff);
    const gsize word = TIFFIsBigTIFF(tiff) ? 8 : 4, count_size = TIFFIsBigTIFF(tiff) ? 8 : 2;
    const guint64 end = lseek(fd, 0, SEEK_END), start = end + end % 2;
    const guint64 values_at = start + count_size + directory->count * (4 + 2 * word) + word;
    g_autoptr(GByteArray) table = g_byte_array_new();
    g_autoptr(GByteArray) values = g_byte_array_new();

    if (!directory->count)
        return TRUE;
    qsort(directory->entries, directory->count, sizeof(ExifEntry *), compare_tags);
    append_number(table, 0, start - end);
    append_number(table, directory->count, count_size);
    for (guint i = 0; i < directory->count; i++) {
        const ExifEntry *entry = directory->entries[i];
        append_number(table, entry->tag, 2);
        append_number(table, entry->format, 2);
        append_number(table, entry->components, word);
        if (entry->size <= word) {
            g_byte_array_append(table, entry->data, entry->size);
            append_number(table, 0, word - entry->size);
        } else {
            append_number(table, values_at + values->len, word);
            g_byte_array_append(values, entry->data, entry->size);
            append_number(values, 0, entry->size % 2);
        }
    }
    append_number(table, 0, word);
    return file_write(fd, table->data, table->len) && file_write(fd, values->data, values->len) &&
           TIFFSetField(tiff, tag, start);
}

static void write_tag(TIFF *tiff, const ExifEntry *entry)
{
    const TIFFFieldInfo unknown = {
        entry->tag,   TIFF_VARIABLE2, TIFF_VARIABLE2, (TIFFDataType)entry->format,
        FIELD_CUSTOM, TRUE,           TRUE,           (char *)"EXIF"};

    if (!TIFFFindField(tiff, entry->tag, TIFF_ANY) && entry->format <= EXIF_FORMAT_LONG)
        TIFFMergeFieldInfo(tiff, &unknown, 1);
    const TIFFField *field = TIFFFindField(tiff, entry->tag, TIFF_ANY);
    if (field && TIFFFieldPassCount(field) &&
        TIFFFieldSetGetSize(field) == exif_format_get_size(entry->format)) {
        TIFFSetField(tiff, entry->tag, (guint32)entry->components, entry->data);
    } else if (field && !TIFFFieldPassCount(field) && TIFFFieldDataType(field) == TIFF_ASCII) {
        /* A copyright may be two texts, the photographer's and the editor's. */
        g_autoptr(GString) text = g_string_new_len((const char *)entry->data, entry->size);
        for (gsize i = 0; entry->tag == EXIF_TAG_COPYRIGHT && i < text->len; i++)
            if (!text->str[i] && text->str[i + 1])
                text->str[i] = ' ';
        TIFFSetField(tiff, entry->tag, text->str);
    }
}

static gboolean write_exif(TIFF *tiff, GBytes *block)
{
    g_autoptr(ExifData) exif = exif_parse(block);

    if (exif_remove_fixed_note(exif))
        exif_remark_on_note();
    /* libvips writes a TIFF in this machine's byte order. */
    if (exif_data_get_byte_order(exif) != EXIF_NATIVE_ORDER)
        exif_swap_comment(exif);
    exif_data_set_byte_order(exif, EXIF_NATIVE_ORDER);
    for (gsize i = 0; i < G_N_ELEMENTS(descriptive_tags); i++) {
        const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], descriptive_tags[i]);
        if (entry)
            write_tag(tiff, entry);
    }
    return write_directory(tiff, TIFFTAG_EXIFIFD, exif->ifd[EXIF_IFD_EXIF]) &&
           write_directory(tiff, TIFFTAG_GPSIFD, exif->ifd[EXIF_IFD_GPS]);
}

static gboolean write_block(TIFF *tiff, guint32 tag, GBytes *block)
{
    return !block ||
           TIFFSetField(tiff, tag, (guint32)g_bytes_get_size(block), g_bytes_get_data(block, NULL));
}

static gboolean amend_tiff(Fd fd, const Blocks *blocks)
{
    if (!blocks->exif && !blocks->xmp && !blocks->iptc && !blocks->resources)
        return TRUE;
    /* For a failure that is libtiff's own. */
    errno = EIO;
    TIFF *tiff = tiff_open(fd, TRUE);
    const gboolean written = tiff && write_exif(tiff, blocks->exif) &&
                             write_block(tiff, TIFFTAG_XMLPACKET, blocks->xmp) &&
                             write_block(tiff, TIFFTAG_RICHTIFFIPTC, blocks->iptc) &&
                             write_block(tiff, TIFFTAG_PHOTOSHOP, blocks->resources) &&
                             TIFFRewriteDirectory(tiff);
    const int cause = errno;

    if (tiff)
        TIFFCleanup(tiff);
    errno = cause;
    return written;
}

const Carrier tiff_carrier = {.read = read_tiff, .amend = amend_tiff, .holds_resources = TRUE};
