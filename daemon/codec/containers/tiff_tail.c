#include "daemon/codec/containers/tiff_tail.h"

#include "daemon/base/libtiff.h"

enum {
    /* Copies over a network arrive in multiples of this many bytes. */
    COPY_BLOCK = 65536,
    /* A shorter run of zeros is only a dark corner. */
    LEAST_ZEROS = 512,
    /* In pixels: how much of a row must be missing, and how much before that must not be black. */
    LEAST_MISSING = 4,
    LEAST_LIT = 32,
    /* Resampling and JPEG leave bytes up to this value along the edge of a black area. */
    FAINT = 2,
    /* The last row of a disc falls short of the one above by up to 2.4 times as much as that does
     * of the next. No smooth outline narrows faster. */
    MOST_NARROWING = 4,
    LONGEST_ROW = 1 << 26,
};

static gboolean is_within(int level, const guint8 *pixel, gint64 bytes)
{
    while (bytes && pixel[bytes - 1] <= level)
        bytes--;
    return !bytes;
}

/* Where the last pixel that is not black ends, in bytes from the start of the row. */
static gint64 extent(const guint8 *row, gint64 length, gint64 pixel)
{
    while (length >= pixel && is_within(0, row + length - pixel, pixel))
        length -= pixel;
    return length;
}

static gboolean is_mostly_lit(const guint8 *from, const guint8 *to, gint64 pixel)
{
    gint64 black = 0;

    for (const guint8 *p = from; p + pixel <= to; p += pixel)
        black += is_within(FAINT, p, pixel);
    return 10 * black * pixel <= to - from;
}

/* A border begins between rows, and a shape on black narrows by degrees. A copy stops anywhere, and
 * leaves a row that breaks off beneath rows that go on. */
static gboolean row_breaks_off(Reader *file, gint64 row_start, gint64 length, gint64 pixel)
{
    g_autofree guint8 *rows = g_malloc(3 * length);
    const guint8 *above = rows + length, *last = above + length;

    reader_get(file, row_start - 2 * length, rows, 3 * length);
    const gint64 end = extent(last, length, pixel), end_above = extent(above, length, pixel);
    const gint64 drift = ABS(extent(rows, length, pixel) - end_above);
    return end_above - end >= MOST_NARROWING * drift + LEAST_MISSING * pixel &&
           is_mostly_lit(above + end, above + end_above, pixel) &&
           is_mostly_lit(last + MAX(end - LEAST_LIT * pixel, 0), last + end, pixel);
}

/* The zeros start in the uncompressed strip or tile at start. */
static Tail judge_pixels(Reader *file, TIFF *tiff, gint64 start, gint64 content)
{
    const gint64 length = TIFFIsTiled(tiff) ? TIFFTileRowSize(tiff) : TIFFScanlineSize(tiff);
    guint32 width = 0;

    TIFFGetField(tiff, TIFFIsTiled(tiff) ? TIFFTAG_TILEWIDTH : TIFFTAG_IMAGEWIDTH, &width);
    /* A scan in black and white ends in the middle of any row. */
    if (!width || length < width || length > LONGEST_ROW || file->size - content < LEAST_ZEROS)
        return TAIL_UNSURE;
    const gint64 row_start = content - 1 - (content - 1 - start) % length;
    return content % COPY_BLOCK == 0 || (row_start >= 2 * length &&
                                         row_breaks_off(file, row_start, length, length / width))
               ? TAIL_CUT
               : TAIL_UNSURE;
}

static Tail judge_page(Reader *file, TIFF *tiff, gint64 content)
{
    const guint32 count = TIFFIsTiled(tiff) ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    guint16 compression = 0;
    guint64 exif = 0;
    Tail tail = TAIL_WHOLE;

    if (TIFFGetField(tiff, TIFFTAG_EXIFIFD, &exif) && exif >= (guint64)content)
        return TAIL_CUT;
    TIFFGetFieldDefaulted(tiff, TIFFTAG_COMPRESSION, &compression);
    for (guint32 i = 0; i < count; i++) {
        int lost = 0;
        const guint64 start = TIFFGetStrileOffsetWithErr(tiff, i, &lost);
        const guint64 end = start + TIFFGetStrileByteCount(tiff, i);
        if (lost)
            return TAIL_CUT;
        if (compression != COMPRESSION_NONE) {
            /* Even black compresses to something other than zeros. */
            if (end >= (guint64)content + TAIL_LEAST_ZEROS)
                return TAIL_CUT;
        } else if (end >= (guint64)content && start < (guint64)content)
            return judge_pixels(file, tiff, (gint64)start, content);
        else if (start >= (guint64)content)
            tail = TAIL_UNSURE;
    }
    return tail;
}

Tail tiff_judge_tail(Reader *file, gint64 content)
{
    g_autoptr(TIFF) tiff = tiff_open(file->fd, FALSE);
    Tail tail = TAIL_WHOLE;

    while (tiff) {
        const Tail page = judge_page(file, tiff, content);
        if (page == TAIL_CUT)
            break;
        if (page == TAIL_UNSURE)
            tail = page;
        if (TIFFLastDirectory(tiff))
            return tail;
        if (!TIFFReadDirectory(tiff))
            break;
    }
    return TAIL_CUT;
}
