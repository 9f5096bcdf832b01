#include "vips-op/ops/inputs.h"

#include "vips-op/common/failure.h"
#include "vips-op/ops/reference.h"
#include "vips-op/read/mask.h"
#include "vips-op/write/render.h"

static const char *const example_names[BHL_MAX_EXAMPLES] = {"example", "example2", "example3",
                                                            "example4"};

gboolean bhl_inputs_read_mask(const char *name, VipsImage *mask, VipsImage *picture,
                              VipsImage **read, GError **error)
{
    return !mask || (*read = bhl_mask_read(mask, picture, error)) || bhl_blame(name, error);
}

/* An image that is given twice may be readable only once, so what was read of it is used again. */
static VipsImage *readable_mask(const BhlOperation *operation, VipsImage *given, VipsImage *mask,
                                VipsImage *source_mask)
{
    if (!given || bhl_rectangle_of(given))
        return given;
    if (mask && given == operation->mask)
        return mask;
    return source_mask && given == operation->source_mask ? source_mask : given;
}

gboolean bhl_inputs_read_fit_masks(const BhlOperation *operation, const char *const names[2],
                                   VipsImage *mask, VipsImage **source_mask,
                                   VipsImage **example_mask, GError **error)
{
    return bhl_inputs_read_mask(names[0],
                                readable_mask(operation, operation->source_mask, mask, NULL),
                                operation->source, source_mask, error) &&
           bhl_inputs_read_mask(
               names[1], readable_mask(operation, operation->example_mask, mask, *source_mask),
               operation->examples[0], example_mask, error);
}

gboolean bhl_inputs_check_weights(BhlOperation *operation, const char *const *names, GError **error)
{
    double total = 0;

    for (int i = 0; i < BHL_MAX_EXAMPLES; i++) {
        g_autofree char *name = g_strdup_printf("weight%d", i + 1);
        if (operation->examples[i])
            total += operation->weights[i];
        else if (vips_object_argument_isset(VIPS_OBJECT(operation), name))
            return bhl_refuse(error, "%s is given without %s", name, names[i]);
    }
    return total > 0 || bhl_refuse(error, "every %s has a weight of 0", names[0]);
}

typedef struct {
    const BhlOperation *operation;
    BhlInputs *inputs;
    BhlFrameNeeds needs;
    VipsImage *source_mask; /* as read for the first source */
} Reader;

static BhlSamples *sample_reference(const Reader *reader, const char *name, VipsImage *image,
                                    VipsImage *mask, GError **error)
{
    const BhlInputs *inputs = reader->inputs;
    g_autoptr(VipsImage) selection = NULL;
    BhlSamples *samples = NULL;

    mask = readable_mask(reader->operation, mask, inputs->mask, reader->source_mask);
    if (image != reader->operation->source)
        return bhl_reference_samples(name, image, mask, error);
    if (bhl_inputs_read_mask("example-mask", mask, image, &selection, error) &&
        !bhl_picture_read(inputs->source, FALSE, selection, &samples, error))
        bhl_blame(name, error);
    return samples;
}

/* Returns a GError, or NULL. */
static gpointer read_references(gpointer data)
{
    const Reader *reader = data;
    const BhlOperation *operation = reader->operation;
    BhlInputs *inputs = reader->inputs;
    GError *error = NULL;
    double total = 0;

    if (operation->hero &&
        !(inputs->hero = sample_reference(reader, "match-to", operation->hero, NULL, &error)))
        return error;
    for (int i = 0; i < BHL_MAX_EXAMPLES && reader->needs & BHL_FRAME_SAMPLES && !inputs->look;
         i++) {
        if (!operation->examples[i] || operation->weights[i] == 0)
            continue;
        BhlSamples *samples = sample_reference(reader, example_names[i], operation->examples[i],
                                               i ? NULL : operation->example_mask, &error);
        if (!samples)
            return error;
        inputs->examples[inputs->example_count++] = (BhlExample){samples, operation->weights[i]};
        total += operation->weights[i];
    }
    for (int i = 0; i < inputs->example_count; i++)
        inputs->examples[i].weight /= total;
    return NULL;
}

