#include "core/stylize/model.h"

#include "core/stylize/safetensors.h"

#include <math.h>

/* A character for each stage. 1 is the 1 x 1 mix of RGB, which has no ReLU. The others are 3 x 3:
 * alone (3), after pooling (p), after doubling (d) or after bilinear doubling (b). The file chooses
 * the numbers of channels. */
static const char *const encoder_plans[BHL_LEVELS] = {"13", "133p", "133p3p", "133p3p333p"};
static const char *const decoder_plans[BHL_LEVELS] = {"3", "3d3", "3d3d3", "3d333d3d3"};
static const char hourglass_plan[] = "3b333b3b3";

constexpr int RGB = 3;
constexpr int VGG_CHANNELS = 64; /* at full size; they double at each pooling */

/* The shape of the features between two stages. */
typedef struct {
    int channels;
    int most_channels; /* as in VGG-19, which bounds the memory that a model can ask for */
} Width;

static BhlResize resize_of(char kind)
{
    switch (kind) {
    case 'p':
        return BHL_RESIZE_POOL;
    case 'd':
        return BHL_RESIZE_DOUBLE;
    case 'b':
        return BHL_RESIZE_BILINEAR;
    default:
        return BHL_RESIZE_NONE;
    }
}

/* outputs is 0 where any number will do. */
static gboolean read_stage(BhlTensors *tensors, const char *prefix, char kind, Width *width,
                           int outputs, BhlStage *stage, GError **error)
{
    g_autofree char *weight_name = g_strconcat(prefix, ".weight", NULL);
    g_autofree char *bias_name = g_strconcat(prefix, ".bias", NULL);
    const int side = kind == '1' ? 1 : 3;
    const int most = width->most_channels * (kind == 'p' ? 2 : 1) / (strchr("db", kind) ? 2 : 1);
    int shape[4] = {outputs, width->channels, side, side};
    float *weight = bhl_tensors_read(tensors, weight_name, 4, shape, most, error);
    float *bias = weight ? bhl_tensors_read(tensors, bias_name, 1, shape, most, error) : NULL;

    *stage = (BhlStage){resize_of(kind),
                        {shape[1], shape[0], side, weight, bias, side == 1 ? -INFINITY : 0}};
    *width = (Width){shape[0], most};
    return bias != NULL;
}

/* outputs has an entry for each stage, as read_stage() takes it. */
static gboolean read_network(BhlTensors *tensors, const char *name, const char *plan, Width *width,
                             const int *outputs, BhlNetwork *network, GError **error)
{
    for (int i = 0; plan[i]; i++) {
        g_autofree char *prefix = g_strdup_printf("%s.%d", name, i);
        BhlStage *stage = &network->stages[network->count++];
        if (!read_stage(tensors, prefix, plan[i], width, outputs[i], stage, error))
            return FALSE;
    }
    return TRUE;
}

/* A skip connection needs the same channels at both ends. */
static gboolean read_hourglass(BhlTensors *tensors, Width width, BhlModel *model, GError **error)
{
    const BhlStage *encoder = model->encoders[BHL_LEVELS - 1].stages;
    int outputs[BHL_MAX_STAGES] = {};

    outputs[strlen(hourglass_plan) - 1] = RGB;
    for (int level = 0; level < BHL_SKIPS; level++)
        outputs[bhl_skip_stages[level].decoder] =
            encoder[bhl_skip_stages[level].encoder].convolution.outputs;
    return read_network(tensors, "hourglass", hourglass_plan, &width, outputs, &model->hourglass,
                        error);
}

static gboolean read_level(BhlTensors *tensors, int level, BhlModel *model, GError **error)
{
    g_autofree char *encoder = g_strdup_printf("enc%d", level + 1);
    g_autofree char *decoder = g_strdup_printf("dec%d", level + 1);
    Width width = {RGB, VGG_CHANNELS};
    int outputs[BHL_MAX_STAGES] = {};

    if (!read_network(tensors, encoder, encoder_plans[level], &width, outputs,
                      &model->encoders[level], error))
        return FALSE;
    if (level == BHL_LEVELS - 1 && bhl_tensors_has(tensors, "hourglass.0.weight") &&
        !read_hourglass(tensors, width, model, error))
        return FALSE;
    outputs[strlen(decoder_plans[level]) - 1] = RGB;
    return read_network(tensors, decoder, decoder_plans[level], &width, outputs,
                        &model->decoders[level], error);
}

BhlModel *bhl_model_parse(const guint8 *bytes, gsize size, GError **error)
{
    g_autoptr(BhlTensors) tensors = bhl_tensors_open(bytes, size, error);
    g_autoptr(BhlModel) model = g_new0(BhlModel, 1);

    if (!tensors)
        return NULL;
    for (int level = 0; level < BHL_LEVELS; level++)
        if (!read_level(tensors, level, model, error))
            return NULL;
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
    network_clear(&model->hourglass);
    g_free(model);
}
