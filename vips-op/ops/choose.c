/* bhl_choose: which frames belong to a series, and the intent that auto would take for them. */
#include "core/series/verdict.h"
#include "vips-op/ops/inputs.h"

BHL_EXPORT BhlBuild bhl_choose_build;

static_assert((int)BHL_VERDICT_BLANK == (int)VIPS_BHL_VERDICT_BLANK &&
              (int)BHL_VERDICT_STRANGER == (int)VIPS_BHL_VERDICT_STRANGER);

static void report(BhlOperation *operation, BhlChoice choice, const BhlVerdict *verdicts, int count)
{
    static const char *const words[] = {"belongs", "blank", "stranger"};
    const char *intent = bhl_intent_nickname(choice.intent);
    g_autofree int *numbers = g_new(int, count);
    g_autoptr(GString) text = g_string_new(NULL);
    char confidence[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_printf(text, "chosen=%s confidence=%s verdicts", intent,
                    g_ascii_formatd(confidence, sizeof confidence, "%.2f", choice.confidence));
    for (int i = 0; i < count; i++) {
        numbers[i] = (int)verdicts[i];
        g_string_append_printf(text, "%c%s", i ? ',' : '=', words[verdicts[i]]);
    }
    VipsArrayInt *array = vips_array_int_new(numbers, count);
    VipsRefString *line = vips_ref_string_new(text->str);
    g_object_set(operation, "chosen", intent, "confidence", choice.confidence, "verdicts", array,
                 "report", line, NULL);
    vips_area_unref(VIPS_AREA(array));
    vips_area_unref(VIPS_AREA(line));
}

gboolean bhl_choose_build(BhlOperation *operation, GError **error)
{
    g_autoptr(BhlInputs) inputs = bhl_inputs_read(operation, BHL_FRAME_SAMPLES, error);
    if (!inputs)
        return FALSE;

    const gint64 start = g_get_monotonic_time();
    const BhlSeries all = inputs->series;
    g_autofree BhlVerdict *verdicts = g_new(BhlVerdict, all.count);
    g_autofree BhlSamples **frames = g_new(BhlSamples *, all.count);
    BhlSeries belonging = {frames, 0};

    bhl_series_judge(all.frames, all.count, verdicts);
    for (int i = 0; i < all.count; i++)
        if (verdicts[i] == BHL_VERDICT_BELONGS)
            frames[belonging.count++] = all.frames[i];
    report(operation,
           inputs->look ? (BhlChoice){BHL_INTENT_LOOK, 1}
                        : bhl_series_choose(belonging.count ? belonging : all, inputs->examples,
                                            inputs->example_count),
           verdicts, all.count);
    g_object_set(operation, "fit-time",
                 (double)(g_get_monotonic_time() - start + inputs->evening_microseconds) / 1000,
                 NULL);
    return TRUE;
}
