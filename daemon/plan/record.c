#include "daemon/plan/record.h"

#include "daemon/base/text.h"
#include "daemon/sidecar/keys.h"

#include <math.h>

constexpr double DOUBTFUL_CONFIDENCE = 0.5; /* below it, a match is more likely wrong than right */

enum {
    VERSION = 1,
    MOST_BYTES = 1 << 20
};

static const char *const fault_names[] = {
    [FAULT_INPUT] = "input",         [FAULT_MISSING] = "missing", [FAULT_INCOMPLETE] = "incomplete",
    [FAULT_ZERO_TAIL] = "zero-tail", [FAULT_BLOCKED] = "blocked", [FAULT_SYSTEM] = "system",
};

static char *record_path(const Studio *studio, const char *id)
{
    g_autofree char *name = text_digest("%s", id);

    return g_strdup_printf("%s/jobs/%.1s/%s.json", studio->state, name, name);
}

void output_clear(gpointer data)
{
    Output *output = data;

    g_free(output->path);
    g_free(output->hash);
    g_free(output->source);
    g_free(output->made);
    g_free(output->picture);
    g_strfreev(output->remarks);
}

static void parse_outputs(GArray *outputs, JsonArray *array)
{
    for (guint i = 0; array && i < json_array_get_length(array); i++) {
        JsonObject *object = json_object_at(array, i);
        Output output = {
            .path = json_dup_path(object, "path"),
            .hash = json_dup_text(object, "hash"),
            .source = json_dup_text(object, "source"),
            .made = json_dup_text(object, "made"),
            .pending = json_get_number(object, "pending") > 0,
            .width = json_get_number(object, "width"),
            .height = json_get_number(object, "height"),
            .bytes = json_get_number(object, "bytes"),
            .render_ms = json_get_number(object, "render_ms"),
            .picture = json_dup_text(object, "picture"),
            .remarks = json_dup_texts(object, "remarks"),
        };
        if (output.path && output.hash)
            g_array_append_val(outputs, output);
        else
            output_clear(&output);
    }
}

static Failure parse_failure(JsonObject *object)
{
    g_autofree char *kind = json_dup_text(object, "kind");
    g_autofree char *message = json_dup_text(object, "message");

    for (int fault = 0; kind && message && fault < (int)G_N_ELEMENTS(fault_names); fault++)
        if (g_str_equal(kind, fault_names[fault]))
            return (Failure){g_error_new_literal(FAULT, fault, message),
                             json_dup_text(object, "key"), (gint64)json_get_number(object, "time"),
                             json_dup_path(object, "blocker"),
                             json_dup_text(object, "blocker_stamp")};
    return (Failure){};
}

static Appearance parse_appearance(JsonObject *object)
{
    return (Appearance){json_get_number(object, "change"),
                        json_get_number(object, "clipping"),
                        {json_get_number(object, "red"), json_get_number(object, "green"),
                         json_get_number(object, "blue")}};
}

static Record *record_parse(const char *text)
{
    g_autoptr(JsonObject) parsed = text ? json_parse(text) : NULL;
    const double version = json_get_number(parsed, "version");
    JsonObject *object = version == VERSION ? parsed : NULL;
    JsonObject *source = json_get_object(object, "source"), *ms = json_get_object(object, "ms");
    Record *record = g_new(Record, 1);

    *record = (Record){
        .key = json_dup_text(object, "key"),
        .basis = json_dup_text(object, "basis"),
        .width = json_get_number(source, "width"),
        .height = json_get_number(source, "height"),
        .bytes = json_get_number(source, "bytes"),
        .outputs = g_array_new(FALSE, FALSE, sizeof(Output)),
        .intent = json_dup_text(object, "intent"),
        .confidence = json_get_number(object, "confidence"),
        .matched = json_get_number(object, "matched") > 0,
        .appearance = parse_appearance(json_get_object(object, "appearance")),
        .decision = json_dup_digest(object, "decision"),
        .selection = json_dup_digest(object, "selection"),
        .edition = json_dup_digest(object, "edition"),
        .xmp = json_dup_text(object, "xmp"),
        .example = json_dup_text(object, "example"),
        .finished = (gint64)json_get_number(object, "finished"),
        .ms = {json_get_number(ms, "wait"), json_get_number(ms, "analyse"),
               json_get_number(ms, "fit"), json_get_number(ms, "render"),
               json_get_number(ms, "sync"), json_get_number(ms, "total")},
        .failure = parse_failure(json_get_object(object, "failure")),
        .stored = g_strdup(text),
        .damaged = text && !object,
    };
    if (version > VERSION)
        fail(&record->problem, FAULT_SYSTEM,
             "its record is from a later release; upgrade bhl here");
    g_array_set_clear_func(record->outputs, output_clear);
    parse_outputs(record->outputs, json_get_array(object, "outputs"));
    return record;
}

