#include "vips-op/ops/inputs.h"

#include "vips-op/common/failure.h"
#include "vips-op/read/mask.h"
#include "vips-op/write/render.h"

#define SAMPLES_KEY "bhl-samples"
#define LOCK_KEY "bhl-samples-lock"

static const char *const example_names[BHL_MAX_EXAMPLES] = {"example", "example2", "example3",
                                                            "example4"};

gboolean bhl_inputs_read_mask(const char *name, VipsImage *mask, VipsImage *picture,
                              VipsImage **read, GError **error)
{
    return !mask || (*read = bhl_mask_read(mask, picture, error)) || bhl_blame(name, error);
}

gboolean bhl_inputs_read_fit_masks(const BhlOperation *operation, const char *const names[2],
                                   VipsImage *mask, VipsImage **source_mask,
                                   VipsImage **example_mask, GError **error)
{
    VipsImage *given = operation->source_mask;

    if (!bhl_inputs_read_mask(names[0], given == operation->mask ? mask : given, operation->source,
                              source_mask, error))
        return FALSE;
    given = operation->example_mask;
    return bhl_inputs_read_mask(names[1],
                                given == operation->mask          ? mask
                                : given == operation->source_mask ? *source_mask
                                                                  : given,
                                operation->examples[0], example_mask, error);
}

static void forget_samples(VipsImage *image, G_GNUC_UNUSED gpointer unused)
{
    g_object_set_data(G_OBJECT(image), SAMPLES_KEY, NULL);
}

static gpointer share_samples(gpointer samples, G_GNUC_UNUSED gpointer unused)
{
    return samples ? bhl_samples_ref(samples) : NULL;
}

static void lock_free(gpointer lock)
{
    g_mutex_clear(lock);
    g_free(lock);
}

/* Threads that share an example take turns, so that only the first reads it. */
static GMutex *lock_of(VipsImage *image)
{
    GMutex *lock = g_new(GMutex, 1);

    g_mutex_init(lock);
    if (!g_object_replace_data(G_OBJECT(image), LOCK_KEY, NULL, lock, lock_free, NULL))
        lock_free(lock);
    return g_object_get_data(G_OBJECT(image), LOCK_KEY);
}

/* An example's samples stay with its image until that is drawn on. A caller that keeps the image
 * then pays for it once, and can use it again even if it was opened for sequential access. */
static BhlSamples *sample_example(VipsImage *image, VipsImage *mask, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) turn = g_mutex_locker_new(lock_of(image));
    BhlSamples *samples =
        mask ? NULL : g_object_dup_data(G_OBJECT(image), SAMPLES_KEY, share_samples, NULL);

    if (samples)
        return samples;
    g_autoptr(BhlPicture) picture = bhl_picture_open(image, error);
    if (!picture || !bhl_picture_read(picture, FALSE, mask, &samples, error))
        return NULL;
    if (!mask) {
        g_object_set_data_full(G_OBJECT(image), SAMPLES_KEY, bhl_samples_ref(samples),
                               (GDestroyNotify)bhl_samples_unref);
        g_signal_connect(image, "invalidate", G_CALLBACK(forget_samples), NULL);
    }
    return samples;
}

typedef struct {
    const BhlOperation *operation;
    BhlInputs *inputs;
    VipsImage *example_mask;
} ExampleReader;

/* Returns a GError, or NULL. */
static gpointer read_examples(gpointer data)
{
    const ExampleReader *reader = data;
    const BhlOperation *operation = reader->operation;
    BhlInputs *inputs = reader->inputs;
    GError *error = NULL;
    double total = 0;

    for (int i = 0; i < BHL_MAX_EXAMPLES; i++) {
        VipsImage *image = operation->examples[i];
        if (!image || operation->weights[i] == 0)
            continue;
        VipsImage *mask = i ? NULL : reader->example_mask;
        BhlSamples *samples = NULL;
        if (image == operation->source)
            bhl_picture_read(inputs->source, FALSE, mask, &samples, &error);
        else
            samples = sample_example(image, mask, &error);
        if (!samples) {
            bhl_blame(example_names[i], &error);
            return error;
        }
        inputs->examples[inputs->example_count++] = (BhlExample){samples, operation->weights[i]};
        total += operation->weights[i];
    }
    for (int i = 0; i < inputs->example_count; i++)
        inputs->examples[i].weight /= total;
    return NULL;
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

/* One image given twice may be readable only once, so what was made of it is used again. */
static gboolean read_pair(BhlOperation *operation, BhlInputs *inputs, gboolean keep, GError **error)
{
    g_autoptr(VipsImage) source_mask = NULL;
    g_autoptr(VipsImage) example_mask = NULL;
    gboolean twice = FALSE;

    if (!bhl_inputs_read_fit_masks(operation, (const char *[]){"source-mask", "example-mask"},
                                   inputs->mask, &source_mask, &example_mask, error))
        return FALSE;
    for (int i = 0; i < BHL_MAX_EXAMPLES; i++)
        twice = twice || operation->examples[i] == operation->source;

    ExampleReader reader = {operation, inputs, example_mask};
    GThread *thread = twice ? NULL : g_thread_new("bhl-examples", read_examples, &reader);
    const gboolean good = bhl_picture_read(inputs->source, keep || twice, source_mask,
                                           &inputs->source_samples, error);
    g_autoptr(GError) failure = thread ? g_thread_join(thread)
                                : good ? read_examples(&reader)
                                       : NULL;
    if (!good)
        return bhl_blame("source", error);
    if (!failure)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

BhlInputs *bhl_inputs_read(BhlOperation *operation, gboolean keep, GError **error)
{
    g_autoptr(BhlInputs) inputs = g_new0(BhlInputs, 1);
    const gboolean has_examples = operation->examples[0] != NULL;

    if (!(inputs->source = bhl_picture_open(operation->source, error))) {
        bhl_blame("source", error);
        return NULL;
    }
    if ((has_examples && !bhl_inputs_check_weights(operation, example_names, error)) ||
        !bhl_inputs_read_mask("mask", operation->mask, operation->source, &inputs->mask, error))
        return NULL;
    if (has_examples ? !read_pair(operation, inputs, keep, error)
                     : keep && !bhl_picture_read(inputs->source, TRUE, NULL, NULL, error))
        return NULL;
    return g_steal_pointer(&inputs);
}

void bhl_inputs_free(BhlInputs *inputs)
{
    g_clear_pointer(&inputs->source, bhl_picture_free);
    g_clear_pointer(&inputs->source_samples, bhl_samples_unref);
    for (int i = 0; i < inputs->example_count; i++)
        bhl_samples_unref(inputs->examples[i].samples);
    g_clear_object(&inputs->mask);
    g_free(inputs);
}

gboolean bhl_inputs_pass_through(BhlOperation *operation, GError **error)
{
    g_autoptr(BhlPicture) checked = bhl_picture_open(operation->source, error);

    return (checked && bhl_render_unchanged(operation, error)) || bhl_blame("source", error);
}
