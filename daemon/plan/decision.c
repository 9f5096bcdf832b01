#include "daemon/plan/decision.h"

#include "daemon/base/text.h"
#include "daemon/plan/selection.h"
#include "daemon/plan/shoot_file.h"
#include "vips-op/bhl.h"

static gboolean is_intent(const char *name)
{
    g_autoptr(GEnumClass) intents = g_type_class_ref(vips_bhl_intent_get_type());
    const GEnumValue *value = name ? g_enum_get_value_by_nick(intents, name) : NULL;

    return value && value->value != VIPS_BHL_INTENT_AUTO && value->value != VIPS_BHL_INTENT_LAST;
}

Decision *decision_load(const Studio *studio, const char *name, GError **error)
{
    g_autoptr(Decision) decision = g_new0(Decision, 1);
    g_autoptr(JsonObject) object = NULL;

    if (!shoot_file_read(studio, name, &object, &decision->stored, error))
        return NULL;
    decision->intent = json_dup_text(object, "intent");
    decision->confidence = json_get_number(object, "confidence");
    decision->frames = json_dup_texts(object, "frames");
    decision->edition = json_dup_digest(object, "edition");
    decision->frame = json_dup_digest(object, "frame");
    decision->look = json_dup_digest(object, "look");
    if (!object || is_intent(decision->intent))
        return g_steal_pointer(&decision);
    g_autofree char *path = g_strdup_printf(".bhl/shoots/%s.json", name);
    shoot_file_fail(error, path, "damaged, or from a later release");
    return NULL;
}

gboolean decision_save(Decision *decision, const Studio *studio, const char *name,
                       const char *shoot, GError **error)
{
    g_autoptr(JsonObject) object = shoot_file_begin(shoot);

    json_set_text(object, "intent", decision->intent);
    json_object_set_double_member(object, "confidence", decision->confidence);
    json_set_texts(object, "frames", decision->frames);
    json_set_text(object, "edition", decision->edition);
    json_set_text(object, "frame", decision->frame);
    json_set_text(object, "look", decision->look);
    return shoot_file_write(studio, name, object, &decision->stored, error);
}

void decision_free(Decision *decision)
{
    g_free(decision->intent);
    g_strfreev(decision->frames);
    g_free(decision->edition);
    g_free(decision->frame);
    g_free(decision->look);
    g_free(decision->stored);
    g_free(decision);
}

char *decision_look_path(const Studio *studio, const char *name, const char *look)
{
    /* A new fit gets a new file, so that a job in hand never sees its look change. */
    return g_strdup_printf("%s/shoots/%s%s%s.tif", studio->state, name, look ? "-" : "",
                           look ? look : "");
}

static char *describe_choice(const Studio *studio, const char *name, const Decision *decision)
{
    g_autofree char *frames = decision->frames ? g_strjoinv(", ", decision->frames) : NULL;
    g_autofree char *look = decision_look_path(studio, name, decision->look);
    const char *from = frames ? frames : "frames that an earlier release did not record";

    if (!decision->look && file_is_absent(look))
        return g_strdup_printf("The intent is %s, chosen from %s. Each frame is fitted by itself.",
                               decision->intent, from);
    return g_strdup_printf("The intent is %s, with one look that was fitted on %s.",
                           decision->intent, from);
}

static void describe_selection(const Selection *selection, GPtrArray *lines)
{
    if (!frames_count_sound(selection->frames))
        g_ptr_array_add(lines, g_strdup("No frame so far looks properly exposed."));
    for (guint i = 0; i < selection->frames->len; i++) {
        const Frame *frame = &g_array_index(selection->frames, Frame, i);
        if (!frame_is_used(selection->frames, i))
            g_ptr_array_add(lines, g_strdup_printf("%s had no part in that, because it is %s.",
                                                   path_name(frame->path),
                                                   frame->verdict == VIPS_BHL_VERDICT_BLANK
                                                       ? "blank or a misfire"
                                                       : "unlike the other frames"));
    }
    g_ptr_array_add(lines,
                    g_strdup(selection_is_provisional(selection)
                                 ? "This is provisional: it is reviewed with each new frame."
                                 : "This rests on enough frames. From four hours after its last "
                                   "review, it changes only if the shoot grows by a quarter."));
}

GStrv decision_describe(const Studio *studio, const Record *record)
{
    GPtrArray *lines = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    g_autoptr(Decision) decision =
        record->decision ? decision_load(studio, record->decision, &error) : NULL;

    if (decision && decision->intent) {
        g_autoptr(Selection) selection =
            record->selection ? selection_load(studio, record->selection, &error) : NULL;
        g_ptr_array_add(lines, describe_choice(studio, record->decision, decision));
        if (selection && selection->frames->len)
            describe_selection(selection, lines);
        g_ptr_array_add(lines, g_strdup("For a new fit, add refit = 1 to folder.bhl, or raise that "
                                        "number."));
    }
    if (error)
        g_ptr_array_add(lines, studio_shorten(studio, error->message));
    g_ptr_array_add(lines, NULL);
    return (GStrv)g_ptr_array_free(lines, FALSE);
}
