#include "daemon/plan/siblings.h"

#include "daemon/plan/selection.h"

Siblings *siblings_new(void)
{
    Siblings *siblings = g_rc_box_new(Siblings);

    *siblings =
        (Siblings){.candidates = g_ptr_array_new(),
                   .editions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return siblings;
}

Siblings *siblings_ref(Siblings *siblings)
{
    return g_rc_box_acquire(siblings);
}

static void siblings_clear(gpointer data)
{
    Siblings *siblings = data;

    g_ptr_array_unref(siblings->candidates);
    g_hash_table_unref(siblings->editions);
    g_clear_error(&siblings->problem);
}

void siblings_unref(Siblings *siblings)
{
    g_rc_box_release_full(siblings, siblings_clear);
}

static char *read_edition(Siblings *siblings, const Studio *studio, const char *name)
{
    g_autoptr(Selection) selection =
        selection_load(studio, name, siblings->problem ? NULL : &siblings->problem);

    return selection ? g_steal_pointer(&selection->edition) : NULL;
}

gboolean siblings_have_moved_on(Siblings *siblings, const Studio *studio, const Record *record)
{
    if (!record->selection)
        return FALSE;
    if (!g_hash_table_contains(siblings->editions, record->selection))
        g_hash_table_insert(siblings->editions, g_strdup(record->selection),
                            read_edition(siblings, studio, record->selection));
    const char *edition = g_hash_table_lookup(siblings->editions, record->selection);
    return edition && g_strcmp0(edition, record->edition) != 0;
}

gboolean siblings_refresh(Siblings *siblings, const Studio *studio)
{
    g_autoptr(GError) before = g_steal_pointer(&siblings->problem);
    gboolean changed = FALSE;
    GHashTableIter all;

    g_hash_table_iter_init(&all, siblings->editions);
    for (gpointer name, known; g_hash_table_iter_next(&all, &name, &known);) {
        char *edition = read_edition(siblings, studio, name);
        changed |= g_strcmp0(edition, known) != 0;
        g_hash_table_iter_replace(&all, edition);
    }
    return changed || !before != !siblings->problem;
}
