#include "daemon/codec/tiff_tags.h"

#include "vips-op/common/header.h"

/* Each tag is the number of its directory's pointer, its own number, its type, its count, and its
 * value in this machine's byte order, which is the one that libvips writes. */
#define TAGS_TYPE "a(qqquay)"

enum {
    CLASSIC_TIFF = 42,
    ASCII = 2,
    LONG = 4,
    RATIONAL = 5,
    UNDEFINED = 7,
    SIGNED_RATIONAL = 10,
    MAIN = 0,
    ARTIST = 315,
    COPYRIGHT = 33432,
    IPTC = 33723,
    EXIF = 34665,
    GPS = 34853,
    MOST_ENTRIES = 256,
    MOST_VALUE_BYTES = 65536,
};

typedef struct {
    guint16 tag, type;
    guint32 count, value; /* or where it lies, if it is longer */
} Entry;

typedef struct {
    Fd fd;
    const guint8 *block;
    gsize size;
    gboolean swapped;
} Reader;

static gboolean fetch(const Reader *reader, guint64 at, void *to, gsize size, gsize unit)
{
    guint8 *bytes = to;

    if (reader->block ? at + size > reader->size
                      : pread(reader->fd, to, size, (off_t)at) != (gssize)size)
        return FALSE;
    if (reader->block)
        memcpy(to, reader->block + at, size);
    for (gsize i = 0; reader->swapped && i < size; i++) {
        const gsize mirror = i ^ (unit - 1);
        if (i < mirror) {
            const guint8 byte = bytes[i];
            bytes[i] = bytes[mirror];
            bytes[mirror] = byte;
        }
    }
    return TRUE;
}

/* Returns where the first directory lies, or 0. */
static guint32 read_header(Reader *reader)
{
    guint16 magic = 0;
    guint32 first = 0;

    fetch(reader, 2, &magic, 2, 2);
    reader->swapped = magic != CLASSIC_TIFF;
    return fetch(reader, 2, &magic, 2, 2) && magic == CLASSIC_TIFF && fetch(reader, 4, &first, 4, 4)
               ? first
               : 0;
}

/* Not what describes the pixels, nor what points elsewhere in its file, as maker notes do. */
static gboolean is_carried(int directory, int tag)
{
    switch (tag) {
    case 271: /* make */
    case 272: /* model */
    case 305: /* software */
    case 306: /* date */
    case ARTIST:
    case COPYRIGHT:
        return TRUE;
    case 37500: /* maker note */
    case 40961: /* colour space */
    case 40962: /* width */
    case 40963: /* height */
    case 40965: /* interoperability */
        return FALSE;
    default:
        return directory != MAIN;
    }
}

static void read_value(const Reader *reader, guint64 at, int directory, const Entry *entry,
                       GVariantBuilder *tags)
{
    static const guint8 sizes[] = {0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8};
    const gsize each = entry->type < G_N_ELEMENTS(sizes) ? sizes[entry->type] : 0;
    const guint64 size = (guint64)each * entry->count;
    const gboolean halves = entry->type == RATIONAL || entry->type == SIGNED_RATIONAL;
    g_autofree guint8 *value = size && size <= MOST_VALUE_BYTES ? g_malloc(size) : NULL;

    if (value && fetch(reader, size > 4 ? entry->value : at, value, size, halves ? 4 : each))
        g_variant_builder_add(tags, "(qqqu@ay)", directory, entry->tag, entry->type, entry->count,
                              g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, value, size, 1));
}

static void read_directory(const Reader *reader, guint64 at, int directory, GVariantBuilder *tags,
                           GVariantBuilder *gps)
{
    guint16 count = 0;
    Entry entry;

    if (!at || !fetch(reader, at, &count, 2, 2))
        return;
    gboolean seen_exif = FALSE, seen_gps = FALSE;
    for (int i = 0; i < MIN(count, MOST_ENTRIES); i++) {
        const guint64 place = at + 2 + i * sizeof entry;
        if (!fetch(reader, place, &entry, 4, 2) ||
            !fetch(reader, place + 4, (guint8 *)&entry + 4, 8, 4))
            return;
        gboolean *seen = entry.tag == EXIF ? &seen_exif : entry.tag == GPS ? &seen_gps : NULL;
        if (seen && !*seen && directory == MAIN)
            read_directory(reader, entry.value, entry.tag, entry.tag == GPS ? gps : tags, NULL);
        if (seen)
            *seen = TRUE;
        else if (is_carried(directory, entry.tag))
            read_value(reader, place + 8, directory, &entry, tags);
    }
}

static void attach(VipsImage *image, const char *field, GVariant *tags)
{
    if (g_variant_n_children(tags))
        vips_image_set_blob_copy(image, field, g_variant_get_data(tags), g_variant_get_size(tags));
}

