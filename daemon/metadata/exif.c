#include "daemon/metadata/exif.h"

#include "daemon/base/remarks.h"

#include <stdlib.h>
#include <string.h>

enum {
    TAG_PADDING = 0xea1c,
    /* A JPEG segment's, after the label. libexif reads no further in any format. */
    MOST_EXIF_BYTES = 65527,
    FORMAT_UTF8 = 129,
    HEADER_BYTES = 8,
    ENTRY_BYTES = 12,
    /* A value of up to this many bytes is kept in its entry. */
    INLINE_BYTES = 4,
};

/* libexif would drop EXIF 3.0's UTF-8 values. As ASCII ones they keep their bytes, and UTF-8 is
 * what readers make of those. pointer is where the directory's offset lies. */
static void retype_utf8(guint8 *block, gsize size, gsize pointer, gboolean is_first)
{
    const ExifByteOrder order = *block == 'I' ? EXIF_BYTE_ORDER_INTEL : EXIF_BYTE_ORDER_MOTOROLA;
    const gsize start = exif_get_long(block + pointer, order);
    guint left = start + 2 <= size ? exif_get_short(block + start, order) : 0;

    for (gsize at = start + 2; left > 0 && at + ENTRY_BYTES <= size; left--, at += ENTRY_BYTES)
        if (exif_get_short(block + at + 2, order) == FORMAT_UTF8) {
            exif_set_short(block + at + 2, order, EXIF_FORMAT_ASCII);
        } else if (is_first && exif_get_short(block + at, order) == EXIF_TAG_EXIF_IFD_POINTER) {
            retype_utf8(block, size, at + ENTRY_BYTES - INLINE_BYTES, FALSE);
            is_first = FALSE;
        }
}

