#include "daemon/base/fingerprint.h"

#include "daemon/base/options.h"
#include "daemon/base/text.h"

constexpr int MOST_KNOWN = 256;

char *fingerprint_file(const char *path, GError **error)
{
    static GHashTable *known;
    Stamp stamp;

    if (!known)
        known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (g_hash_table_size(known) >= MOST_KNOWN)
        g_hash_table_remove_all(known);
    if (!stamp_path(path, &stamp)) {
        fail_errno(error, "open", path);
        return NULL;
    }
    g_autofree char *stamped = stamp_text(&stamp);
    g_autofree char *key = g_strconcat(stamped, path, NULL);
    char *hash = g_hash_table_lookup(known, key);
    if (!hash && (hash = file_hash(path, error)))
        g_hash_table_insert(known, g_steal_pointer(&key), hash);
    return g_strdup(hash);
}

char *fingerprint_options(GVariant *options, GError **error)
{
    g_autofree const char **names = option_names(options);
    g_autoptr(GString) all = g_string_new(NULL);

    for (const char **name = names; *name; name++) {
        const char *path = option_file(options, *name);
        g_autofree char *value =
            path ? fingerprint_file(path, error) : g_strdup(option_text(options, *name));
        if (!value)
            return NULL;
        g_string_append_printf(all, "%s=%s\n", *name, value);
    }
    return text_digest("%s", all->str);
}
