#include "daemon/report/summary.h"

#include "daemon/base/text.h"

#include <math.h>

constexpr int RATE_SECONDS = 600;
constexpr int LATEST_JOBS = 40; /* few, so that a pause before them soon stops counting */
constexpr int MOST_CAUSES = 20;
constexpr int MOST_DOUBTS = 20;

static int latest_first(gconstpointer a, gconstpointer b)
{
    const gint64 first = (*(const Record *const *)a)->finished;
    const gint64 second = (*(const Record *const *)b)->finished;

    return (first < second) - (first > second);
}

static double rate_of(const GPtrArray *latest, gint64 now)
{
    const Record *const *records = (const Record *const *)latest->pdata;
    guint count = latest->len;

    while (count && records[count - 1]->finished <= now - from_seconds(RATE_SECONDS))
        count--;
    const gint64 span = count ? records[0]->finished - records[count - 1]->finished : 0;
    return span > 0 ? 60.0 * G_USEC_PER_SEC * (count - 1) / (double)span : 0;
}

Summary summary_of_jobs(const Studio *studio, const GPtrArray *jobs)
{
    const gint64 now = studio_now(studio);
    Summary summary = {studio, .troubles = g_array_new(FALSE, FALSE, sizeof(Trouble)),
                       .doubtful = g_ptr_array_new(), .latest = g_ptr_array_new()};

    for (guint i = 0; i < jobs->len; i++) {
        Job *job = jobs->pdata[i];
        const JobStatus status = job_status(job, studio, now);
        const Trouble trouble = {job, status.state, status.cause};
        summary.done += status.state == JOB_DONE;
        summary.to_do += status.state == JOB_READY || status.state == JOB_SETTLING;
        summary.waiting += status.state == JOB_WAITING;
        summary.failed += status.state == JOB_FAILED;
        if (status.state == JOB_WAITING || status.state == JOB_FAILED)
            g_array_append_val(summary.troubles, trouble);
        if (status.state == JOB_DONE)
            g_ptr_array_add(summary.latest, job->record);
        if (status.state == JOB_DONE && record_is_doubtful(job->record))
            g_ptr_array_add(summary.doubtful, job);
    }
    g_ptr_array_sort(summary.latest, latest_first);
    g_ptr_array_set_size(summary.latest, (int)MIN(summary.latest->len, LATEST_JOBS));
    summary.rate = rate_of(summary.latest, now);
    return summary;
}

Summary summary_of(const Survey *survey)
{
    return summary_of_jobs(survey->studio, survey->jobs);
}

void summary_clear(Summary *summary)
{
    g_clear_pointer(&summary->troubles, g_array_unref);
    g_clear_pointer(&summary->doubtful, g_ptr_array_unref);
    g_clear_pointer(&summary->latest, g_ptr_array_unref);
}

double summary_seconds_left(const Summary *summary)
{
    return !summary->to_do ? 0 : summary->rate > 0 ? ceil(60 * summary->to_do / summary->rate) : -1;
}

char *summary_line(const Summary *summary)
{
    GString *line = g_string_new(NULL);
    const double left = summary_seconds_left(summary);

    g_string_printf(line, "%u done, %u to do, %u waiting, %u failed", summary->done, summary->to_do,
                    summary->waiting, summary->failed);
    if (left > 0)
        g_string_append_printf(line, "; %.0f %s left", left < 120 ? left : left / 60,
                               left < 120 ? "s" : "min");
    return g_string_free(line, FALSE);
}

char *summary_wording(const Studio *studio, const GError *cause)
{
    g_autofree char *shorter = studio_shorten(studio, cause->message);

    return text_printable(shorter);
}

static void add_causes(const Summary *summary, JobState state, GPtrArray *lines)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();

    for (guint i = 0; i < summary->troubles->len; i++) {
        Trouble *trouble = &g_array_index(summary->troubles, Trouble, i);
        char *message = trouble->cause->message;
        const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, message));
        if (trouble->state == state &&
            g_hash_table_insert(counts, message, GUINT_TO_POINTER(count + 1)))
            g_ptr_array_add(firsts, trouble);
    }
    for (guint i = 0; i < MIN(firsts->len, MOST_CAUSES); i++) {
        const Trouble *first = firsts->pdata[i];
        const guint more = GPOINTER_TO_UINT(g_hash_table_lookup(counts, first->cause->message)) - 1;
        g_autofree char *id = text_printable(first->job->id);
        g_autofree char *others = more ? g_strdup_printf(" and %u more", more) : g_strdup("");
        g_autofree char *cause = summary_wording(summary->studio, first->cause);
        g_ptr_array_add(lines, g_strdup_printf("%s%s %s: %s", id, others,
                                               state == JOB_FAILED ? "failed" : "waiting", cause));
    }
    if (firsts->len > MOST_CAUSES)
        g_ptr_array_add(lines, g_strdup_printf("and %u more causes, each in a note in out/",
                                               firsts->len - MOST_CAUSES));
}