ExifData *exif_parse(GBytes *block)
{
    ExifData *exif = exif_data_new();
    g_autoptr(GByteArray) labelled = g_byte_array_new();

    exif_data_unset_option(exif, EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
    exif_data_unset_option(exif, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_set_option(exif, EXIF_DATA_OPTION_DONT_CHANGE_MAKER_NOTE);
    exif_data_set_byte_order(exif, EXIF_NATIVE_ORDER);
    g_byte_array_append(labelled, (const guint8 *)EXIF_LABEL, sizeof EXIF_LABEL);
    append_bytes(labelled, block);
    if (block && g_bytes_get_size(block) >= HEADER_BYTES) {
        retype_utf8(labelled->data + sizeof EXIF_LABEL, g_bytes_get_size(block), 4, TRUE);
        exif_data_load_data(exif, labelled->data, labelled->len);
    }
    /* The thumbnail shows the old colours. */
    exif_empty(exif->ifd[EXIF_IFD_1]);
    g_clear_pointer(&exif->data, free);
    exif->size = 0;
    return exif;
}

ExifEntry *exif_put(ExifContent *directory, guint tag, ExifFormat format, gsize count,
                    const void *values)
{
    ExifEntry *entry = exif_entry_new();

    exif_remove(directory, tag);
    entry->tag = tag;
    entry->format = format;
    entry->components = count;
    entry->size = count * exif_format_get_size(format);
    /* GLib's allocator is the system's, with which libexif frees it. */
    entry->data = values ? g_memdup2(values, entry->size) : g_malloc0(entry->size);
    exif_content_add_entry(directory, entry);
    exif_entry_unref(entry);
    return entry;
}

void exif_put_integer(ExifContent *directory, guint tag, ExifFormat format, guint32 value)
{
    const ExifByteOrder order = exif_data_get_byte_order(directory->parent);
    ExifEntry *entry = exif_put(directory, tag, format, 1, NULL);

    if (format == EXIF_FORMAT_SHORT)
        exif_set_short(entry->data, order, value);
    else
        exif_set_long(entry->data, order, value);
}

void exif_remove(ExifContent *directory, guint tag)
{
    exif_content_remove_entry(directory, exif_content_get_entry(directory, tag));
}

void exif_empty(ExifContent *directory)
{
    for (guint i = directory->count; i > 0; i--)
        exif_content_remove_entry(directory, directory->entries[i - 1]);
}

static gboolean starts_with(const ExifEntry *entry, const char *start, gsize size)
{
    return entry && entry->size >= size && !memcmp(entry->data, start, size);
}

void exif_swap_comment(ExifData *exif)
{
    static const char label[] = "UNICODE";
    ExifEntry *comment = exif_content_get_entry(exif->ifd[EXIF_IFD_EXIF], EXIF_TAG_USER_COMMENT);

    if (starts_with(comment, label, sizeof label))
        exif_array_set_byte_order(EXIF_FORMAT_SHORT, comment->data + sizeof label,
                                  (comment->size - sizeof label) / 2, EXIF_BYTE_ORDER_INTEL,
                                  EXIF_BYTE_ORDER_MOTOROLA);
}

/* NULL if there is none, or if it is of a kind that has its own byte order and counts its offsets
 * from its own start. */
static ExifEntry *fixed_note(ExifData *exif)
{
#define SIGNATURE(text) {text, sizeof(text) - 1}
    static const struct {
        const char *text;
        gsize size;
    } movable[] = {SIGNATURE("Apple iOS\0"), SIGNATURE("Nikon\0\2"),   SIGNATURE("FUJIFILM"),
                   SIGNATURE("OLYMPUS\0"),   SIGNATURE("OM SYSTEM\0"), SIGNATURE("PENTAX \0")};
#undef SIGNATURE
    ExifEntry *note = exif_content_get_entry(exif->ifd[EXIF_IFD_EXIF], EXIF_TAG_MAKER_NOTE);

    for (gsize i = 0; i < G_N_ELEMENTS(movable); i++)
        if (starts_with(note, movable[i].text, movable[i].size))
            return NULL;
    return note && note->size > INLINE_BYTES ? note : NULL;
}

gboolean exif_has_fixed_note(ExifData *exif)
{
    return fixed_note(exif) != NULL;
}

gboolean exif_remove_fixed_note(ExifData *exif)
{
    ExifEntry *note = fixed_note(exif);

    exif_content_remove_entry(exif->ifd[EXIF_IFD_EXIF], note);
    return note != NULL;
}

void exif_remark_on_note(void)
{
    remark("the camera's maker note was left out, because it would be unreadable in this file");
}

static GBytes *serialise(ExifData *exif)
{
    unsigned char *data = NULL;
    unsigned size = 0;

    exif_data_save_data(exif, &data, &size);
    const gsize label = MIN(size, sizeof EXIF_LABEL);
    return g_bytes_new_with_free_func(data + label, size - label, free, data);
}

static gssize offset_in(GBytes *block, const ExifEntry *entry)
{
    gsize size = 0;
    const char *data = g_bytes_get_data(block, &size);
    const char *found = memmem(data, size, entry->data, entry->size);

    return found ? found - data : -1;
}

/* libexif lays values out in the order of their entries, and sorts the directory afterwards. */
static void lay_out_first(ExifContent *directory, ExifEntry *entry)
{
    for (guint i = 0; i < directory->count; i++) {
        ExifEntry *displaced = directory->entries[i];
        directory->entries[i] = directory->entries[0];
        directory->entries[0] = displaced;
        if (displaced == entry)
            return;
    }
}

/* If the note does not fall where it was, it is put as early as it can be and padded up to there.
 */
static GBytes *serialise_with_note_at(ExifData *exif, ExifEntry *note, gssize wanted)
{
    ExifContent *directory = exif->ifd[EXIF_IFD_EXIF];
    g_autoptr(GBytes) block = serialise(exif);

    if (offset_in(block, note) != wanted) {
        lay_out_first(directory, note);
        block_replace(&block, serialise(exif));
    }
    const gssize padding = wanted - offset_in(block, note) - ENTRY_BYTES;
    if (padding == 0 || padding > INLINE_BYTES) {
        lay_out_first(directory, exif_put(directory, TAG_PADDING, EXIF_FORMAT_UNDEFINED,
                                          MAX(padding, INLINE_BYTES), NULL));
        block_replace(&block, serialise(exif));
        exif_remove(directory, TAG_PADDING);
    }
    return wanted >= 0 && offset_in(block, note) == wanted ? g_steal_pointer(&block) : NULL;
}

static void remove_largest(ExifData *exif)
{
    ExifEntry *largest = NULL;

    for (int i = 0; i < EXIF_IFD_COUNT; i++)
        for (guint k = 0; k < exif->ifd[i]->count; k++)
            if (!largest || exif->ifd[i]->entries[k]->size > largest->size)
                largest = exif->ifd[i]->entries[k];
    if (!largest)
        return;
    const char *name = exif_tag_get_name_in_ifd(largest->tag, exif_entry_get_ifd(largest));
    remark("the EXIF tag %s was left out, because EXIF holds only 64 KB",
           name ? name : "of a maker's own");
    exif_content_remove_entry(largest->parent, largest);
}

GBytes *exif_block(ExifData *exif, GBytes *original)
{
    exif_remove(exif->ifd[EXIF_IFD_0], TAG_PADDING);
    exif_remove(exif->ifd[EXIF_IFD_EXIF], TAG_PADDING);
    ExifEntry *note = fixed_note(exif);
    GBytes *block =
        note && original ? serialise_with_note_at(exif, note, offset_in(original, note)) : NULL;

    if (block && g_bytes_get_size(block) <= MOST_EXIF_BYTES)
        return block;
    if (exif_remove_fixed_note(exif))
        exif_remark_on_note();
    for (;;) {
        block_replace(&block, serialise(exif));
        if (!block || g_bytes_get_size(block) <= MOST_EXIF_BYTES)
            return block;
        remove_largest(exif);
    }
}
