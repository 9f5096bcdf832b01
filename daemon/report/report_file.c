#include "daemon/report/report_file.h"

/* A power cut can leave one of ours empty. */
static gboolean is_signed(const char *path, const GString *text, const char *signature)
{
    return text ? !text->len || g_str_has_prefix(text->str, signature) : file_is_absent(path);
}

gboolean report_file_is_ours(const char *path, const char *signature)
{
    g_autoptr(GString) start = file_read(path, strlen(signature), NULL);

    return is_signed(path, start, signature);
}

char *report_file_of_folder(const Studio *studio, const Folder *folder, const char *name,
                            const char *signature)
{
    g_autofree char *place = g_build_filename(studio->out, folder->name, NULL);
    g_autofree char *path = g_build_filename(place, name, NULL);
    Stamp stamp;

    /* A folder that has been delivered is not to come back. */
    if (!stamp_path(place, &stamp))
        return NULL;
    if (folder->jobs->len)
        return g_steal_pointer(&path);
    if (folder->whole && report_file_is_ours(path, signature))
        file_remove(path);
    return NULL;
}

/* A full disk has no room for a draft, but the old text has some, and people need to be told. */
static gboolean write_in_place(const char *path, const char *text)
{
    g_auto(Fd) fd = file_open(path, O_WRONLY, NULL);

    return fd >= 0 && file_write(fd, text, strlen(text)) && !ftruncate(fd, (off_t)strlen(text));
}

gboolean report_file_write(const Studio *studio, const char *path, const char *signature,
                           const char *body)
{
    g_autofree char *text = g_strconcat(signature, body, NULL);
    const gsize length = strlen(text);
    g_autoptr(GString) old = file_read(path, length + 1, NULL);
    g_autoptr(GError) error = NULL;

    if (!is_signed(path, old, signature) || (old && g_str_equal(old->str, text)))
        return FALSE;
    return studio_write(studio, path, text, length, WRITE_QUICK, &error) ||
           (error->code == FAULT_NO_ROOM && length < 4096 && write_in_place(path, text));
}
