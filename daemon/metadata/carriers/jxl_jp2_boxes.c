/* JPEG XL and JPEG 2000 files are lists of boxes: a 32-bit size, a type and the content. A size of
 * 1 means that a 64-bit one follows the type, and 0 that the box runs to the end. */
#include "daemon/metadata/carriers/carrier.h"

#include <brotli/decode.h>

#define EXIF_UUID "JpgTiffExif->JP2"
#define XMP_UUID "\xbe\x7a\xcf\xcb\x97\xa9\x42\xe8\x9c\x71\x99\x94\x91\xe3\xaf\xac"
#define IPTC_UUID "\x33\xc7\xa4\xd2\xb8\x1d\x47\x23\xa0\xba\xf1\xa3\xe0\x97\xad\x38"
#define JXL_OPENING                                                                                \
    "\0\0\0\x0cJXL \r\n\x87\n\0\0\0\x14"                                                           \
    "ftypjxl \0\0\0\0jxl "

constexpr int BOX_HEADER = 8;
constexpr int LONG_BOX_HEADER = 16;
constexpr int UUID_BYTES = 16;

static GByteArray *decompressed(const guint8 *data, gsize size)
{
    g_autoptr(GByteArray) out = g_byte_array_new();
    BrotliDecoderState *decoder = BrotliDecoderCreateInstance(NULL, NULL, NULL);
    BrotliDecoderResult result = BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT;

    while (result == BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT && block_size_is_allowed(out->len)) {
        guint8 part[16384], *next = part;
        size_t room = sizeof part;
        result = BrotliDecoderDecompressStream(decoder, &size, &data, &room, &next, NULL);
        g_byte_array_append(out, part, next - part);
    }
    BrotliDecoderDestroyInstance(decoder);
    return result == BROTLI_DECODER_RESULT_SUCCESS ? g_steal_pointer(&out) : NULL;
}

static void read_box(const void *type, const guint8 *data, gsize size, Blocks *blocks)
{
    const gboolean uuid = !memcmp(type, "uuid", 4) && size > UUID_BYTES;

    if (!memcmp(type, "Exif", 4))
        block_offer_exif(blocks, data, size);
    else if (!memcmp(type, "xml ", 4))
        block_offer_xml(blocks, data, size);
    else if (uuid && !memcmp(data, EXIF_UUID, UUID_BYTES))
        block_offer_exif(blocks, data + UUID_BYTES, size - UUID_BYTES);
    else if (uuid && !memcmp(data, XMP_UUID, UUID_BYTES))
        block_offer(&blocks->xmp, data + UUID_BYTES, size - UUID_BYTES);
    else if (uuid && !memcmp(data, IPTC_UUID, UUID_BYTES))
        block_offer(&blocks->iptc, data + UUID_BYTES, size - UUID_BYTES);
}

static void read_content(const char *type, GBytes *content, Blocks *blocks)
{
    gsize size = 0;
    const guint8 *data = g_bytes_get_data(content, &size);

    if (!g_str_equal(type, "brob")) {
        read_box(type, data, size, blocks);
        return;
    }
    /* A compressed box starts with its true type. */
    g_autoptr(GByteArray) plain = size > 4 ? decompressed(data + 4, size - 4) : NULL;
    if (plain)
        read_box(data, plain->data, plain->len, blocks);
}

static void read_boxes(Fd fd, Blocks *blocks)
{
    static const char *const wanted[] = {"Exif", "xml ", "uuid", "brob", NULL};
    const guint64 end = MAX(lseek(fd, 0, SEEK_END), 0);
    guint8 header[LONG_BOX_HEADER] = {};
    char type[5] = {};

    for (guint64 at = 0, size = 0; pread(fd, header, sizeof header, (off_t)at) >= BOX_HEADER;
         at += size) {
        size = get_be32(header);
        const guint64 skipped = size == 1 ? LONG_BOX_HEADER : BOX_HEADER;
        if (size == 1)
            size = (guint64)get_be32(header + 8) << 32 | get_be32(header + 12);
        else if (size == 0)
            size = end - at;
        if (size < skipped || size > end - at)
            return;
        memcpy(type, header + 4, 4);
        g_autoptr(GBytes) content =
            g_strv_contains(wanted, type) ? block_read(fd, at + skipped, size - skipped) : NULL;
        if (content)
            read_content(type, content, blocks);
    }
}

/* start is the type and any bytes that precede the block. */
static void append_box(GByteArray *out, const char *start, gsize size, GBytes *block)
{
    if (!block)
        return;
    append_be32(out, 4 + size + g_bytes_get_size(block));
    g_byte_array_append(out, (const guint8 *)start, size);
    append_bytes(out, block);
}

/* The saver writes a bare codestream or, with newer libraries, boxes with an EXIF of its own. */
static GByteArray *with_blocks(const GByteArray *file, const Blocks *blocks)
{
    g_autoptr(GByteArray) out = g_byte_array_new();
    const gboolean boxed = file->len >= BOX_HEADER && !memcmp(file->data, JXL_OPENING, BOX_HEADER);
    gsize at = 0;

    if (!boxed)
        g_byte_array_append(out, (const guint8 *)JXL_OPENING, sizeof JXL_OPENING - 1);
    while (boxed && at + BOX_HEADER <= file->len) {
        const guint8 *box = file->data + at;
        const gsize size = get_be32(box);
        if (size < BOX_HEADER || size > file->len - at)
            break;
        const gboolean compressed = size >= BOX_HEADER + 4 && !memcmp(box + 4, "brob", 4);
        if (!blocks->exif || memcmp(box + (compressed ? BOX_HEADER : 4), "Exif", 4) != 0)
            g_byte_array_append(out, box, size);
        at += size;
    }
    append_box(out, "Exif\0\0\0\0", 8, blocks->exif);
    append_box(out, "xml ", 4, blocks->xmp);
    if (!boxed) {
        append_be32(out, BOX_HEADER + file->len);
        g_byte_array_append(out, (const guint8 *)"jxlc", 4);
    }
    return g_byte_array_append(g_steal_pointer(&out), file->data + at, file->len - at);
}

static gboolean amend_jxl(Fd fd, const Blocks *blocks)
{
    return blocks_rewrite_file(fd, blocks, with_blocks);
}

static gboolean amend_jp2(Fd fd, const Blocks *blocks)
{
    g_autoptr(GByteArray) boxes = g_byte_array_new();

    append_box(boxes, "uuid" EXIF_UUID, 4 + UUID_BYTES, blocks->exif);
    append_box(boxes, "uuid" XMP_UUID, 4 + UUID_BYTES, blocks->xmp);
    return lseek(fd, 0, SEEK_END) >= 0 && file_write(fd, boxes->data, boxes->len);
}

const Carrier jxl_carrier = {.read = read_boxes, .amend = amend_jxl};
const Carrier jp2_carrier = {.read = read_boxes, .amend = amend_jp2};
