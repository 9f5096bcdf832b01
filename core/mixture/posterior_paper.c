/* The posterior rule of the BHL paper: its equations (23) to (26), on mini-batches. */
#include "core/mixture/posterior.h"

#include "core/base/arithmetic.h"

constexpr int NEAREST = 50;
constexpr int BATCH = 2 * NEAREST; /* a superpixel has two entries */

/* Without a floor a component collapses onto one entry. */
constexpr float LEAST_VARIANCE = 1.0f;

typedef struct {
    BhlPosterior rule;
    const BhlColours *data;
    int batch, steps_taken;
    int *batches; /* for each component, its entries of data */
    float *variances, *densities;
} Published;

static void published_free(gpointer data)
{
    Published *published = data;

    g_free(published->batches);
    g_free(published->variances);
    g_free(published->densities);
    g_free(published);
}

/* Insertion into a short sorted list. */
static void choose_batch(const Published *published, const BhlColours *means, int i, int *batch)
{
    const BhlColours *data = published->data;
    float distances[NEAREST + 1];
    int nearest[NEAREST + 1] = {}, count = 0;

    for (int j = 0; j < data->n; j += 2) {
        const float side = data->weight[j + 1] / (data->weight[j] + data->weight[j + 1]);
        float distance = 0;
        for (int k = 0; k < 3; k++)
            distance += squaref(data->c[k][j] + side * (data->c[k][j + 1] - data->c[k][j]) -
                                means->c[k][i]);
        int at = count;
        for (; at && distances[at - 1] > distance; at--) {
            distances[at] = distances[at - 1];
            nearest[at] = nearest[at - 1];
        }
        distances[at] = distance;
        nearest[at] = j;
        count = MIN(count + 1, NEAREST);
    }
    for (int b = 0; b < published->batch; b++)
        batch[b] = nearest[b / 2] + b % 2;
}

static void weigh_batches(Published *published, const BhlColours *means, float *totals)
{
    for (int i = 0; i < means->n; i++) {
        const float variance = published->variances[i], height = powf(variance, -1.5f);
        for (int b = i * published->batch; b < (i + 1) * published->batch; b++) {
            const int j = published->batches[b];
            published->densities[b] =
                height * fast_exp2(bhl_squared_distance(means, i, published->data, j) *
                                   (float)(-0.5 / G_LN2) / variance);
            totals[j] += means->weight[i] * published->densities[b];
        }
    }
}

static void published_step(BhlPosterior *rule, const BhlColours *means, float sigma,
                           const BhlColours *steps)
{
    Published *published = (Published *)rule;
    const BhlColours *data = published->data;
    g_autofree float *totals = g_new0(float, data->n);

    for (int i = 0; !published->steps_taken && i < means->n; i++) {
        choose_batch(published, means, i, published->batches + i * published->batch);
        published->variances[i] = sigma * sigma;
    }
    const float rate = 10.0f / ++published->steps_taken;
    weigh_batches(published, means, totals);
    for (int i = 0; i < means->n; i++) {
        float mass = 0, spread = 0, pull[3] = {};
        for (int b = i * published->batch; b < (i + 1) * published->batch; b++) {
            const int j = published->batches[b];
            const float posterior =
                data->weight[j] * published->densities[b] / maxf(totals[j], 1e-30f);
            mass += posterior;
            spread += posterior * bhl_squared_distance(means, i, data, j) / 3;
            for (int k = 0; k < 3; k++)
                pull[k] += posterior * (data->c[k][j] - means->c[k][i]);
        }
        /* No step passes the posterior mean. */
        const float length = minf(rate, 1 / maxf(mass, 1e-30f));
        float *variance = &published->variances[i];
        for (int k = 0; k < 3; k++)
            steps->c[k][i] = length * pull[k];
        steps->weight[i] = means->weight[i];
        *variance =
            maxf(*variance * expf(minf(length * (spread / *variance - mass), 1)), LEAST_VARIANCE);
    }
}

BhlPosterior *bhl_posterior_paper(const BhlColours *components, const BhlColours *superpixels)
{
    Published *published = g_new(Published, 1);
    const int batch = MIN(BATCH, superpixels->n), n = components->n;

    *published = (Published){{published_step, published_free},
                             superpixels,
                             batch,
                             0,
                             g_new(int, n *batch),
                             g_new(float, n),
                             g_new(float, n *batch)};
    return &published->rule;
}
