/* libjpeg only warns of damage that leaves rows grey, but it also warns of harmless oddities, and
 * libvips can fail on all warnings or on none. So an odd file is checked here first. */
#include "daemon/codec/containers/container.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

enum {
    BLOCK = 16384,
    END_OF_IMAGE = 0xd9
};

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr source;
    jmp_buf escape;
    Reader *file;
    gint64 read_to, first_scan; /* first_scan is 0 while the header is being read */
    gboolean odd;
    JOCTET block[BLOCK];
} Decoder;

static gint64 position(const Decoder *decoder)
{
    return decoder->read_to - (gint64)decoder->source.bytes_in_buffer;
}

static void give_up(j_common_ptr jpeg)
{
    longjmp(((Decoder *)jpeg)->escape, 1);
}

static void judge_message(j_common_ptr jpeg, int level)
{
    Decoder *decoder = (Decoder *)jpeg;
    const int code = jpeg->err->msg_code;

    if (level >= 0)
        return;
    /* Spare bytes after a scan are padding if they are zeros. Otherwise the decoder lost its way.
     */
    if (decoder->first_scan && code != JWRN_NOT_SEQUENTIAL &&
        !(code == JWRN_EXTRANEOUS_DATA && reader_has(decoder->file, position(decoder) - 1, "\0")))
        give_up(jpeg);
    decoder->odd = TRUE;
}

static boolean refill(j_decompress_ptr jpeg)
{
    Decoder *decoder = (Decoder *)jpeg;
    const gsize count = reader_get(decoder->file, decoder->read_to, decoder->block, BLOCK);

    if (!count)
        give_up((j_common_ptr)jpeg);
    decoder->read_to += (gint64)count;
    decoder->source.next_input_byte = decoder->block;
    decoder->source.bytes_in_buffer = count;
    return TRUE;
}

static void skip(j_decompress_ptr jpeg, long count)
{
    Decoder *decoder = (Decoder *)jpeg;

    decoder->read_to = position(decoder) + count;
    decoder->source.bytes_in_buffer = 0;
}

static void do_nothing([[maybe_unused]] j_decompress_ptr jpeg)
{
}

static void decoder_free(Decoder *decoder)
{
    jpeg_destroy_decompress(&decoder->jpeg);
    g_free(decoder);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decoder, decoder_free)

static gboolean read_header(Decoder *decoder, Reader *file)
{
    decoder->file = file;
    decoder->jpeg.err = jpeg_std_error(&decoder->errors);
    decoder->errors.error_exit = give_up;
    decoder->errors.emit_message = judge_message;
    decoder->source =
        (struct jpeg_source_mgr){NULL, 0, do_nothing, refill, skip, jpeg_resync_to_restart};
    if (setjmp(decoder->escape))
        return FALSE;
    jpeg_create_decompress(&decoder->jpeg);
    decoder->jpeg.src = &decoder->source;
    jpeg_read_header(&decoder->jpeg, TRUE);
    decoder->first_scan = position(decoder);
    return TRUE;
}

/* At an eighth of the size, which leaves little work but the entropy decoding. */
static gboolean decodes_whole(Decoder *decoder)
{
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;

    if (setjmp(decoder->escape))
        return FALSE;
    jpeg->scale_num = 1;
    jpeg->scale_denom = DCTSIZE;
    jpeg_start_decompress(jpeg);
    JSAMPARRAY row = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE,
                                             jpeg->output_width * jpeg->output_components, 1);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, row, 1);
    return TRUE;
}

/* Whether the scans reach their end marker. Sets *padded if two zeros precede any marker. */
static gboolean find_end(const Decoder *decoder, gboolean *padded)
{
    guint8 block[2 + BLOCK + 1];

    for (gint64 at = decoder->first_scan; at < decoder->file->size; at += BLOCK) {
        const guint8 *end = block + 2 + BLOCK;
        reader_get(decoder->file, at - 2, block, sizeof block);
        for (const guint8 *p = block + 2; (p = memchr(p, 0xff, end - p)); p++) {
            *padded |= p[1] && !p[-1] && !p[-2];
            if (p[1] == END_OF_IMAGE)
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean read_facts(Reader *file, FileFacts *facts, [[maybe_unused]] GError **error)
{
    g_autoptr(Decoder) decoder = g_new0(Decoder, 1);
    const struct jpeg_decompress_struct *jpeg = &decoder->jpeg;

    facts->warning_is_damage = TRUE;
    if (!read_header(decoder, file))
        return TRUE;
    if (jpeg->progressive_mode)
        find_end(decoder, &decoder->odd);
    else /* Samsung's phones leave zeros in these fields, which such a scan does not use. */
        decoder->odd |= jpeg->Ss || jpeg->Se != DCTSIZE2 - 1 || jpeg->Ah || jpeg->Al;
    facts->warning_is_damage = !decoder->odd || !decodes_whole(decoder);
    return TRUE;
}

/* Cameras pad the file, and phones append videos and notes of their own. */
static Tail judge_tail(Reader *file, gint64 content)
{
    g_autoptr(Decoder) decoder = g_new0(Decoder, 1);

    return read_header(decoder, file) &&
                   (reader_has(file, content - 2, "\xff\xd9") || find_end(decoder, &decoder->odd))
               ? TAIL_WHOLE
               : TAIL_CUT;
}

const Container container_jpeg = {.read_facts = read_facts, .judge_tail = judge_tail};