/* The savers of other formats write these two from fields, up to a last " (". */
static void offer_credits(VipsImage *image, GVariant *tags)
{
    for (gsize i = 0; i < g_variant_n_children(tags); i++) {
        guint16 tag = 0, type = 0;
        g_autofree char *text = NULL;
        g_variant_get_child(tags, i, "(qqqu^ay)", NULL, &tag, &type, NULL, &text);
        g_autofree char *field = g_strconcat(text, " (ASCII)", NULL);
        if (type == ASCII && *text && (tag == ARTIST || tag == COPYRIGHT))
            vips_image_set_string(image, tag == ARTIST ? "exif-ifd0-Artist" : "exif-ifd0-Copyright",
                                  field);
    }
}

void tiff_tags_read(VipsImage *image, Fd fd)
{
    Reader reader = {fd};

    if (fd < 0) {
        if (!(reader.block = bhl_get_blob(image, VIPS_META_EXIF_NAME, &reader.size)))
            return;
        const gsize label = reader.size >= 6 && !memcmp(reader.block, "Exif", 5) ? 6 : 0;
        reader.block += label;
        reader.size -= label;
    }
    GVariantBuilder tags = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(TAGS_TYPE));
    GVariantBuilder gps = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(TAGS_TYPE));
    const guint32 first = read_header(&reader);
    read_directory(&reader, first, MAIN, &tags, &gps);
    g_autoptr(GVariant) found = g_variant_ref_sink(g_variant_builder_end(&tags));
    g_autoptr(GVariant) places = g_variant_ref_sink(g_variant_builder_end(&gps));
    attach(image, TIFF_TAGS, found);
    attach(image, TIFF_GPS_TAGS, places);
    if (fd >= 0)
        offer_credits(image, found);
}

/* What is to follow the end of the file. */
typedef struct {
    GByteArray *bytes;
    guint64 start;
} Tail;

static guint32 append(Tail *tail, const void *data, gsize size)
{
    if ((tail->start + tail->bytes->len) % 2)
        g_byte_array_append(tail->bytes, (const guint8 *)"", 1);
    g_byte_array_append(tail->bytes, data, size);
    return (guint32)(tail->start + tail->bytes->len - size);
}

static void append_values(Tail *tail, VipsImage *image, int directory, GArray *entries)
{
    size_t size = 0;
    const void *data = bhl_get_blob(image, directory == GPS ? TIFF_GPS_TAGS : TIFF_TAGS, &size);

    if (!data)
        return;
    g_autoptr(GVariant) tags = g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE(TAGS_TYPE), data, size, FALSE, NULL, NULL));
    for (gsize i = 0; i < g_variant_n_children(tags); i++) {
        g_autoptr(GVariant) value = NULL;
        guint16 owner = 0;
        Entry entry = {0};
        g_variant_get_child(tags, i, "(qqqu@ay)", &owner, &entry.tag, &entry.type, &entry.count,
                            &value);
        const gsize length = g_variant_get_size(value);
        if (owner != directory)
            continue;
        if (length > 4)
            entry.value = append(tail, g_variant_get_data(value), length);
        else
            memcpy(&entry.value, g_variant_get_data(value), length);
        g_array_append_val(entries, entry);
    }
}

static int compare_tags(gconstpointer a, gconstpointer b)
{
    return ((const Entry *)a)->tag - ((const Entry *)b)->tag;
}

static guint32 append_directory(Tail *tail, GArray *entries, guint32 next)
{
    const guint16 count = entries->len;

    g_array_sort(entries, compare_tags);
    const guint32 at = append(tail, &count, sizeof count);
    append(tail, entries->data, count * sizeof(Entry));
    append(tail, &next, sizeof next);
    return at;
}

/* The first directory is written anew at the end. A BigTIFF is left as it is. */
gboolean tiff_tags_write(VipsImage *image, Fd fd)
{
    static const guint16 inner[] = {EXIF, GPS};
    Reader reader = {fd};
    const guint32 old = read_header(&reader);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    Tail tail = {bytes, lseek(fd, 0, SEEK_END)};
    guint16 count = 0;
    guint32 next = 0;

    if (!old || reader.swapped)
        return TRUE;
    if (!fetch(&reader, old, &count, 2, 2) ||
        !fetch(&reader, old + 2, g_array_set_size(entries, count)->data, count * sizeof(Entry),
               1) ||
        !fetch(&reader, old + 2 + count * sizeof(Entry), &next, 4, 4))
        return FALSE;
    append_values(&tail, image, MAIN, entries);
    size_t size = 0;
    const void *iptc = bhl_get_blob(image, TIFF_IPTC, &size);
    if (iptc && size > 4)
        g_array_append_vals(entries, &(Entry){IPTC, UNDEFINED, size, append(&tail, iptc, size)}, 1);
    for (gsize i = 0; i < G_N_ELEMENTS(inner); i++) {
        g_autoptr(GArray) tags = g_array_new(FALSE, FALSE, sizeof(Entry));
        append_values(&tail, image, inner[i], tags);
        if (tags->len)
            g_array_append_vals(entries,
                                &(Entry){inner[i], LONG, 1, append_directory(&tail, tags, 0)}, 1);
    }
    if (entries->len == count)
        return TRUE;
    const guint32 first = append_directory(&tail, entries, next);
    return file_write(fd, bytes->data, bytes->len) && pwrite(fd, &first, 4, 4) == 4;
}
