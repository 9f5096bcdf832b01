#include "core/treatment/estimate.h"

#include "core/base/arithmetic.h"

/* out = bias + scale * (weights . in), with a row of weights for each output. */
typedef struct {
    int inputs, outputs;
    const gint8 *weights;
    const float *scale, *bias;
} DenseLayer;

#include "core/treatment/weights.inc"

static_assert(G_N_ELEMENTS(feature_mean) == BHL_FEATURES);
static_assert(G_N_ELEMENTS(bias_2) == 3 * BHL_TERMS);

static void layer_apply(const DenseLayer *layer, const float *in, float least, float *out)
{
    for (int row = 0; row < layer->outputs; row++) {
        const gint8 *weights = layer->weights + row * layer->inputs;
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < layer->inputs; i++)
            sum += weights[i] * in[i];
        out[row] = maxf(layer->bias[row] + layer->scale[row] * sum, least);
    }
}

BhlTreatment bhl_treatment_estimate(const BhlStatistics *statistics)
{
    float inputs[BHL_FEATURES], first[G_N_ELEMENTS(bias_0)], second[G_N_ELEMENTS(bias_1)];
    float terms[3 * BHL_TERMS];
    BhlTreatment treatment;

    for (int i = 0; i < BHL_FEATURES; i++)
        inputs[i] = clampf((statistics->features[i] - feature_mean[i]) / feature_deviation[i],
                           -MOST_DEVIATIONS, MOST_DEVIATIONS);
    layer_apply(&layer_0, inputs, 0, first);
    layer_apply(&layer_1, first, 0, second);
    layer_apply(&layer_2, second, -G_MAXFLOAT, terms);
    memcpy(treatment.terms, terms, sizeof terms);
    return treatment;
}
