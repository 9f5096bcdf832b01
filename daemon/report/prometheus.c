#include "daemon/report/prometheus.h"

#include "daemon/base/text.h"

typedef struct {
    GString *text;
    const char *labels; /* those of every sample */
    const char *metric; /* the one that is open */
} Page;

static char *escape(const char *value)
{
    g_autofree char *printable = text_printable(value);
    GString *escaped = g_string_new(printable);

    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    return g_string_free(escaped, FALSE);
}

/* Even the counts are gauges, for they fall when a shoot is cleared away. */
static void open_metric(Page *page, const char *name, const char *help)
{
    g_string_append_printf(page->text, "# HELP %s %s.\n# TYPE %s gauge\n", name, help, name);
    page->metric = name;
}

/* label may be NULL. */
static void add_sample(const Page *page, const char *label, const char *of, double value)
{
    g_string_append_printf(page->text, "%s{%s", page->metric, page->labels);
    if (label)
        g_string_append_printf(page->text, ",%s=\"%s\"", label, of);
    g_string_append_printf(page->text, "} %.13g\n", value);
}

static void add_metric(Page *page, const char *name, const char *help, double value)
{
    open_metric(page, name, help);
    add_sample(page, NULL, NULL, value);
}

static void add_timings(Page *page, const GPtrArray *latest)
{
    static const struct {
        const char *name;
        glong offset;
    } stages[] = {
        {"wait", offsetof(Milliseconds, wait)}, {"analyse", offsetof(Milliseconds, analyse)},
        {"fit", offsetof(Milliseconds, fit)},   {"render", offsetof(Milliseconds, render)},
        {"sync", offsetof(Milliseconds, sync)}, {"total", offsetof(Milliseconds, total)},
    };

    add_metric(page, "bhl_last_job_timestamp_seconds", "When the latest job was done",
               (double)((const Record *)latest->pdata[0])->finished / G_USEC_PER_SEC);
    open_metric(page, "bhl_job_stage_seconds", "Mean time of each stage of the latest jobs");
    for (gsize stage = 0; stage < G_N_ELEMENTS(stages); stage++) {
        double ms = 0;
        for (guint i = 0; i < latest->len; i++)
            ms += G_STRUCT_MEMBER(double, &((Record *)latest->pdata[i])->ms, stages[stage].offset);
        add_sample(page, "stage", stages[stage].name, ms / 1000 / latest->len);
    }
}

char *prometheus_text(const Summary *summary, const char *shoot)
{
    g_autofree char *root = escape(summary->studio->root);
    g_autofree char *name = escape(shoot);
    g_autofree char *labels = g_strdup_printf("folder=\"%s\",shoot=\"%s\"", root, name);
    Page page = {g_string_new(NULL), labels};

    add_metric(&page, "bhl_watching", "Whether a watch is running",
               studio_is_claimed(summary->studio, CLAIM_OF_WATCH));
    open_metric(&page, "bhl_jobs", "Jobs in each state");
    add_sample(&page, "state", "done", summary->done);
    add_sample(&page, "state", "to_do", summary->to_do);
    add_sample(&page, "state", "waiting", summary->waiting);
    add_sample(&page, "state", "failed", summary->failed);
    add_metric(&page, "bhl_doubtful_jobs", "Done jobs whose match has low confidence",
               summary->doubtful->len);
    add_metric(&page, "bhl_jobs_per_second", "Rate of the latest jobs", summary->rate / 60);
    if (summary_seconds_left(summary) >= 0)
        add_metric(&page, "bhl_remaining_seconds", "Time that the jobs to do need at that rate",
                   summary_seconds_left(summary));
    if (summary->latest->len)
        add_timings(&page, summary->latest);
    return g_string_free(page.text, FALSE);
}
