#include "daemon/codec/sniff.h"

enum {
    BLOCK = 4096,
    SUSPECT_ZEROS = 512
};

/* The length of the file without the zeros at its end. */
static gint64 content_length(Fd fd, gint64 size)
{
    guint8 block[BLOCK];

    for (gint64 end = size; end > 0; end -= BLOCK) {
        const gint64 start = MAX(end - BLOCK, 0);
        for (gssize i = pread(fd, block, end - start, start); i > 0; i--)
            if (block[i - 1])
                return start + i;
    }
    return 0;
}

static gboolean has_bytes(Fd fd, gint64 at, const char *expected)
{
    char found[8];
    const gsize length = strlen(expected);

    return pread(fd, found, length, at) == (gssize)length && !memcmp(found, expected, length);
}

gboolean sniff_check_tail(const char *path, gboolean patient, GError **error)
{
    g_auto(Fd) fd = file_open(path, O_RDONLY, error);
    Stamp stamp;

    if (fd < 0)
        return FALSE;
    stamp_at(fd, "", &stamp);
    const gint64 length = content_length(fd, stamp.size);
    const gboolean jpeg = has_bytes(fd, 0, "\xff\xd8");
    /* Some cameras pad a JPEG after its end marker. */
    if (length > 0 &&
        (stamp.size - length < SUSPECT_ZEROS || (jpeg && has_bytes(fd, length - 2, "\xff\xd9"))))
        return TRUE;
    if (jpeg || length == 0)
        return fail(error, FAULT_INCOMPLETE,
                    "%s is only partly there; if the copy has stopped, copy it again", path);
    return patient || fail(error, FAULT_ZERO_TAIL,
                           "%s ends in zeros, as it would if it were still being copied; it will "
                           "be taken if it stays as it is",
                           path);
}

static guint32 read_number(Fd fd, gint64 at, int bytes, gboolean big_endian)
{
    guint8 data[4] = {0};
    guint32 number = 0;

    if (pread(fd, data, bytes, at) == bytes)
        for (int i = 0; i < bytes; i++)
            number = number << 8 | data[big_endian ? i : bytes - 1 - i];
    return number;
}

gboolean sniff_is_preview(Fd fd)
{
    enum {
        CLASSIC_TIFF = 42,
        NEW_SUBFILE_TYPE = 254, /* the lowest tag, so the first if it is there */
        REDUCED = 1
    };
    const gboolean big_endian = has_bytes(fd, 0, "MM");
    const gint64 entry = (gint64)read_number(fd, 4, 4, big_endian) + 2;

    return read_number(fd, 2, 2, big_endian) == CLASSIC_TIFF &&
           (has_bytes(fd, 8, "CR\x02") ||
            (read_number(fd, entry, 2, big_endian) == NEW_SUBFILE_TYPE &&
             read_number(fd, entry + 8, 4, big_endian) & REDUCED));
}

static gboolean webp_is_lossless(Fd fd)
{
    gint64 at = 12;

    for (int chunk = 0; chunk < 16 && !has_bytes(fd, at, "VP8 "); chunk++) {
        const gint64 length = read_number(fd, at + 4, 4, FALSE);
        if (has_bytes(fd, at, "VP8L"))
            return TRUE;
        /* A frame of an animation has its own chunks, after a header. */
        at += has_bytes(fd, at, "ANMF") ? 24 : 8 + length + length % 2;
    }
    return FALSE;
}

/* Lossless HEIF keeps RGB, so its colour box gives the matrix as 0, the identity. */
static gboolean heif_is_lossless(Fd fd)
{
    char head[BLOCK];
    const gssize length = pread(fd, head, sizeof head, 0);
    const char *box = length > 14 ? memmem(head, length - 6, "colrnclx", 8) : NULL;

    return box && !box[12] && !box[13];
}

gboolean sniff_is_lossless(Fd fd)
{
    return has_bytes(fd, 8, "WEBP") ? webp_is_lossless(fd)
                                    : has_bytes(fd, 4, "ftyp") && heif_is_lossless(fd);
}
