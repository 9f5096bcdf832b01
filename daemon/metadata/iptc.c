#include "daemon/metadata/iptc.h"

#include <string.h>

/* A dataset is a marker, its record, its number, a 16-bit size and the content. A size with the top
 * bit set counts the bytes of a longer size, which follows. */
enum {
    MARKER = 0x1c,
    HEADER = 5,
    LONG_SIZE = 0x8000,
    APPLICATION_RECORD = 2,
    DATE_CREATED = 55,
    TIME_CREATED = 60,
};

typedef struct {
    guint number; /* 0 outside the application record */
    const guint8 *start, *data;
    gsize size;
} Dataset;

/* Start with a dataset of zeros. */
static gboolean next_dataset(GBytes *list, Dataset *set)
{
    gsize total = 0;
    const guint8 *first = g_bytes_get_data(list, &total), *end = first + total;
    const guint8 *start = set->start ? set->data + set->size : first;

    if (end - start < HEADER || *start != MARKER)
        return FALSE;
    const guint8 *data = start + HEADER;
    gsize size = start[3] << 8 | start[4];
    if (size & LONG_SIZE) {
        gsize digits = size - LONG_SIZE;
        if (digits > 4 || digits > (gsize)(end - data))
            return FALSE;
        for (size = 0; digits > 0; digits--)
            size = size << 8 | *data++;
    }
    *set = (Dataset){start[1] == APPLICATION_RECORD ? start[2] : 0, start, data, size};
    return size <= (gsize)(end - data);
}

void iptc_append(GByteArray *list, guint number, const char *text)
{
    /* 1:90 declares UTF-8, and 2:0 is the record's version. */
    static const guint8 opening[] = {MARKER, 1, 90, 0, 3, 0x1b, '%', 'G', MARKER, 2, 0, 0, 2, 0, 4};
    const gsize size = strlen(text);
    const guint8 header[HEADER] = {MARKER, APPLICATION_RECORD, number,
                                   (size < LONG_SIZE ? size : LONG_SIZE) >> 8,
                                   size < LONG_SIZE ? size : 4};

    if (!list->len)
        g_byte_array_append(list, opening, sizeof opening);
    g_byte_array_append(list, header, sizeof header);
    if (size >= LONG_SIZE)
        append_be32(list, size);
    g_byte_array_append(list, (const guint8 *)text, size);
}

GBytes *iptc_without_places(GBytes *list)
{
    /* The content's location code and name, city, sublocation, state, country code and country. */
    static const guint8 places[] = {26, 27, 90, 92, 95, 100, 101};
    GByteArray *kept = g_byte_array_new();

    for (Dataset set = {}; next_dataset(list, &set);)
        if (!memchr(places, (int)set.number, sizeof places))
            g_byte_array_append(kept, set.start, set.data + set.size - set.start);
    return g_byte_array_free_to_bytes(kept);
}

/* Few writers declare their character set. The Metadata Working Group's rule is to take text as
 * UTF-8 if it can be, and otherwise as Windows-1252. */
static GStrv texts_of(GBytes *list, guint number)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();

    for (Dataset set = {}; next_dataset(list, &set);) {
        if (set.number != number)
            continue;
        g_autofree char *raw = g_strndup((const char *)set.data, set.size);
        g_autofree char *converted =
            g_utf8_validate(raw, -1, NULL)
                ? NULL
                : g_convert(raw, -1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);
        g_autofree char *text = g_utf8_make_valid(converted ? converted : raw, -1);
        if (*text)
            g_strv_builder_add(texts, text);
    }
    return g_strv_builder_end(texts);
}

/* From CCYYMMDD, and HHMMSS with a zone of +HHMM if any. */
static char *iso_date(const char *date, const char *time)
{
    const gsize digits = time && g_str_is_ascii(time) ? strlen(time) : 0;

    if (strlen(date) != 8 || !g_str_is_ascii(date))
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.4s-%.2s-%.2s", date, date + 4, date + 6);
    if (digits >= 6)
        g_string_append_printf(text, "T%.2s:%.2s:%.2s", time, time + 2, time + 4);
    if (digits == 11)
        g_string_append_printf(text, "%.3s:%.2s", time + 6, time + 9);
    return g_string_free(text, FALSE);
}

void iptc_copy_to_xmp(GBytes *list, BhlXmp *xmp)
{
#define DC BHL_XMP_DC, "dc"
#define PHOTOSHOP BHL_XMP_PHOTOSHOP, "photoshop"
#define CORE BHL_XMP_IPTC, "Iptc4xmpCore"
    /* The pairs of IPTC's Photo Metadata Standard. */
    static const struct {
        guint number;
        BhlXmpProperty property;
    } pairs[] = {
        {IPTC_TITLE, {DC, "title", "Alt"}},
        {25, {DC, "subject", "Bag"}},
        {40, {PHOTOSHOP, "Instructions"}},
        {DATE_CREATED, {PHOTOSHOP, "DateCreated"}},
        {IPTC_CREATOR, {DC, "creator", "Seq"}},
        {85, {PHOTOSHOP, "AuthorsPosition"}},
        {90, {PHOTOSHOP, "City"}},
        {92, {CORE, "Location"}},
        {95, {PHOTOSHOP, "State"}},
        {100, {CORE, "CountryCode"}},
        {101, {PHOTOSHOP, "Country"}},
        {103, {PHOTOSHOP, "TransmissionReference"}},
        {105, {PHOTOSHOP, "Headline"}},
        {110, {PHOTOSHOP, "Credit"}},
        {115, {PHOTOSHOP, "Source"}},
        {IPTC_COPYRIGHT, {DC, "rights", "Alt"}},
        {IPTC_CAPTION, {DC, "description", "Alt"}},
        {122, {PHOTOSHOP, "CaptionWriter"}},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_auto(GStrv) present = bhl_xmp_get(xmp, &pairs[i].property);
        g_auto(GStrv) texts = texts_of(list, pairs[i].number);
        if (*present || !*texts)
            continue;
        g_auto(GStrv) times = pairs[i].number == DATE_CREATED ? texts_of(list, TIME_CREATED) : NULL;
        g_autofree char *date = times ? iso_date(*texts, *times) : NULL;
        bhl_xmp_set(xmp, &pairs[i].property,
                    times ? (const char *[]){date, NULL} : (const char **)texts);
    }
}
