#include "core/stylize/detail.h"
#include "core/stylize/stylize.h"
#include "vips-op/common/failure.h"
#include "vips-op/ops/inputs.h"
#include "vips-op/read/mask.h"
#include "vips-op/stylize/model_file.h"
#include "vips-op/stylize/reduce.h"
#include "vips-op/write/render.h"

BHL_EXPORT BhlBuild edm_stylize_build;

static const char *const style_names[BHL_MAX_EXAMPLES] = {"style", "style2", "style3", "style4"};

/* An image given twice may be readable only once, so each is opened once, and kept. */
typedef struct {
    GHashTable *pictures;
    BhlPicture *source;
    VipsImage *mask, *content_mask, *style_mask;
    BhlFeatures *content;              /* as stored */
    BhlStyle styles[BHL_MAX_EXAMPLES]; /* upright */
    int style_count;
} Job;

static void job_clear(Job *job)
{
    g_hash_table_unref(job->pictures);
    g_clear_object(&job->mask);
    g_clear_object(&job->content_mask);
    g_clear_object(&job->style_mask);
    g_clear_pointer(&job->content, bhl_features_free);
    for (int i = 0; i < job->style_count; i++)
        bhl_features_free(job->styles[i].picture);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

/* Takes samples only for their checks that there is something to see. */
static BhlFeatures *read_copy(Job *job, VipsImage *image, VipsImage *mask, int size, GError **error)
{
    BhlPicture *picture = g_hash_table_lookup(job->pictures, image);
    const gboolean fresh = !picture;
    g_autoptr(BhlSamples) samples = NULL;

    if (fresh && !(picture = bhl_picture_open(image, error)))
        return NULL;
    if (fresh)
        g_hash_table_insert(job->pictures, image, picture);
    return bhl_picture_read(picture, fresh, mask, &samples, error)
               ? bhl_reduce(picture, mask, size, error)
               : NULL;
}

static gboolean read_masks(const BhlOperation *operation, Job *job, GError **error)
{
    return bhl_inputs_read_mask("mask", operation->mask, operation->source, &job->mask, error) &&
           bhl_inputs_read_fit_masks(operation, (const char *[]){"content-mask", "style-mask"},
                                     job->mask, &job->content_mask, &job->style_mask, error);
}

static gboolean read_content(BhlOperation *operation, Job *job, GError **error)
{
    job->content =
        read_copy(job, operation->source, job->content_mask, operation->working_size, error);
    job->source = g_hash_table_lookup(job->pictures, operation->source);
    return job->content || bhl_blame("content", error);
}

static gboolean read_styles(BhlOperation *operation, Job *job, GError **error)
{
    double total = 0;

    for (int i = 0; i < BHL_MAX_EXAMPLES; i++) {
        VipsImage *image = operation->examples[i];
        if (!image || operation->weights[i] == 0)
            continue;
        g_autoptr(BhlFeatures) copy =
            read_copy(job, image, i ? NULL : job->style_mask, operation->working_size, error);
        if (!copy)
            return bhl_blame(style_names[i], error);
        job->styles[job->style_count++] = (BhlStyle){
            bhl_orient(copy, vips_image_get_orientation(image), FALSE), operation->weights[i]};
        total += operation->weights[i];
    }
    for (int i = 0; i < job->style_count; i++)
        job->styles[i].weight /= total;
    return TRUE;
}

static gboolean parse_levels(const char *text, guint *levels, GError **error)
{
    gboolean good = TRUE;

    *levels = text ? 0 : (1 << BHL_LEVELS) - 1;
    for (const char *c = text; c && *c; c++)
        if (*c >= '1' && *c < '1' + BHL_LEVELS)
            *levels |= 1 << (*c - '1');
        else if (*c != ',' && *c != ' ')
            good = FALSE;
    return (good && *levels) ||
           bhl_refuse(error,
                      "levels must be a list of numbers from 1 to %d, such as 2,1, not \"%s\"",
                      BHL_LEVELS, text);
}

static gboolean parse_network(const char *text, gboolean *hourglass, GError **error)
{
    *hourglass = text && !g_ascii_strcasecmp(text, "hourglass");
    return !text || *hourglass || !g_ascii_strcasecmp(text, "cascade") ||
           bhl_refuse(error, "network must be cascade or hourglass, not \"%s\"", text);
}

/* libvips reports only on its own pipelines, so this sends the content's signals as it would. */
static void announce(VipsProgress *progress, const char *signal)
{
    if (progress->im->progress_signal)
        g_signal_emit_by_name(progress->im->progress_signal, signal, progress);
}

static gboolean report(gpointer state, double done, GError **error)
{
    VipsProgress *progress = state;
    const double seconds = g_timer_elapsed(progress->start, NULL);

    progress->run = (int)seconds;
    progress->eta = (int)(seconds * (1 - done) / done);
    progress->npels = (gint64)(done * progress->tpels);
    progress->percent = (int)(100 * done);
    announce(progress, "eval");
    return !vips_image_iskilled(progress->im) || bhl_vips_failed(error);
}

static BhlFeatures *stylize(const BhlOperation *operation, const Job *job, const BhlModel *model,
                            BhlStylize *network, guint levels, GError **error)
{
    const int orientation = vips_image_get_orientation(operation->source);
    g_autoptr(GTimer) timer = g_timer_new();
    VipsProgress progress = {
        .im = operation->source, .tpels = VIPS_IMAGE_N_PELS(operation->source), .start = timer};
    const BhlStylizeOptions options = {
        model,  bhl_edm_layer, levels, operation->strength, vips_concurrency_get(),
        report, &progress};
    g_autoptr(BhlFeatures) upright = bhl_orient(job->content, orientation, FALSE);

    announce(&progress, "preeval");
    g_autoptr(BhlFeatures) result =
        network(&options, upright, job->styles, job->style_count, error);
    announce(&progress, "posteval");
    return result ? bhl_orient(result, orientation, TRUE) : NULL;
}

static void restore_tile(gconstpointer detail, const BhlTile *in, const BhlTile *out)
{
    bhl_detail_restore(detail, in, out);
}

static gboolean render(BhlOperation *operation, const Job *job, BhlFeatures **stylized,
                       GError **error)
{
    const VipsImage *image = job->source->image;
    gboolean grey = TRUE;
    BhlView view;

    for (int i = 0; i < job->style_count; i++)
        grey = grey && bhl_features_are_grey(job->styles[i].picture);
    g_autoptr(BhlEncoding) result = bhl_encoding_for_result(job->source->encoding, !grey, error);
    if (!result)
        return FALSE;
    bhl_view_init(&view, &result->space, result->depth);
    const BhlFilter filter = {restore_tile, 0,
                              bhl_detail_new(&view, image->Xsize, image->Ysize, job->content,
                                             g_steal_pointer(stylized), grey, operation->strength),
                              (GDestroyNotify)bhl_detail_free};
    return bhl_render(operation, job->source, result, &filter, job->mask, error);
}

gboolean edm_stylize_build(BhlOperation *operation, GError **error)
{
    guint levels = 0;
    gboolean hourglass = FALSE;

    if (!parse_network(operation->network, &hourglass, error) ||
        !parse_levels(operation->levels, &levels, error) ||
        !bhl_inputs_check_weights(operation, style_names, error))
        return FALSE;
    if (operation->strength == 0)
        return bhl_inputs_pass_through(operation, error);

    g_autoptr(BhlModel) model = bhl_model_load(operation->model, hourglass, error);
    g_auto(Job) job = {g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)bhl_picture_free)};
    if (!model || !read_masks(operation, &job, error) || !read_content(operation, &job, error) ||
        !read_styles(operation, &job, error))
        return FALSE;
    g_autoptr(BhlFeatures) stylized =
        stylize(operation, &job, model, hourglass ? bhl_stylize_hourglass : bhl_stylize_cascade,
                levels, error);
    return stylized && render(operation, &job, &stylized, error);
}
