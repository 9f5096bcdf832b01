#include "daemon/metadata/xmp_sidecar.h"

#include "daemon/base/remarks.h"
#include "daemon/base/text.h"
#include "daemon/metadata/blocks.h"

GStrv xmp_sidecar_names(const char *source)
{
    const gsize extension = strlen(path_extension(source));
    g_autofree char *stem = g_strndup(source, strlen(source) - (extension ? extension + 1 : 0));
    char *names[] = {g_strconcat(source, ".xmp", NULL), g_strconcat(source, ".XMP", NULL),
                     g_strconcat(stem, ".xmp", NULL), g_strconcat(stem, ".XMP", NULL), NULL};

    return g_memdup2(names, sizeof names);
}

GBytes *xmp_sidecar_read(const char *source)
{
    g_auto(GStrv) names = xmp_sidecar_names(source);
    g_autoptr(GError) error = NULL;
    Stamp stamp;

    for (char **name = names; *name; name++) {
        if (!stamp_path(*name, &stamp))
            continue;
        GString *text = file_read(*name, MOST_BLOCK_BYTES, &error);
        if (!text)
            remark("the rating and keywords in %s were left out, because it cannot be read",
                   path_name(*name));
        return text ? g_string_free_to_bytes(text) : NULL;
    }
    return NULL;
}

static GStrv union_of(GStrv first, GStrv second)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    const GStrv lists[] = {first, second};

    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **text = lists[i]; *text; text++)
            if (g_hash_table_add(seen, *text))
                g_strv_builder_add(all, *text);
    return g_strv_builder_end(all);
}

static gboolean is_windows_rating(const char *space, const char *name)
{
    return g_str_has_prefix(space, "http://ns.microsoft.com/photo/1.0") &&
           g_str_equal(name, "Rating");
}

/* Its other properties, such as Camera Raw's settings, are about a RAW file and not this picture.
 */
gboolean xmp_sidecar_apply(GBytes *packet, BhlXmp *xmp)
{
    enum Rule {
        REPLACE,
        ADD,
        FILL,
    };
    static const struct {
        enum Rule rule;
        BhlXmpProperty property;
    } taken[] = {
        {REPLACE, {BHL_XMP_BASIC, "xmp", "Rating"}},
        {REPLACE, {BHL_XMP_BASIC, "xmp", "Label"}},
        {ADD, {BHL_XMP_DC, "dc", "subject", "Bag"}},
        {ADD, {"http://ns.adobe.com/lightroom/1.0/", "lr", "hierarchicalSubject", "Bag"}},
        {FILL, {BHL_XMP_DC, "dc", "title", "Alt"}},
        {FILL, {BHL_XMP_DC, "dc", "description", "Alt"}},
        {FILL, {BHL_XMP_DC, "dc", "creator", "Seq"}},
        {FILL, {BHL_XMP_DC, "dc", "rights", "Alt"}},
    };
    g_autoptr(BhlXmp) sidecar = bhl_xmp_parse(packet);

    if (!sidecar) {
        remark("the rating and keywords in the .xmp file were left out, because it is damaged");
        return FALSE;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(taken); i++) {
        g_auto(GStrv) own = bhl_xmp_get(xmp, &taken[i].property);
        g_auto(GStrv) given = bhl_xmp_get(sidecar, &taken[i].property);
        g_auto(GStrv) both = taken[i].rule == ADD ? union_of(own, given) : NULL;
        if (*given && (taken[i].rule != FILL || !*own))
            bhl_xmp_set(xmp, &taken[i].property, (const char **)(both ? both : given));
    }
    g_auto(GStrv) rating = bhl_xmp_get(sidecar, &taken[0].property);
    if (*rating)
        bhl_xmp_remove(xmp, is_windows_rating);
    return *rating != NULL;
}
