#include "core/stylize/model.h"

#include "core/stylize/safetensors.h"

#include <math.h>

/* A character for each stage: 1 is the 1 x 1 mix of RGB, which has no ReLU; the others are 3 x 3,
 * alone (3), after pooling (p) or after doubling (d). The file chooses the numbers of channels. */
static const char *const encoder_plans[BHL_LEVELS] = {"13", "133p", "133p3p", "133p3p333p"};
static const char *const decoder_plans[BHL_LEVELS] = {"3", "3d3", "3d3d3", "3d333d3d3"};

/* The features between two stages. */
typedef struct {
    int channels;
    int most_channels; /* VGG-19's at their size, which bounds the memory that a model can ask for
                        */
} Flow;

/* outputs is 0 where any number will do. */
static gboolean read_stage(BhlTensors *tensors, const char *prefix, char kind, Flow *flow,
                           int outputs, BhlStage *stage, GError **error)
{
    g_autofree char *weight_name = g_strconcat(prefix, ".weight", NULL);
    g_autofree char *bias_name = g_strconcat(prefix, ".bias", NULL);
    const int side = kind == '1' ? 1 : 3;
    const int most = flow->most_channels * (kind == 'p' ? 2 : 1) / (kind == 'd' ? 2 : 1);
    int shape[4] = {outputs, flow->channels, side, side};
    float *weight = bhl_tensors_read(tensors, weight_name, 4, shape, most, error);
    float *bias = weight ? bhl_tensors_read(tensors, bias_name, 1, shape, most, error) : NULL;

    stage->resize = kind == 'p'   ? BHL_RESIZE_POOL
                    : kind == 'd' ? BHL_RESIZE_DOUBLE
                                  : BHL_RESIZE_NONE;
    stage->convolution =
        (BhlConvolution){shape[1], shape[0], side, weight, bias, side == 1 ? -INFINITY : 0};
    *flow = (Flow){shape[0], most};
    return bias != NULL;
}

static gboolean read_network(BhlTensors *tensors, const char *name, int level, const char *plan,
                             Flow *flow, int outputs, BhlNetwork *network, GError **error)
{
    for (int i = 0; plan[i]; i++) {
        g_autofree char *prefix = g_strdup_printf("%s%d.%d", name, level + 1, i);
        BhlStage *stage = &network->stages[network->count++];
        if (!read_stage(tensors, prefix, plan[i], flow, plan[i + 1] ? 0 : outputs, stage, error))
            return FALSE;
    }
    return TRUE;
}

BhlModel *bhl_model_parse(const guint8 *bytes, gsize size, GError **error)
{
    g_autoptr(BhlTensors) tensors = bhl_tensors_open(bytes, size, error);
    g_autoptr(BhlModel) model = g_new0(BhlModel, 1);

    if (!tensors)
        return NULL;
    for (int level = 0; level < BHL_LEVELS; level++) {
        Flow flow = {3, 64};
        if (!read_network(tensors, "enc", level, encoder_plans[level], &flow, 0,
                          &model->encoders[level], error) ||
            !read_network(tensors, "dec", level, decoder_plans[level], &flow, 3,
                          &model->decoders[level], error))
            return NULL;
    }
    return g_steal_pointer(&model);
}

static void network_clear(BhlNetwork *network)
{
    for (int i = 0; i < network->count; i++) {
        g_free(network->stages[i].convolution.weight);
        g_free(network->stages[i].convolution.bias);
    }
}

void bhl_model_free(BhlModel *model)
{
    for (int level = 0; level < BHL_LEVELS; level++) {
        network_clear(&model->encoders[level]);
        network_clear(&model->decoders[level]);
    }
    g_free(model);
}
