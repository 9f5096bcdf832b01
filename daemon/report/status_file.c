#include "daemon/report/status_file.h"

#include "daemon/report/report_file.h"
#include "daemon/report/summary.h"

void status_write_shoot(const Studio *studio, const Folder *folder)
{
    g_autofree char *path =
        *folder->name ? report_file_of_folder(studio, folder, "status.txt", STATUS_SIGNATURE)
                      : NULL;

    if (!path)
        return;
    g_auto(Summary) summary = summary_of_jobs(studio, folder->jobs);
    g_autoptr(GPtrArray) decisions = summary_decisions(studio, folder);
    g_autofree char *counts = summary_text(&summary, folder_is_complete(folder, studio) ? "complete"
                                                     : summary.to_do ? "in progress"
                                                                     : "held up");
    g_autoptr(GString) text = g_string_new(counts);
    for (guint i = 0; i < decisions->len; i++)
        g_string_append_printf(text, "%s%s\n", i ? "" : "\n", (char *)decisions->pdata[i]);
    report_file_write(studio, path, STATUS_SIGNATURE, text->str);
}
