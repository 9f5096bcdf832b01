#include "daemon/base/remarks.h"
#include "daemon/metadata/carriers/carrier.h"
#include "vips-op/common/metadata/photoshop.h"
#include "vips-op/common/metadata/xmp.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#define XMP_LABEL "http://ns.adobe.com/xap/1.0/"
#define EXTENSION_LABEL "http://ns.adobe.com/xmp/extension/"

constexpr int APP1 = JPEG_APP0 + 1;
constexpr int APP13 = JPEG_APP0 + 13;
constexpr int SEGMENT_BYTES = 65533;
/* XMP that is too large for one segment goes on in others. After its label, each has the MD5
 * digest of the whole extension in hexadecimal, the extension's size, and its own offset. */
constexpr int DIGEST_BYTES = 32;
constexpr int EXTENSION_HEADER = DIGEST_BYTES + 8;
/* What the XMP specification allows in the first segment, and room there to name the digest. */
constexpr int PACKET_BYTES = 65502;
constexpr int NOTE_BYTES = 512;

static const BhlXmpProperty extension_note = {BHL_XMP_NOTE, "xmpNote", "HasExtendedXMP"};

/* The segment's content after label and its NUL, or NULL if it is of another kind. */
static const guint8 *content_of(jpeg_saved_marker_ptr segment, int marker, const char *label,
                                gsize *size)
{
    const gsize skipped = strlen(label) + 1;

    if (segment->marker != marker || segment->data_length <= skipped ||
        memcmp(segment->data, label, skipped) != 0)
        return NULL;
    *size = segment->data_length - skipped;
    return segment->data + skipped;
}

/* The parts may come in any order. */
static GBytes *join_extension(jpeg_saved_marker_ptr segments, const char *digest)
{
    g_autofree guint8 *whole = NULL;
    gsize total = 0, found = 0, size = 0;

    for (jpeg_saved_marker_ptr segment = segments; segment; segment = segment->next) {
        const guint8 *part = content_of(segment, APP1, EXTENSION_LABEL, &size);
        if (!part || size <= EXTENSION_HEADER ||
            (digest && g_ascii_strncasecmp((const char *)part, digest, DIGEST_BYTES)))
            continue;
        if (!whole) {
            total = get_be32(part + DIGEST_BYTES);
            whole = block_size_is_allowed(total) ? g_malloc0(total) : NULL;
        }
        const gsize at = get_be32(part + DIGEST_BYTES + 4);
        size -= EXTENSION_HEADER;
        if (!whole || at > total || size > total - at)
            return NULL;
        memcpy(whole + at, part + EXTENSION_HEADER, size);
        found += size;
    }
    return whole && found >= total ? g_bytes_new_take(g_steal_pointer(&whole), total) : NULL;
}

/* Returns FALSE if there is none that can be read. */
static gboolean merge_xmp(GBytes **packet, GBytes *more)
{
    g_autoptr(BhlXmp) other = more ? bhl_xmp_parse(more) : NULL;
    g_autoptr(BhlXmp) xmp = other ? bhl_xmp_parse(*packet) : NULL;

    if (!xmp)
        return FALSE;
    bhl_xmp_merge(xmp, other);
    block_replace(packet, bhl_xmp_packet(xmp));
    return TRUE;
}

static void read_extension(jpeg_saved_marker_ptr segments, Blocks *blocks)
{
    g_autoptr(BhlXmp) xmp = bhl_xmp_parse(blocks->xmp);
    g_auto(GStrv) digest = xmp ? bhl_xmp_get(xmp, &extension_note) : NULL;
    g_autoptr(GBytes) extension = digest ? join_extension(segments, *digest) : NULL;

    if (!merge_xmp(&blocks->xmp, extension))
        remark("the source's extended XMP was left out, because it is damaged");
}

static void read_segments(jpeg_saved_marker_ptr segments, Blocks *blocks)
{
    g_autoptr(GByteArray) resources = g_byte_array_new();
    gboolean extended = FALSE;
    const guint8 *data = NULL;
    gsize size = 0;

    for (jpeg_saved_marker_ptr segment = segments; segment; segment = segment->next)
        if ((data = content_of(segment, APP1, EXIF_LABEL, &size)))
            block_offer_exif(blocks, data, size);
        else if ((data = content_of(segment, APP1, XMP_LABEL, &size)))
            block_offer(&blocks->xmp, data, size);
        else if ((data = content_of(segment, APP13, BHL_PHOTOSHOP_LABEL, &size)))
            g_byte_array_append(resources, data, size);
        else if (content_of(segment, APP1, EXTENSION_LABEL, &size))
            extended = TRUE;
    block_offer(&blocks->resources, resources->data, resources->len);
    if (extended)
        read_extension(segments, blocks);
}

static void give_up(j_common_ptr decoder)
{
    longjmp(*(jmp_buf *)decoder->client_data, 1);
}

/* The loader reads the same header, and reports on it. */
static void keep_quiet([[maybe_unused]] j_common_ptr decoder)
{
}

