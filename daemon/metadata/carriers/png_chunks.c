#include "daemon/metadata/carriers/carrier.h"
#include "daemon/metadata/iptc.h"

#include <zlib.h>

#define XMP_KEYWORD "XML:com.adobe.xmp"
#define RAW_PROFILE "Raw profile type "

/* A chunk is a 32-bit size, a type, the content and a checksum. libpng would have to decode the
 * pixels to reach the chunks that follow them, where ImageMagick puts its own. */
constexpr int SIGNATURE_BYTES = 8;
constexpr int CHUNK_HEADER = 8;
constexpr int CHUNK_FRAME = 12;

static GString *inflated(const char *data, gsize size)
{
    g_autoptr(GString) text = g_string_new(NULL);
    z_stream stream = {.next_in = (Bytef *)data, .avail_in = size};
    int status = inflateInit(&stream);

    while (status == Z_OK && block_size_is_allowed(text->len)) {
        char part[16384];
        stream.next_out = (Bytef *)part;
        stream.avail_out = sizeof part;
        status = inflate(&stream, Z_NO_FLUSH);
        g_string_append_len(text, part, (char *)stream.next_out - part);
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END ? g_steal_pointer(&text) : NULL;
}

/* After the keyword, zTXt has a method, and iTXt a flag, a method, a language and a translation. */
static GString *text_of(const char *type, const char *data, gsize size)
{
    const char *end = data + size, *at = memchr(data, 0, size);

    if (!at || end - at <= (*type == 'i' ? 4 : 1))
        return NULL;
    at++;
    const gboolean compressed = *type == 'z' || (*type == 'i' && *at);
    if (*type == 'i' &&
        (!(at = memchr(at + 2, 0, end - at - 2)) || !(at = memchr(at + 1, 0, end - at - 1))))
        return NULL;
    at += *type != 't';
    return compressed ? inflated(at, end - at) : g_string_new_len(at, end - at);
}

/* ImageMagick's and ExifTool's form: a line with a name, one with a size, and hexadecimal. */
static void read_raw_profile(const char *kind, const char *text, Blocks *blocks)
{
    g_autoptr(GByteArray) raw = g_byte_array_new();
    const char *digits = *text ? strchr(text + 1, '\n') : NULL;

    digits = digits ? strchr(digits + 1, '\n') : NULL;
    for (; digits && digits[0] && digits[1]; digits++)
        if (g_ascii_isxdigit(digits[0])) {
            const guint8 byte =
                g_ascii_xdigit_value(digits[0]) << 4 | (g_ascii_xdigit_value(digits[1]) & 15);
            g_byte_array_append(raw, &byte, 1);
            digits++;
        }
    if (!raw->len)
        return;
    if (g_str_equal(kind, "exif") || g_str_equal(kind, "APP1"))
        block_offer_exif(blocks, raw->data, raw->len);
    else if (g_str_equal(kind, "xmp"))
        block_offer(&blocks->xmp, raw->data, raw->len);
    else if (g_str_equal(kind, "iptc") || g_str_equal(kind, "8bim"))
        block_offer(*raw->data == '8' ? &blocks->resources : &blocks->iptc, raw->data, raw->len);
}

/* PNG's own credits are gathered as IPTC, which every output can take in some form. */
static void read_text(const char *type, GBytes *chunk, Blocks *blocks, GByteArray *credits)
{
    static const struct {
        const char *keyword;
        guint dataset;
    } pairs[] = {{"Title", IPTC_TITLE},
                 {"Author", IPTC_CREATOR},
                 {"Copyright", IPTC_COPYRIGHT},
                 {"Description", IPTC_CAPTION}};
    gsize size = 0;
    const char *keyword = g_bytes_get_data(chunk, &size);
    g_autoptr(GString) text = text_of(type, keyword, size);

    if (!text)
        return;
    if (g_str_equal(keyword, XMP_KEYWORD))
        block_offer(&blocks->xmp, text->str, text->len);
    else if (g_str_has_prefix(keyword, RAW_PROFILE))
        read_raw_profile(keyword + strlen(RAW_PROFILE), text->str, blocks);
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (!g_ascii_strcasecmp(keyword, pairs[i].keyword)) {
            /* tEXt is Latin-1 by the standard, but ImageMagick writes UTF-8 there. */
            g_autofree char *utf8 =
                g_utf8_validate(text->str, -1, NULL)
                    ? g_strdup(text->str)
                    : g_convert(text->str, -1, "UTF-8", "ISO-8859-1", NULL, NULL, NULL);
            iptc_append(credits, pairs[i].dataset, utf8 ? utf8 : "");
        }
}

static void read_png(Fd fd, Blocks *blocks)
{
    static const char *const texts[] = {"tEXt", "zTXt", "iTXt", NULL};
    g_autoptr(GByteArray) credits = g_byte_array_new();
    char header[CHUNK_HEADER + 1] = {};
    const char *type = header + 4;

    for (off_t at = SIGNATURE_BYTES; pread(fd, header, CHUNK_HEADER, at) == CHUNK_HEADER &&
                                     g_ascii_isalpha(*type) && !g_str_equal(type, "IEND");
         at += CHUNK_FRAME + (off_t)get_be32(header)) {
        const gboolean exif = g_str_equal(type, "eXIf");
        g_autoptr(GBytes) chunk = exif || g_strv_contains(texts, type)
                                      ? block_read(fd, at + CHUNK_HEADER, get_be32(header))
                                      : NULL;
        if (chunk && exif)
            block_offer_exif(blocks, g_bytes_get_data(chunk, NULL), g_bytes_get_size(chunk));
        else if (chunk)
            read_text(type, chunk, blocks, credits);
    }
    block_offer(&blocks->credits, credits->data, credits->len);
}

/* start is the type and any bytes that precede the block. */
static void append_chunk(GByteArray *out, const char *start, gsize size, GBytes *block)
{
    if (!block)
        return;
    append_be32(out, size - 4 + g_bytes_get_size(block));
    const guint first = out->len;
    g_byte_array_append(out, (const guint8 *)start, size);
    append_bytes(out, block);
    append_be32(out, crc32(0, out->data + first, out->len - first));
}

/* The blocks go just before the pixels, and replace the saver's EXIF. */
static GByteArray *splice_png(const GByteArray *head, const Blocks *blocks)
{
    static const char xmp_start[] = "iTXt" XMP_KEYWORD "\0\0\0\0";
    g_autoptr(GByteArray) out = g_byte_array_new();
    gsize at = SIGNATURE_BYTES;

    if (head->len < at)
        return NULL;
    g_byte_array_append(out, head->data, at);
    for (;;) {
        if (at + CHUNK_HEADER > head->len)
            return NULL;
        const guint8 *chunk = head->data + at;
        const gsize length = CHUNK_FRAME + (gsize)get_be32(chunk);
        if (!memcmp(chunk + 4, "IDAT", 4))
            break;
        if (at + length <= head->len && (!blocks->exif || memcmp(chunk + 4, "eXIf", 4) != 0))
            g_byte_array_append(out, chunk, length);
        at += length;
    }
    append_chunk(out, "eXIf", 4, blocks->exif);
    append_chunk(out, xmp_start, sizeof xmp_start, blocks->xmp);
    return g_byte_array_append(g_steal_pointer(&out), head->data + at, head->len - at);
}

const Carrier png_carrier = {.read = read_png, .splice = splice_png};
