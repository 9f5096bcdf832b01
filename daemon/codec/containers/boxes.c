/* The formats that are made of ISO boxes: HEIF (with AVIF), JPEG 2000 and JPEG XL. */
#include "daemon/codec/containers/container.h"

#include "daemon/base/pipeline.h"
#include "daemon/base/remarks.h"
#include "vips-op/common/colorimetry.h"
#include "vips-op/common/meaning.h"

#include <libheif/heif.h>

typedef struct heif_context HeifFile;
typedef struct heif_image_handle HeifImage;
typedef struct heif_color_profile_nclx HeifNclx;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeifFile, heif_context_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeifImage, heif_image_handle_release)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeifNclx, heif_nclx_color_profile_free)

/* How many of the zeros from content on are in a box of this type. If no such box starts before
 * them, they have taken its place, and all count. */
static gint64 zeros_in_box(Reader *file, gint64 content, const char *type)
{
    enum {
        TO_END_OF_FILE = 0,
        LONG_SIZE_FOLLOWS = 1,
        BOX_HEAD = 8
    };
    gint64 end_of_last = file->size;

    for (gint64 at = 0; at < content;) {
        guint64 size = reader_number(file, at, 4, G_BIG_ENDIAN);
        if (size == LONG_SIZE_FOLLOWS)
            size = reader_number(file, at + BOX_HEAD, 8, G_BIG_ENDIAN);
        const gint64 end = size == TO_END_OF_FILE || size > (guint64)(file->size - at)
                               ? file->size
                               : at + MAX((gint64)size, BOX_HEAD);
        if (reader_matches(file, at + 4, type, 4))
            end_of_last = end;
        at = end;
    }
    return end_of_last - content;
}

/* *primary is for the caller to release. */
static HeifFile *open_heif(const Reader *file, HeifImage **primary, GError **error)
{
    g_autoptr(HeifFile) heif = heif_context_alloc();
    g_autofree char *name = pipeline_name_for(file->fd);
    struct heif_error result = heif_context_read_from_file(heif, name, NULL);

    if (!result.code)
        result = heif_context_get_primary_image_handle(heif, primary);
    if (!result.code)
        return g_steal_pointer(&heif);
    fail_incomplete(error, file->path, result.message);
    return NULL;
}

static gboolean is_alike(const HeifImage *a, const HeifImage *b)
{
    return heif_image_handle_get_width(a) == heif_image_handle_get_width(b) &&
           heif_image_handle_get_height(a) == heif_image_handle_get_height(b) &&
           heif_image_handle_has_alpha_channel(a) == heif_image_handle_has_alpha_channel(b) &&
           heif_image_handle_get_luma_bits_per_pixel(a) ==
               heif_image_handle_get_luma_bits_per_pixel(b);
}

/* The primary image is the picture. Others like it are its fellow pages; the rest, such as a
 * phone's stereo pair, only go with it. */
static void list_pages(HeifFile *heif, const HeifImage *primary, FileFacts *facts)
{
    const int count = heif_context_get_number_of_top_level_images(heif);
    g_autofree heif_item_id *ids = g_new(heif_item_id, count);

    heif_context_get_list_of_top_level_image_IDs(heif, ids, count);
    for (int page = 0; page < count; page++) {
        g_autoptr(HeifImage) image = NULL;
        if (heif_context_get_image_handle(heif, ids[page], &image).code ||
            !is_alike(image, primary)) {
            remark("a further image in the HEIF file differs from the main one in size or kind, "
                   "and is left out");
            continue;
        }
        g_array_append_val(facts->pages, page);
        if (heif_image_handle_is_primary_image(image))
            facts->main_page = page;
    }
}

static gboolean read_heif_facts(Reader *file, FileFacts *facts, GError **error)
{
    g_autoptr(HeifImage) primary = NULL;
    g_autoptr(HeifFile) heif = open_heif(file, &primary, error);
    g_autoptr(HeifNclx) nclx = NULL;

    if (!heif)
        return FALSE;
    list_pages(heif, primary, facts);
    facts->main_page_is_shown = TRUE;
    if (heif_image_handle_is_premultiplied_alpha(primary))
        g_array_append_vals(facts->extra_samples, (int[]){BHL_EXTRA_ASSOCIATED_ALPHA}, 1);
    if (heif_image_handle_get_nclx_color_profile(primary, &nclx).code)
        return TRUE;
    facts->lossless = nclx->matrix_coefficients == heif_matrix_coefficients_RGB_GBR;
    return bhl_profile_from_cicp(nclx->color_primaries, nclx->transfer_characteristics, FALSE,
                                 &facts->profile, error);
}

/* The most zeros that end a block of EXIF or XMP, which share a box with the pixels. */
static gint64 metadata_padding(const Reader *file)
{
    enum {
        MOST_BLOCKS = 8
    };
    g_autoptr(HeifImage) primary = NULL;
    g_autoptr(HeifFile) heif = open_heif(file, &primary, NULL);
    heif_item_id ids[MOST_BLOCKS];
    const int count =
        heif ? heif_image_handle_get_list_of_metadata_block_IDs(primary, NULL, ids, MOST_BLOCKS)
             : 0;
    gsize most = 0;

    for (int i = 0; i < count; i++) {
        const gsize size = heif_image_handle_get_metadata_size(primary, ids[i]);
        g_autofree guint8 *block = g_malloc0(size);
        gsize length = size;
        heif_image_handle_get_metadata(primary, ids[i], block);
        while (length && !block[length - 1])
            length--;
        most = MAX(most, length ? size - length : 0);
    }
    return (gint64)most;
}

/* HEVC, AV1 and JPEG 2000 all end their data with a bit that is set. */
static Tail judge_heif_tail(Reader *file, gint64 content)
{
    const gint64 excess = zeros_in_box(file, content, "mdat") - TAIL_LEAST_ZEROS;

    return excess < 0 || excess < metadata_padding(file) ? TAIL_WHOLE : TAIL_CUT;
}

static Tail judge_jp2_tail(Reader *file, gint64 content)
{
    return reader_has(file, content - 2, "\xff\xd9") ||
                   zeros_in_box(file, content, "jp2c") < TAIL_LEAST_ZEROS
               ? TAIL_WHOLE
               : TAIL_CUT;
}

/* A bare codestream has no boxes. In the other kind it is in one box or in parts. */
static Tail judge_jxl_tail(Reader *file, gint64 content)
{
    const gint64 zeros = reader_has(file, 4, "JXL ") ? MIN(zeros_in_box(file, content, "jxlc"),
                                                           zeros_in_box(file, content, "jxlp"))
                                                     : file->size - content;

    return zeros < TAIL_LEAST_ZEROS ? TAIL_WHOLE : tail_of_stream(zeros, file->size);
}

const Container container_heif = {.read_facts = read_heif_facts, .judge_tail = judge_heif_tail};
const Container container_jp2 = {.judge_tail = judge_jp2_tail};
const Container container_jxl = {.judge_tail = judge_jxl_tail};
