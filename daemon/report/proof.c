#include "daemon/report/proof.h"

#include "daemon/base/text.h"
#include "daemon/report/proof_pictures.h"
#include "daemon/report/report_file.h"
#include "daemon/report/summary.h"

#define SIGNATURE "<!doctype html><!-- bhl proof sheet -->\n"
#define LOW_CONFIDENCE 0.5

/* The grey is neutral, so that it lends the pictures no cast. */
static const char head[] =
    "<html lang=en><meta charset=utf-8>\n"
    "<meta http-equiv=Content-Security-Policy content=\"script-src 'none'\">\n"
    "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    "body { margin: 1.5rem; background: #303030; color: #eee; font: 15px/1.4 system-ui }\n"
    "h1 { margin: 0; font-size: 1.5rem } h2 { margin: 0; font-size: 1rem }\n"
    "h1, h2, p { overflow-wrap: anywhere } a { color: inherit } p { margin: .3rem 0 }\n"
    "main { display: grid; gap: 1rem; margin-top: 1rem;\n"
    "  grid-template-columns: repeat(auto-fill, minmax(min(38rem, 100%), 1fr)) }\n"
    "article { padding: .7rem; background: #404040; border-top: 4px solid #404040;\n"
    "  content-visibility: auto; contain-intrinsic-size: auto 20rem }\n"
    "article div { display: grid; grid-template-columns: 3fr 3fr 1fr; gap: .4rem; margin: .4rem 0 "
    "}\n"
    "figure { margin: 0; text-align: center } figcaption, small { color: #ccc; font-size: .8rem }\n"
    "img { display: block; width: 100%; aspect-ratio: 1; object-fit: contain }\n"
    ".failed { border-color: #f66 } .waiting, .doubtful { border-color: #fc4 }\n"
    "#attention:checked ~ main :is(.done, .queued) { display: none }\n"
    "</style>\n";

/* The arguments are escaped. */
G_GNUC_PRINTF(2, 3) static void add(GString *page, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(page, markup);
}

static void add_picture(GString *page, const char *name, const char *caption, gint64 edition)
{
    g_autofree char *address = g_uri_escape_string(name, NULL, FALSE);

    add(page,
        "<figure><img loading=lazy alt=\"%s\" src=\"" PROOF_PICTURES "/%s?%" G_GINT64_FORMAT
        "\"><figcaption>%s</figcaption></figure>",
        caption, address, edition, caption);
}

static void add_links(GString *page, const Job *job, const Studio *studio)
{
    g_autoptr(GString) up = g_string_new(NULL);

    for (const char *slash = job->id; (slash = strchr(slash, '/')); slash++)
        g_string_append(up, "../");
    g_autofree char *folder = g_path_get_dirname(job->id);
    for (guint i = 0; job->source.path && i < job->recipe->renditions->len; i++) {
        const Rendition *rendition = &g_array_index(job->recipe->renditions, Rendition, i);
        g_autofree char *output = job_output(job, studio, rendition);
        /* The folder may be copied elsewhere, so a link leaves it only where it must. */
        const char *inside = path_below(output, folder);
        g_autofree char *address = g_uri_escape_string(inside ? inside : output, "/", FALSE);
        add(page, " &middot; <a href=\"%s%s\">%s</a>", inside ? "" : up->str, address,
            rendition->name ? rendition->name : "open");
    }
}

static void add_result(GString *page, const Job *job, const Studio *studio, gboolean doubtful)
{
    const Record *record = job->record;
    g_autofree char *before = proof_frame_name(job->id, "before");
    g_autofree char *after = proof_frame_name(job->id, "after");
    g_autofree char *intent = text_printable(record->intent ? record->intent : "");

    g_string_append(page, "<div>");
    add_picture(page, before, "before", record->finished);
    add_picture(page, after, "after", record->finished);
    if (record->example)
        add_picture(page, record->example, "example", 0);
    add(page, "</div><p>%s", intent);
    if (doubtful)
        add(page, " with <strong>low confidence</strong> (%.2f): check this frame",
            record->confidence);
    add_links(page, job, studio);
    add(page,
        "</p><small>%.0f &times; %.0f; analyse %.0f, fit %.0f, render %.0f, sync %.0f, total %.0f "
        "ms</small>",
        record->width, record->height, record->ms.analyse, record->ms.fit, record->ms.render,
        record->ms.sync, record->ms.total);
}

typedef enum {
    CARD_DONE,
    CARD_DOUBTFUL,
    CARD_QUEUED,
    CARD_WAITING,
    CARD_FAILED,
    CARDS
} Card;

static Card add_frame(GString *page, Job *job, const Studio *studio)
{
    static const char *const classes[CARDS] = {"done", "doubtful", "queued", "waiting", "failed"};
    const JobStatus status = job_status(job, studio, studio_now(studio));
    const gboolean doubtful =
        !g_strcmp0(job->record->intent, "match") && job->record->confidence < LOW_CONFIDENCE;
    const Card card = status.state == JOB_FAILED    ? CARD_FAILED
                      : status.state == JOB_WAITING ? CARD_WAITING
                      : status.state != JOB_DONE    ? CARD_QUEUED
                      : doubtful                    ? CARD_DOUBTFUL
                                                    : CARD_DONE;
    g_autofree char *name = text_printable(path_name(job->id));

    add(page, "<article class=%s><h2>%s</h2>", classes[card], name);
    if (status.state == JOB_DONE)
        add_result(page, job, studio, doubtful);
    else if (card == CARD_QUEUED)
        g_string_append(page, "<p>To do</p>");
    else {
        g_autofree char *cause = summary_wording(studio, status.cause);
        add(page, "<p><strong>%s:</strong> %s</p>", card == CARD_FAILED ? "Failed" : "Waiting",
            cause);
    }
    g_string_append(page, "</article>\n");
    return card;
}

/* IMG_2 comes before IMG_10. */
static int compare_jobs(gconstpointer a, gconstpointer b)
{
    return strverscmp((*(const Job *const *)a)->id, (*(const Job *const *)b)->id);
}

void proof_write(const Studio *studio, const Folder *folder)
{
    g_autofree char *place = g_build_filename(studio->out, folder->name, NULL);
    g_autofree char *path = g_build_filename(place, "proof.html", NULL);
    g_autofree char *title = text_printable(path_below(folder->path, studio->root));
    guint counts[CARDS] = {0};
    Stamp stamp;

    /* A folder that has been delivered is not to come back. */
    if (!folder->jobs->len || !stamp_path(place, &stamp))
        return;
    g_autoptr(GString) frames = g_string_new(NULL);
    g_autoptr(GPtrArray) jobs = g_ptr_array_copy(folder->jobs, NULL, NULL);
    g_ptr_array_sort(jobs, compare_jobs);
    for (guint i = 0; i < jobs->len; i++)
        counts[add_frame(frames, jobs->pdata[i], studio)]++;

    g_autoptr(GString) page = g_string_new(head);
    add(page,
        "<title>%s</title><h1>%s</h1>\n"
        "<p>%u done (%u with low confidence), %u to do, %u waiting, %u failed</p>\n"
        "<input type=checkbox id=attention> <label for=attention>Only frames that need "
        "attention</label>\n",
        title, title, counts[CARD_DONE] + counts[CARD_DOUBTFUL], counts[CARD_DOUBTFUL],
        counts[CARD_QUEUED], counts[CARD_WAITING], counts[CARD_FAILED]);
    g_string_append_printf(page, "<main>\n%s</main>\n", frames->str);
    report_file_write(studio, path, SIGNATURE, page->str);
}