Record *record_new(void)
{
    return record_parse(NULL);
}

static void set_whole(JsonObject *object, const char *name, double value)
{
    json_object_set_int_member(object, name, llround(value));
}

static void set_thousandths(JsonObject *object, const char *name, double value)
{
    json_object_set_double_member(object, name, isfinite(value) ? round(value * 1000) / 1000 : 0);
}

void output_add_measures(const Output *output, JsonObject *object)
{
    set_whole(object, "width", output->width);
    set_whole(object, "height", output->height);
    set_whole(object, "bytes", output->bytes);
    set_whole(object, "render_ms", output->render_ms);
}

void record_add_measures(const Record *record, JsonObject *object)
{
    json_set_text(object, "intent", record->intent);
    set_thousandths(object, "confidence", record->confidence);

    JsonObject *source = json_add_object(object, "source"), *ms = json_add_object(object, "ms");
    set_whole(source, "width", record->width);
    set_whole(source, "height", record->height);
    set_whole(source, "bytes", record->bytes);
    set_whole(ms, "wait", record->ms.wait);
    set_whole(ms, "analyse", record->ms.analyse);
    set_whole(ms, "fit", record->ms.fit);
    set_whole(ms, "render", record->ms.render);
    set_whole(ms, "sync", record->ms.sync);
    set_whole(ms, "total", record->ms.total);
}

static void print_output(const Output *output, JsonObject *object)
{
    json_set_path(object, "path", output->path);
    output_add_measures(output, object);
    json_set_text(object, "hash", output->hash);
    json_set_text(object, "source", output->source);
    json_set_text(object, "made", output->made);
    json_set_text(object, "picture", output->picture);
    json_set_texts(object, "remarks", output->remarks);
    if (output->pending)
        json_object_set_int_member(object, "pending", 1);
}

static void print_failure(const Failure *failure, JsonObject *object)
{
    json_set_text(object, "kind", fault_names[failure->error->code]);
    json_set_text(object, "message", failure->error->message);
    json_set_text(object, "key", failure->key);
    json_object_set_int_member(object, "time", failure->time);
    json_set_path(object, "blocker", failure->blocker);
    json_set_text(object, "blocker_stamp", failure->blocker_stamp);
}

static void print_appearance(const Appearance *appearance, JsonObject *object)
{
    set_thousandths(object, "change", appearance->change);
    set_thousandths(object, "clipping", appearance->clipping);
    set_thousandths(object, "red", appearance->surround[0]);
    set_thousandths(object, "green", appearance->surround[1]);
    set_thousandths(object, "blue", appearance->surround[2]);
}

static char *record_print(const Record *record, const char *id)
{
    g_autoptr(JsonObject) object = json_object_new();

    json_object_set_int_member(object, "version", VERSION);
    json_set_text(object, "program", BHL_VERSION);
    json_set_text(object, "job", id);
    json_set_text(object, "key", record->key);
    json_set_text(object, "basis", record->basis);
    json_object_set_int_member(object, "finished", record->finished);
    json_set_text(object, "example", record->example);
    json_set_text(object, "xmp", record->xmp);
    json_set_text(object, "decision", record->decision);
    json_set_text(object, "selection", record->selection);
    json_set_text(object, "edition", record->edition);
    if (record->matched)
        json_object_set_int_member(object, "matched", 1);
    print_appearance(&record->appearance, json_add_object(object, "appearance"));
    record_add_measures(record, object);
    JsonArray *outputs = json_add_array(object, "outputs");
    for (guint i = 0; i < record->outputs->len; i++)
        print_output(&g_array_index(record->outputs, Output, i), json_append_object(outputs));
    if (record->failure.error)
        print_failure(&record->failure, json_add_object(object, "failure"));
    return json_print(object);
}