static gboolean read_source_and_references(const Reader *reader, GError **error)
{
    const BhlOperation *operation = reader->operation;
    const gboolean any = operation->hero || reader->needs & BHL_FRAME_SAMPLES;
    gboolean twice = operation->hero == operation->source;
    g_autoptr(GError) own = NULL;

    for (int i = 0; i < BHL_MAX_EXAMPLES; i++)
        twice = twice || operation->examples[i] == operation->source;
    GThread *thread =
        any && !twice ? g_thread_new("bhl-examples", read_references, (gpointer)reader) : NULL;
    bhl_frame_read(reader->inputs->frames, reader->inputs->source, reader->source_mask,
                   reader->needs | (twice ? BHL_FRAME_KEEP : 0), &own);
    g_autoptr(GError) other = thread ? g_thread_join(thread)
                              : own  ? NULL
                                     : read_references((gpointer)reader);

    /* libvips has one error buffer for all threads, so either may have taken the other's cause. */
    if (own && other) {
        const char *cause = strstr(other->message, ": ");
        return bhl_refuse(error, "source and %.*s both failed: %s; %s",
                          cause ? (int)(cause - other->message) : 0, other->message, own->message,
                          cause ? cause + 2 : other->message);
    }
    if (own)
        bhl_blame("source", &own);
    if (!own && !other)
        return TRUE;
    g_propagate_error(error, own ? g_steal_pointer(&own) : g_steal_pointer(&other));
    return FALSE;
}

static gboolean read_further_source(const Reader *reader, VipsImage *image, BhlSourceFrame *frame,
                                    GError **error)
{
    const BhlOperation *operation = reader->operation;
    VipsImage *given = readable_mask(operation, operation->source_mask, NULL, reader->source_mask);
    g_autoptr(BhlPicture) picture = bhl_picture_open(image, error);
    g_autoptr(VipsImage) mask = NULL;

    return picture && bhl_inputs_read_mask("source-mask", given, image, &mask, error) &&
           bhl_frame_read(frame, picture, mask, reader->needs, error);
}

static gboolean even(BhlInputs *inputs, BhlSourceFrame *frame, GError **error)
{
    const gint64 start = g_get_monotonic_time();

    if (frame->whole && !bhl_frame_even(frame, inputs->hero, error))
        return bhl_blame("match-to", error);
    inputs->evening_microseconds += g_get_monotonic_time() - start;
    inputs->confidence += frame->confidence;
    return TRUE;
}

/* One at a time, so that only their samples are ever held together. */
static gboolean read_frames(const Reader *reader, GError **error)
{
    BhlInputs *inputs = reader->inputs;
    VipsArrayImage *sources = reader->operation->sources;

    for (int i = 0; i < inputs->series.count; i++) {
        if (i == 0 && !read_source_and_references(reader, error))
            return FALSE;
        if (i > 0 && !read_further_source(reader, vips_array_image_get(sources, NULL)[i - 1],
                                          &inputs->frames[i], error)) {
            g_prefix_error(error, "number %d of sources: ", i);
            return FALSE;
        }
        if (!even(inputs, &inputs->frames[i], error))
            return FALSE;
        inputs->series.frames[i] = inputs->frames[i].samples;
    }
    inputs->confidence = MIN(inputs->confidence / inputs->series.count, 1);
    return TRUE;
}

