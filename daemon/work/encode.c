#include "daemon/work/encode.h"

#include "daemon/base/options.h"
#include "daemon/base/remarks.h"
#include "daemon/codec/load.h"
#include "daemon/codec/save.h"
#include "daemon/image/operation.h"
#include "daemon/image/rendition.h"
#include "daemon/thumbnail/thumbnail.h"
#include "vips-op/common/raw_rows.h"

static void target_clear(gpointer data)
{
    Target *target = data;

    g_free(target->path);
    g_strfreev(target->remarks);
    g_variant_unref(target->options);
    g_clear_pointer(&target->draft, draft_free);
    output_clear(&target->output);
}

GArray *targets_new(void)
{
    GArray *targets = g_array_new(FALSE, FALSE, sizeof(Target));

    g_array_set_clear_func(targets, target_clear);
    return targets;
}

void thumbnails_clear(Thumbnails *thumbnails)
{
    g_clear_pointer(&thumbnails->before, g_bytes_unref);
    g_clear_pointer(&thumbnails->after, g_bytes_unref);
}

static gboolean write_target(VipsImage *result, const Metadata *metadata, Target *target,
                             GError **error)
{
    const gint64 start = g_get_monotonic_time();
    const Format *format = format_of_path(target->path);
    g_autoptr(VipsImage) image = rendition_shape(result, format, target->options, error);
    Stamp stamp;

    if (!image || !save_output(image, format, target->options, metadata, target->draft->fd,
                               target->path, error))
        return FALSE;
    stamp_at(target->draft->fd, "", &stamp);
    target->output.width = image->Xsize;
    target->output.height = vips_image_get_page_height(image);
    target->output.bytes = (double)stamp.size;
    target->output.render_ms = milliseconds_since(start);
    return TRUE;
}

/* Unless it streams to its one output, a picture has to be kept. Where no fit is needed it is kept
 * as the result, which saves each output the look-up. The first picture of a process may be its
 * only one, so it is left to the operation, which needs less memory. */
static VipsImage *recolour(VipsImage *source, GVariant *options, gboolean once, Choice *choice,
                           GError **error)
{
    static guint pictures;
    const gboolean streams = method_for(options)->streams;
    const gboolean hold = pictures++ && !(once && streams) && pipeline_can_hold(source);
    g_autoptr(GVariant) streamed = options_with(options, "stream", once || hold ? "yes" : NULL);
    g_autoptr(VipsImage) pixels = g_object_ref(source);

    bhl_spare_memory(source);
    if (hold && !streams && !pipeline_hold(&pixels, error))
        return NULL;
    g_autoptr(VipsImage) result = operation_recolour(pixels, streamed, choice, error);
    return result && (!hold || !streams || pipeline_hold(&result, error)) ? g_steal_pointer(&result)
                                                                          : NULL;
}

static VipsImage *analyse(VipsImage *source, GVariant *options, const GArray *targets,
                          Record *record, GError **error)
{
    const Target *first = &g_array_index(targets, Target, 0);
    const gboolean once =
        targets->len == 1 && rendition_streams(source, format_of_path(first->path), first->options);
    Choice choice = {};
    VipsImage *result = recolour(source, options, once, &choice, error);

    g_free(record->intent);
    record->intent = g_strdup(choice.intent);
    record->confidence = choice.confidence;
    record->ms.fit += choice.fit_ms;
    record->ms.analyse -= choice.fit_ms;
    return result;
}

static gboolean run_pipeline(const char *path, GVariant *options, GArray *targets, Record *record,
                             Thumbnails *thumbnails, GError **error)
{
    const gint64 start = g_get_monotonic_time();
    g_autoptr(VipsImage) source = load_picture(path, TRUE, error);
    g_auto(Metadata) metadata = {};
    Stamp stamp;

    if (!source || !metadata_read(&metadata, path, source, error))
        return FALSE;
    const gboolean rereadable = bhl_is_rereadable(source);
    if (thumbnails && !thumbnail_sampler_insert(&source, error))
        return FALSE;
    if (rereadable)
        bhl_mark_rereadable(source);
    g_autoptr(VipsImage) result = analyse(source, options, targets, record, error);
    if (!result || (thumbnails && !thumbnail_sampler_insert(&result, error)))
        return FALSE;
    stamp_path(path, &stamp);
    record->width = source->Xsize;
    record->height = vips_image_get_page_height(source);
    record->bytes = (double)stamp.size;
    record->ms.analyse += milliseconds_since(start);

    g_auto(GStrv) on_source = remarks_take();
    for (guint i = 0; i < targets->len; i++) {
        Target *target = &g_array_index(targets, Target, i);
        for (char **text = on_source; *text; text++)
            remark("%s", *text);
        if (!write_target(result, &metadata, target, error))
            return FALSE;
        target->remarks = remarks_take();
        record->ms.render += target->output.render_ms;
    }
    /* A picture that has no thumbnail is still delivered. */
    if (thumbnails)
        record->appearance =
            thumbnail_pair(source, result, &thumbnails->before, &thumbnails->after);
    return TRUE;
}

gboolean render(const char *source, GVariant *options, GArray *targets, Record *record,
                Thumbnails *thumbnails, GError **error)
{
    g_strfreev(remarks_take());
    if (run_pipeline(source, options, targets, record, thumbnails, error))
        return TRUE;
    recolour_blame(source, options, error);
    return FALSE;
}
