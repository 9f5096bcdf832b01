#include "daemon/schedule/handover.h"

#include "daemon/base/text.h"
#include "daemon/plan/shoot_file.h"

/* A shoot for which the program is running. */
typedef struct {
    char *shoot, *file, *stored;
    gint64 finished; /* the latest of its jobs */
    Fd claim;
    guint source;
} Call;

struct Handover {
    const Survey *survey;
    GHashTable *known;  /* for each shoot, the latest finish that needs no call */
    GHashTable *failed; /* for each shoot whose call failed, when; by the monotonic clock */
    Call call;
};

static GHashTable *times_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void times_set(GHashTable *times, const char *shoot, gint64 time)
{
    g_hash_table_insert(times, g_strdup(shoot), g_memdup2(&time, sizeof time));
}

static void call_clear(Call *call)
{
    g_clear_handle_id(&call->source, g_source_remove);
    if (call->claim >= 0)
        close(call->claim);
    g_free(call->shoot);
    g_free(call->file);
    g_free(call->stored);
    *call = (Call){.claim = -1};
}

Handover *handover_new(const Survey *survey)
{
    Handover *handover = g_new(Handover, 1);

    *handover = (Handover){survey, times_new(), times_new(), {.claim = -1}};
    return handover;
}

void handover_free(Handover *handover)
{
    call_clear(&handover->call);
    g_hash_table_unref(handover->known);
    g_hash_table_unref(handover->failed);
    g_free(handover);
}

static void end_call(Handover *handover, const GError *error)
{
    const Call *call = &handover->call;

    if (!error) {
        times_set(handover->known, call->shoot, call->finished);
        g_hash_table_remove(handover->failed, call->shoot);
    } else if (!g_error_matches(error, FAULT, FAULT_BUSY)) {
        g_warning("--on-done failed for in/%s, and will be tried again: %s", call->shoot,
                  error->message);
        times_set(handover->failed, call->shoot, g_get_monotonic_time());
    }
    call_clear(&handover->call);
}

static void on_exit_of_program([[maybe_unused]] GPid pid, int status, gpointer data)
{
    Handover *handover = data;
    Call *call = &handover->call;
    g_autoptr(JsonObject) object = shoot_file_begin(call->shoot);
    g_autoptr(GError) error = NULL;

    call->source = 0;
    json_object_set_int_member(object, "handed_over", call->finished);
    if (g_spawn_check_wait_status(status, &error))
        shoot_file_write(handover->survey->studio, call->file, object, &call->stored, &error);
    end_call(handover, error);
}

/* Leaves call.source 0 if the program has had this completion already. */
static gboolean start_call(Handover *handover, GError **error)
{
    const Studio *studio = handover->survey->studio;
    Call *call = &handover->call;
    g_autofree char *folder = g_build_filename(studio->out, call->shoot, NULL);
    const char *const command[] = {studio->policy.on_done, folder, NULL};
    g_autoptr(JsonObject) object = NULL;
    /* The program is not to speak to systemd in our name. */
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "NOTIFY_SOCKET");
    GPid pid = 0;

    call->file = text_digest("handover %s", call->shoot);
    call->claim = studio_claim(studio, call->file, FALSE, error);
    if (call->claim < 0 || !shoot_file_read(studio, call->file, &object, &call->stored, error))
        return FALSE;
    const double handed_over = json_get_number(object, "handed_over");
    /* A time in the future came from a wrong clock, and must not silence later completions. */
    if (handed_over == (double)call->finished || file_is_absent(folder) ||
        (handed_over > (double)call->finished && handed_over <= (double)studio_now(studio)))
        return TRUE;
    if (!g_spawn_async(NULL, (char **)command, environment,
                       G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &pid, error))
        return FALSE;
    g_message("in/%s is complete; running %s", call->shoot, studio->policy.on_done);
    call->source = g_child_watch_add(pid, on_exit_of_program, handover);
    return TRUE;
}

/* When its last job finished, or 0 if the shoot is not to be handed over now. */
static gint64 completion_of(const Survey *survey, const Folder *folder, double quiet)
{
    const gint64 now = studio_now(survey->studio);
    gboolean selected = FALSE;
    gint64 finished = 0;

    if (!folder_is_complete(folder, survey->studio))
        return 0;
    for (guint i = 0; i < folder->jobs->len; i++) {
        Job *job = folder->jobs->pdata[i];
        if (job->changed <= now && now - job->changed < from_seconds(quiet))
            return 0;
        selected |= g_hash_table_contains(survey->jobs_by_id, job->id);
        finished = MAX(finished, job_record(job, survey->studio)->finished);
    }
    return selected ? finished : 0;
}

gboolean handover_update(Handover *handover, double quiet)
{
    const Survey *survey = handover->survey;

    for (guint i = 0;
         survey->studio->policy.on_done && !handover->call.source && i < survey->folders->len;
         i++) {
        const Folder *folder = survey->folders->pdata[i];
        const gint64 finished = completion_of(survey, folder, quiet);
        const gint64 *known = g_hash_table_lookup(handover->known, folder->name);
        const gint64 *failed = g_hash_table_lookup(handover->failed, folder->name);
        g_autoptr(GError) error = NULL;
        /* A run, which waits for no quiet, tries each shoot once. */
        if (!finished || (known && *known == finished) ||
            (failed && (quiet <= 0 || milliseconds_since(*failed) < 1000 * quiet)))
            continue;
        handover->call = (Call){g_strdup(folder->name), .finished = finished, .claim = -1};
        if (!start_call(handover, &error) || !handover->call.source)
            end_call(handover, error);
    }
    return handover->call.source != 0;
}

gboolean handover_has_failed(const Handover *handover)
{
    return g_hash_table_size(handover->failed) > 0;
}