static void read_header(j_decompress_ptr decoder, FILE *file)
{
    jmp_buf failure;

    decoder->client_data = &failure;
    if (!setjmp(failure)) {
        jpeg_create_decompress(decoder);
        jpeg_stdio_src(decoder, file);
        jpeg_save_markers(decoder, APP1, G_MAXUINT16);
        jpeg_save_markers(decoder, APP13, G_MAXUINT16);
        jpeg_read_header(decoder, TRUE);
    }
    decoder->client_data = NULL;
}

static void read_jpeg(Fd fd, Blocks *blocks)
{
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct decoder = {.err = jpeg_std_error(&errors)};
    const Fd own = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    FILE *file = own < 0 ? NULL : fdopen(own, "rb");

    if (!file) {
        if (own >= 0)
            close(own);
        return;
    }
    errors.error_exit = give_up;
    errors.output_message = keep_quiet;
    read_header(&decoder, file);
    read_segments(decoder.marker_list, blocks);
    jpeg_destroy_decompress(&decoder);
    fclose(file);
}

static void open_segment(GByteArray *out, int marker, const char *label, gsize label_size,
                         gsize size)
{
    append_be32(out, (0xff00U | marker) << 16 | (2 + label_size + size));
    g_byte_array_append(out, (const guint8 *)label, label_size);
}

static void append_extension(GByteArray *out, GBytes *extension, const char *digest)
{
    const gsize most = SEGMENT_BYTES - sizeof EXTENSION_LABEL - EXTENSION_HEADER;
    gsize size = 0;
    const guint8 *data = g_bytes_get_data(extension, &size);

    for (gsize at = 0; at < size; at += most) {
        const gsize part = MIN(most, size - at);
        open_segment(out, APP1, EXTENSION_LABEL, sizeof EXTENSION_LABEL, EXTENSION_HEADER + part);
        g_byte_array_append(out, (const guint8 *)digest, DIGEST_BYTES);
        append_be32(out, size);
        append_be32(out, at);
        g_byte_array_append(out, data + at, part);
    }
}

static void append_xmp(GByteArray *out, GBytes *whole)
{
    g_autoptr(BhlXmp) xmp = g_bytes_get_size(whole) > PACKET_BYTES ? bhl_xmp_parse(whole) : NULL;
    g_autoptr(GBytes) extension = xmp ? bhl_xmp_split(xmp, PACKET_BYTES - NOTE_BYTES) : NULL;
    g_autofree char *digest = NULL;

    if (extension) {
        g_autofree char *lower = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, extension);
        digest = g_ascii_strup(lower, -1);
        bhl_xmp_set(xmp, &extension_note, (const char *[]){digest, NULL});
    }
    g_autoptr(GBytes) packet = xmp ? bhl_xmp_packet(xmp) : g_bytes_ref(whole);
    if (g_bytes_get_size(packet) > PACKET_BYTES) {
        remark("the XMP was left out, because it cannot be divided into a JPEG's segments");
        return;
    }
    open_segment(out, APP1, XMP_LABEL, sizeof XMP_LABEL, g_bytes_get_size(packet));
    append_bytes(out, packet);
    if (extension)
        append_extension(out, extension, digest);
}

static void append_resources(GByteArray *out, const Blocks *blocks)
{
    const gsize most = SEGMENT_BYTES - sizeof BHL_PHOTOSHOP_LABEL;
    g_autoptr(GByteArray) list = g_byte_array_new();

    if (blocks->iptc)
        bhl_photoshop_append(list, BHL_PHOTOSHOP_IPTC, blocks->iptc);
    append_bytes(list, blocks->resources);
    for (gsize at = 0; at < list->len; at += most) {
        const gsize part = MIN(most, list->len - at);
        open_segment(out, APP13, BHL_PHOTOSHOP_LABEL, sizeof BHL_PHOTOSHOP_LABEL, part);
        g_byte_array_append(out, list->data + at, part);
    }
}

/* The blocks follow the saver's JFIF segment, and replace its EXIF one. */
static GByteArray *splice_jpeg(const GByteArray *head, const Blocks *blocks)
{
    g_autoptr(GByteArray) out = g_byte_array_new();
    gsize at = 2;

    if (head->len < at)
        return NULL;
    g_byte_array_append(out, head->data, at);
    for (;;) {
        if (at + 4 > head->len)
            return NULL;
        const int marker = head->data[at + 1];
        const gsize length = 2 + (get_be32(head->data + at) & G_MAXUINT16);
        if (marker != JPEG_APP0 && marker != APP1)
            break;
        if (at + length <= head->len && (marker == JPEG_APP0 || !blocks->exif))
            g_byte_array_append(out, head->data + at, length);
        at += length;
    }
    if (blocks->exif) {
        open_segment(out, APP1, EXIF_LABEL, sizeof EXIF_LABEL, g_bytes_get_size(blocks->exif));
        append_bytes(out, blocks->exif);
    }
    if (blocks->xmp)
        append_xmp(out, blocks->xmp);
    append_resources(out, blocks);
    return g_byte_array_append(g_steal_pointer(&out), head->data + at, head->len - at);
}

const Carrier jpeg_carrier = {.read = read_jpeg, .splice = splice_jpeg, .holds_resources = TRUE};