static gboolean blocker_has_moved(const Failure *failure, const Studio *studio)
{
    g_autofree char *path = g_canonicalize_filename(failure->blocker, studio->out);
    Stamp stamp = {};

    if (path_below(path, studio->out))
        stamp_path(path, &stamp);
    g_autofree char *stamped = stamp_text(&stamp);
    return g_strcmp0(stamped, failure->blocker_stamp) != 0;
}

Fd record_claim(const Studio *studio, const char *id, GError **error)
{
    g_autofree char *name = g_strconcat("job ", id, NULL);

    return studio_claim(studio, name, FALSE, error);
}

Record *record_load(const Studio *studio, const char *id)
{
    g_autofree char *path = record_path(studio, id);
    g_autoptr(GString) text = NULL;
    GError *problem = NULL;

    file_read_if_present(path, MOST_BYTES, &text, &problem);
    Record *record = record_parse(text ? text->str : NULL);
    if (problem)
        record->problem = problem;
    if (record->failure.blocker && blocker_has_moved(&record->failure, studio))
        record_clear_failure(record);
    return record;
}

/* It is read once more, because a share that is reconnecting can deliver nonsense. */
static gboolean set_aside(Record *record, const Studio *studio, const char *id, GError **error)
{
    g_autofree char *path = record_path(studio, id);
    g_autofree char *aside = g_strconcat(path, ".damaged", NULL);
    g_autoptr(Record) again = record_load(studio, id);

    if (again->problem || !again->damaged)
        return fail(error, FAULT_PASSING, "%s reads differently each time", path);
    if (!file_move(path, aside, TRUE, error))
        return FALSE;
    g_warning("the record of %s was damaged; it is now %s", id, path_below(aside, studio->root));
    g_clear_pointer(&record->stored, g_free);
    record->damaged = FALSE;
    return TRUE;
}

gboolean record_save(Record *record, const Studio *studio, const char *id, Durability durability,
                     GError **error)
{
    g_autofree char *path = record_path(studio, id);
    g_autofree char *text = record_print(record, id);

    if (record->problem)
        return fail_with(error, record->problem);
    if ((record->damaged && !set_aside(record, studio, id, error)) ||
        !studio_update(studio, path, record->stored, text, durability, error))
        return FALSE;
    g_free(record->stored);
    record->stored = g_steal_pointer(&text);
    return TRUE;
}

gboolean record_overwrite(const Record *record, const Studio *studio, const char *id,
                          GError **error)
{
    g_autofree char *path = record_path(studio, id);
    g_autofree char *text = record_print(record, id);

    /* The record that a power cut would bring back knows the outputs already. */
    return studio_write(studio, path, text, strlen(text), WRITE_SYNCED, error);
}

void record_clear_failure(Record *record)
{
    g_clear_error(&record->failure.error);
    g_free(record->failure.key);
    g_free(record->failure.blocker);
    g_free(record->failure.blocker_stamp);
    record->failure = (Failure){};
}

void record_set_failure(Record *record, const Studio *studio, const char *key, const GError *error)
{
    g_autofree char *message = studio_shorten(studio, error->message);

    g_clear_error(&record->failure.error);
    g_free(record->failure.key);
    record->failure.error = g_error_new_literal(FAULT, error->code, message);
    record->failure.key = g_strdup(key);
    record->failure.time = studio_now(studio);
}

gboolean record_is_doubtful(const Record *record)
{
    const gboolean by_frame = record->intent && key_intent_is_by_frame(record->intent);

    return (by_frame || record->matched) && record->confidence < DOUBTFUL_CONFIDENCE;
}

void record_slim(Record *record)
{
    g_clear_pointer(&record->stored, g_free);
    for (guint i = record->outputs->len; i-- > 0;)
        if (!g_array_index(record->outputs, Output, i).remarks)
            g_array_remove_index(record->outputs, i);
}

void record_free(Record *record)
{
    record_clear_failure(record);
    g_array_unref(record->outputs);
    g_clear_error(&record->problem);
    g_free(record->stored);
    g_free(record->key);
    g_free(record->basis);
    g_free(record->intent);
    g_free(record->decision);
    g_free(record->selection);
    g_free(record->edition);
    g_free(record->xmp);
    g_free(record->example);
    g_free(record);
}