/* A look as the example is applied, which leaves nothing to blend it with or to hold back. */
static gboolean find_look(const BhlOperation *operation, BhlInputs *inputs, GError **error)
{
    int count = 0, found = -1;

    for (int i = 0; i < BHL_MAX_EXAMPLES; i++) {
        VipsImage *image = operation->examples[i];
        gboolean is_look = FALSE;
        if (!image || operation->weights[i] == 0)
            continue;
        if (image != operation->source && !bhl_reference_classify(image, &is_look, error))
            return bhl_blame(example_names[i], error);
        found = is_look ? i : found;
        count++;
    }
    if (found < 0)
        return TRUE;
    if (count > 1 || operation->example_mask || operation->keep_lightness > 0 ||
        operation->keep_skin > 0 || operation->keep_white > 0)
        return bhl_refuse(error,
                          "%s: it is a look-up table, which is applied as it is; it takes no other "
                          "example, example-mask, keep-lightness, keep-skin or keep-white",
                          example_names[found]);
    return (inputs->look = bhl_reference_pixels(operation->examples[found], error)) != NULL;
}

static gboolean check_hero(const BhlOperation *operation, GError **error)
{
    gboolean is_look = FALSE;

    if (!operation->hero || operation->hero == operation->source ||
        (bhl_reference_classify(operation->hero, &is_look, error) &&
         (!is_look || bhl_refuse(error, "it is a look-up table; name a photograph"))))
        return TRUE;
    return bhl_blame("match-to", error);
}

static gboolean read_inputs(BhlOperation *operation, BhlInputs *inputs, BhlFrameNeeds needs,
                            GError **error)
{
    g_autoptr(VipsImage) source_mask = NULL;

    if (!(inputs->source = bhl_picture_open(operation->source, error)))
        return bhl_blame("source", error);
    if (needs & BHL_FRAME_SAMPLES && operation->examples[0] &&
        !(bhl_inputs_check_weights(operation, example_names, error) &&
          find_look(operation, inputs, error)))
        return FALSE;
    if (inputs->look && needs & BHL_FRAME_KEEP)
        needs &= ~BHL_FRAME_SAMPLES;
    if (!check_hero(operation, error) ||
        !bhl_inputs_read_mask("mask", operation->mask, operation->source, &inputs->mask, error) ||
        !bhl_inputs_read_mask("source-mask",
                              readable_mask(operation, operation->source_mask, inputs->mask, NULL),
                              operation->source, &source_mask, error))
        return FALSE;
    return read_frames(
        &(Reader){operation, inputs, needs | (operation->hero ? BHL_FRAME_WHOLE : 0), source_mask},
        error);
}

BhlInputs *bhl_inputs_read(BhlOperation *operation, BhlFrameNeeds needs, GError **error)
{
    const int count = 1 + (operation->sources ? VIPS_AREA(operation->sources)->n : 0);

    if (count > VIPS_BHL_MAX_SOURCES) {
        bhl_refuse(error,
                   "%d sources is over the limit of %d; choose some from all through the "
                   "series",
                   count, VIPS_BHL_MAX_SOURCES);
        return NULL;
    }
    g_autoptr(BhlInputs) inputs = g_new0(BhlInputs, 1);
    inputs->frames = g_new0(BhlSourceFrame, count);
    inputs->series = (BhlSeries){g_new0(BhlSamples *, count), count};
    return read_inputs(operation, inputs, needs, error) ? g_steal_pointer(&inputs) : NULL;
}

void bhl_inputs_free(BhlInputs *inputs)
{
    g_clear_pointer(&inputs->source, bhl_picture_free);
    for (int i = 0; i < inputs->series.count; i++)
        bhl_frame_clear(&inputs->frames[i]);
    g_free(inputs->frames);
    g_free(inputs->series.frames);
    for (int i = 0; i < inputs->example_count; i++)
        bhl_samples_unref(inputs->examples[i].samples);
    g_clear_pointer(&inputs->hero, bhl_samples_unref);
    g_clear_object(&inputs->look);
    g_clear_object(&inputs->mask);
    g_free(inputs);
}

gboolean bhl_inputs_pass_through(BhlOperation *operation, GError **error)
{
    g_autoptr(BhlPicture) checked = bhl_picture_open(operation->source, error);

    return (checked && bhl_render_unchanged(operation, error)) || bhl_blame("source", error);
}
