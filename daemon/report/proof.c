#include "daemon/report/proof.h"

#include "daemon/base/text.h"
#include "daemon/report/proof_frame.h"
#include "daemon/report/proof_pictures.h"
#include "daemon/report/report_file.h"
#include "daemon/report/summary.h"

#define SIGNATURE "<!doctype html><!-- bhl proof sheet -->\n"

/* clang-format off */
static const char markup[] = {
#embed "proof_page/page.html" suffix(, 0)
};
static const char style[] = {
#embed "proof_page/page.css" suffix(, 0)
};
static const char script[] = {
#embed "proof_page/page.js" suffix(, 0)
};
/* clang-format on */

/* IMG_2 comes before IMG_10. */
static int compare_jobs(gconstpointer a, gconstpointer b)
{
    return strverscmp((*(const Job *const *)a)->id, (*(const Job *const *)b)->id);
}

static void add_trims(JsonArray *trims)
{
    for (const Key *key = keys_all(); key->name; key++) {
        if (!(key->flags & KEY_TRIM))
            continue;
        JsonObject *trim = json_append_object(trims);
        json_set_text(trim, "key", key->name);
        json_object_set_double_member(trim, "min", key->minimum);
        json_object_set_double_member(trim, "max", key->maximum);
    }
}

/* JSON that can stand in a script element. */
static char *describe_sheet(const Studio *studio, const Folder *folder)
{
    g_autoptr(JsonObject) sheet = json_object_new();
    g_autoptr(GPtrArray) jobs = g_ptr_array_copy(folder->jobs, NULL, NULL);
    g_auto(Summary) summary = summary_of_jobs(studio, folder->jobs);
    g_autofree char *counts = summary_line(&summary);
    g_autoptr(GPtrArray) decisions = summary_decisions(studio, folder);

    json_set_text(sheet, "counts", counts);
    JsonArray *lines = json_add_array(sheet, "decisions");
    for (guint i = 0; i < decisions->len; i++)
        json_array_add_string_element(lines, decisions->pdata[i]);
    add_trims(json_add_array(sheet, "trims"));
    JsonArray *frames = json_add_array(sheet, "frames");
    g_ptr_array_sort(jobs, compare_jobs);
    for (guint i = 0; i < jobs->len; i++)
        proof_frame_describe(studio, folder, jobs->pdata[i], json_append_object(frames));

    g_autofree char *json = json_print(sheet);
    g_auto(GStrv) parts = g_strsplit(json, "<", -1);
    return g_strjoinv("\\u003c", parts);
}

/* By which the page's content security policy lets its script run, and no other. */
static char *hash_script(void)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;

    g_checksum_update(checksum, (const guchar *)script, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

static gboolean fill_field(const GMatchInfo *match, GString *page, gpointer fields)
{
    g_autofree char *name = g_match_info_fetch(match, 1);

    g_string_append(page, g_hash_table_lookup(fields, name));
    return FALSE;
}

/* In one pass, so that nothing in a name is taken for a field. */
static char *make_page(const Studio *studio, const Folder *folder)
{
    g_autoptr(GHashTable) fields = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GRegex) field = g_regex_new("@([A-Z]+)@", 0, 0, NULL);
    g_autofree char *title = text_printable(path_below(folder->path, studio->root));

    g_hash_table_insert(fields, "TITLE", g_markup_escape_text(title, -1));
    g_hash_table_insert(fields, "STYLE", g_strdup(style));
    g_hash_table_insert(fields, "HASH", hash_script());
    g_hash_table_insert(fields, "SCRIPT", g_strdup(script));
    g_hash_table_insert(fields, "SHEET", describe_sheet(studio, folder));
    return g_regex_replace_eval(field, markup, -1, 0, 0, fill_field, fields, NULL);
}

void proof_write(const Studio *studio, const Folder *folder)
{
    g_autofree char *path = report_file_of_folder(studio, folder, "proof.html", SIGNATURE);
    g_autofree char *page = path ? make_page(studio, folder) : NULL;

    if (page)
        report_file_write(studio, path, SIGNATURE, page);
    proof_prune_pictures(studio, folder);
}
