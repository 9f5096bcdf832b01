#include "daemon/base/log.h"

#include "daemon/base/remarks.h"
#include "daemon/base/text.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static char *progress;

/* TIFF allows tags that libtiff does not know, we read nclx ourselves, and the last only echoes an
 * error. */
static gboolean is_noise(const char *warning)
{
    return strstr(warning, "Unknown field with tag") || strstr(warning, "ignoring nclx profile") ||
           g_str_has_prefix(warning, "error in tile");
}

static GLogWriterOutput write_entry(GLogLevelFlags level, const GLogField *fields, gsize count,
                                    gpointer)
{
    g_autofree GLogField *safe = g_memdup2(fields, count * sizeof *fields);
    g_autofree char *message = NULL;
    gboolean from_libvips = FALSE;

    for (gsize i = 0; i < count; i++)
        if (g_str_equal(fields[i].key, "MESSAGE") && !message)
            safe[i].value = message = text_printable(fields[i].value);
        else if (g_str_equal(fields[i].key, "GLIB_DOMAIN"))
            from_libvips = g_str_equal(fields[i].value, "VIPS");
    if (!message || level & (G_LOG_LEVEL_DEBUG | G_LOG_LEVEL_INFO))
        return G_LOG_WRITER_HANDLED;
    /* libvips's warnings name no file, so they are reported with the job in hand. */
    if (from_libvips && level & G_LOG_LEVEL_WARNING) {
        if (!is_noise(message))
            remark("libvips warns: %s", message);
        return G_LOG_WRITER_HANDLED;
    }
    if (!g_log_writer_is_journald(STDERR_FILENO) ||
        g_log_writer_journald(level, safe, count, NULL) != G_LOG_WRITER_HANDLED)
        fprintf(stderr, "%sbhl: %s\n%s", progress ? CLEAR_LINE : "", message,
                progress ? progress : "");
    return G_LOG_WRITER_HANDLED;
}

void log_start(void)
{
    g_log_set_writer_func(write_entry, NULL, NULL);
}

void log_show_progress(const char *line)
{
    if (!isatty(STDERR_FILENO) || !g_strcmp0(line, progress))
        return;
    g_free(progress);
    progress = g_strdup(line);
    fprintf(stderr, CLEAR_LINE "%s", line ? line : "");
}