GPtrArray *summary_causes(const Summary *summary)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

    add_causes(summary, JOB_FAILED, lines);
    add_causes(summary, JOB_WAITING, lines);
    return lines;
}

GPtrArray *summary_decisions(const Studio *studio, const Folder *folder)
{
    g_auto(GStrv) sentences = folder_describe_shoot(folder, studio);
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

    for (char **sentence = sentences; *sentence; sentence++)
        g_ptr_array_add(lines, text_printable(*sentence));
    return lines;
}

GPtrArray *summary_remarks(const Record *record)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 0; record->outputs && i < record->outputs->len; i++) {
        GStrv remarks = g_array_index(record->outputs, Output, i).remarks;
        for (; remarks && *remarks; remarks++) {
            g_autofree char *line = text_printable(*remarks);
            if (!g_ptr_array_find_with_equal_func(lines, line, g_str_equal, NULL))
                g_ptr_array_add(lines, g_steal_pointer(&line));
        }
    }
    return lines;
}

void summary_log_doubt(const char *name, const Record *record)
{
    /* Rounded down, so that it never reads as the limit itself. */
    if (record_is_doubtful(record))
        g_message("%s: the match is unsure (confidence %.2f), so look at the result", name,
                  floor(100 * record->confidence) / 100);
}

static void add_doubts(const GPtrArray *doubtful, GString *text)
{
    if (!doubtful->len)
        return;
    g_string_append(text, "\nMatched with low confidence, and worth a look:");
    for (guint i = 0; i < MIN(doubtful->len, MOST_DOUBTS); i++) {
        g_autofree char *id = text_printable(((const Job *)doubtful->pdata[i])->id);
        g_string_append_printf(text, "%s %s", i ? "," : "", id);
    }
    if (doubtful->len > MOST_DOUBTS)
        g_string_append_printf(text, " and %u more", doubtful->len - MOST_DOUBTS);
    g_string_append_c(text, '\n');
}

char *summary_text(const Summary *summary, const char *activity)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%F %T %Z");
    g_autofree char *counts = summary_line(summary);
    g_autoptr(GPtrArray) causes = summary_causes(summary);
    GString *text = g_string_new(NULL);

    g_string_printf(text, "At %s: %s\n%s\n", time, activity, counts);
    if (summary->rate > 0)
        g_string_append_printf(text, "Rate: %.1f a minute\n", summary->rate);
    for (guint i = 0; i < causes->len; i++)
        g_string_append_printf(text, "\n%s\n", (char *)causes->pdata[i]);
    add_doubts(summary->doubtful, text);
    return g_string_free(text, FALSE);
}

char *summary_json(const Summary *summary, const char *activity)
{
    g_autoptr(JsonObject) object = json_object_new();

    json_object_set_int_member(object, "version", 1);
    json_set_text(object, "activity", activity);
    json_object_set_int_member(object, "done", summary->done);
    json_object_set_int_member(object, "to_do", summary->to_do);
    json_object_set_int_member(object, "waiting", summary->waiting);
    json_object_set_int_member(object, "failed", summary->failed);
    json_object_set_int_member(object, "doubtful", summary->doubtful->len);
    json_object_set_double_member(object, "per_minute", summary->rate);
    if (summary_seconds_left(summary) >= 0)
        json_object_set_int_member(object, "seconds_left", (gint64)summary_seconds_left(summary));
    else
        json_object_set_null_member(object, "seconds_left");
    JsonArray *problems = json_add_array(object, "problems");
    for (guint i = 0; i < summary->troubles->len; i++) {
        const Trouble *trouble = &g_array_index(summary->troubles, Trouble, i);
        g_autofree char *cause = summary_wording(summary->studio, trouble->cause);
        JsonObject *problem = json_append_object(problems);
        json_set_text(problem, "job", trouble->job->id);
        json_set_text(problem, "state", trouble->state == JOB_FAILED ? "failed" : "waiting");
        json_set_text(problem, "cause", cause);
    }
    return json_print(object);
}
