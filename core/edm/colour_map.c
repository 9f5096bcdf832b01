#include "core/edm/colour_map.h"

#include "core/base/error.h"
#include "core/base/linalg.h"
#include "core/base/matrix.h"
#include "core/colour/kernels.h"
#include "core/edm/layer.h"
#include "core/edm/quantiles.h"

#include <math.h>

constexpr int PASSES = 20;
constexpr int MOST_SAMPLES = 16384;

/* No difference between nearby colours grows by much more than this, over all passes. Without a
 * limit, the few levels of a clear sky would be pulled apart into bands. */
static const float most_gain = 5;
/* Lightness counts this many times as much as chroma, so that passes seldom reverse its order. */
static const float lightness_scale = 3;

typedef struct {
    float axes[9], back[9];
    BhlQuantiles curves[3];
} Pass;

/* All that takes the source to one example. */
typedef struct {
    Pass passes[PASSES];
    float kept_lightness;
    float weight;
} Route;

/* The source's samples on their way. */
typedef struct {
    BhlFeatures *colours;
    /* Where a unit step along each axis of the source now leads: the columns of the Jacobian. */
    BhlColours *steps[3];
    float most_gain;
} Cloud;

static void cloud_clear(Cloud *cloud)
{
    bhl_features_free(cloud->colours);
    for (int k = 0; k < 3; k++)
        g_free(cloud->steps[k]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cloud, cloud_clear)

static void scale_lightness(const BhlColours *colours, float scale)
{
    for (int i = 0; i < colours->n; i++)
        colours->c[0][i] *= scale;
}

/* One sample stands for each run of them: the weightiest, with the weight of all. Where they weigh
 * alike, the choice moves along from run to run, so that it follows no pattern of the picture. */
static BhlFeatures *features_of(const BhlSamples *samples)
{
    const BhlColours *all = samples->lab;
    const int run = (all->n + MOST_SAMPLES - 1) / MOST_SAMPLES, n = (all->n + run - 1) / run;
    BhlFeatures *features = bhl_features_new(n, 1, 3);

    features->weight = g_new0(float, n);
    const BhlColours colours = bhl_features_colours(features);
    for (int i = 0; i < n; i++) {
        const int start = i * run, end = MIN(start + run, all->n);
        int chosen = start + i % (end - start);
        for (int j = start; j < end; j++) {
            colours.weight[i] += all->weight[j];
            chosen = all->weight[j] > all->weight[chosen] ? j : chosen;
        }
        for (int k = 0; k < 3; k++)
            colours.c[k][i] = all->c[k][chosen];
    }
    scale_lightness(&colours, lightness_scale);
    return features;
}

/* Rotations spread evenly, by the super-Fibonacci spiral of Alexa (2022). */
static BhlMatrix rotation(int index, int count)
{
    const double s = index + 0.5, inner = sqrt(s / count), outer = sqrt(1 - s / count);
    const double alpha = 2 * G_PI * s / G_SQRT2, beta = 2 * G_PI * s / 1.533751168755204;
    const double x = inner * sin(alpha), y = inner * cos(alpha), z = outer * sin(beta),
                 w = outer * cos(beta);
    const BhlMatrix cross = {{0, -z, y, z, 0, -x, -y, x, 0}};

    return bhl_matrix_add(bhl_matrix_add(bhl_matrix_diagonal(1), 2 * w, cross), 2,
                          bhl_matrix_product(cross, cross));
}

static void set_axes(Pass *pass, BhlMatrix axes)
{
    for (int i = 0; i < 9; i++)
        pass->axes[i] = pass->back[i % 3 * 3 + i / 3] = axes.m[i];
}

static void turn(const Cloud *cloud, const float matrix[9])
{
    const BhlColours colours = bhl_features_colours(cloud->colours);

    bhl_colour_kernels()->multiply(matrix, &colours);
    for (int k = 0; k < 3; k++)
        bhl_colour_kernels()->multiply(matrix, cloud->steps[k]);
}

/* Fits the table from the cloud's channel to exact, and moves the cloud by it. The slope left to
 * this pass is what earlier ones have not used of most_gain. */
static BhlQuantiles follow_channel(const Cloud *cloud, const BhlFeatures *exact, int channel)
{
    const BhlColours colours = bhl_features_colours(cloud->colours);
    float *l = cloud->steps[0]->c[channel], *a = cloud->steps[1]->c[channel],
          *b = cloud->steps[2]->c[channel];
    g_autofree float *strain = g_new(float, colours.n), *slopes = g_new(float, colours.n);
    const float scale = 1 / cloud->most_gain;

    for (int i = 0; i < colours.n; i++)
        strain[i] = sqrtf(l[i] * l[i] + a[i] * a[i] + b[i] * b[i]) * scale;
    const BhlQuantiles curve = bhl_quantiles_fit(&(BhlQuantileSamples){
        colours.n, colours.c[channel], bhl_features_plane(exact, channel), colours.weight, strain});
    bhl_quantiles_map(&curve, colours.c[channel], slopes, colours.n);
    for (int i = 0; i < colours.n; i++) {
        l[i] *= slopes[i];
        a[i] *= slopes[i];
        b[i] *= slopes[i];
    }
    return curve;
}

static void fit_pass(Pass *pass, const Cloud *cloud, const BhlFeatures *example)
{
    g_autoptr(BhlFeatures) target = bhl_features_dup(example);
    const BhlColours target_colours = bhl_features_colours(target);

    bhl_colour_kernels()->multiply(pass->axes, &target_colours);
    turn(cloud, pass->axes);
    g_autoptr(BhlFeatures) exact = bhl_features_dup(cloud->colours);
    bhl_edm_specify(exact, target, BHL_TIES_ANYHOW, 1);
    for (int k = 0; k < 3; k++)
        pass->curves[k] = follow_channel(cloud, exact, k);
    turn(cloud, pass->back);
}

static Cloud cloud_of(const BhlSamples *samples)
{
    Cloud cloud = {features_of(samples)};
    const int n = bhl_features_count(cloud.colours);

    for (int k = 0; k < 3; k++) {
        cloud.steps[k] = bhl_colours_new(n);
        for (int i = 0; i < n; i++)
            cloud.steps[k]->c[k][i] = 1;
    }
    return cloud;
}

float bhl_edm_kept_lightness(double source_variance, double example_variance)
{
    const double least_contrast = 0.35,
                 contrast = sqrt(example_variance / (source_variance + 1e-9));

    return contrast < least_contrast ? (least_contrast - contrast) / (1 - contrast) : 0;
}

/* The example's principal axes come first, and last again: a monochrome example is flat along two
 * of them, so that pass clears any colour that the rotated ones left. */
static gboolean fit_route(Route *route, const BhlSamples *source, const BhlExample *example,
                          GError **error)
{
    g_auto(Cloud) cloud = cloud_of(source);
    g_autoptr(BhlFeatures) target = features_of(example->samples);
    BhlMatrix covariance, principal;
    double mean[3], variances[3];

    bhl_features_moments(cloud.colours, 1, mean, covariance.m);
    bhl_features_moments(target, 1, mean, principal.m);
    route->kept_lightness = bhl_edm_kept_lightness(covariance.m[0], principal.m[0]);
    /* All that a nearly flat picture has to stretch is its noise. */
    cloud.most_gain = CLAMP(sqrt(bhl_matrix_trace(covariance)) / 4, 1, most_gain);
    route->weight = example->weight;
    if (!bhl_symmetric_eigen(3, principal.m, variances)) {
        g_set_error(error, BHL_ERROR, BHL_ERROR_FAILED, "an example has no principal axes");
        return FALSE;
    }
    for (int i = 0; i < PASSES; i++) {
        set_axes(&route->passes[i],
                 i == 0 || i == PASSES - 1 ? principal : rotation(i - 1, PASSES - 2));
        fit_pass(&route->passes[i], &cloud, target);
    }
    return TRUE;
}

static void follow_route(const Route *route, const BhlColours *from, const BhlColours *to)
{
    bhl_colours_copy(to, from);
    scale_lightness(to, lightness_scale);
    for (const Pass *pass = route->passes; pass < route->passes + PASSES; pass++) {
        bhl_colour_kernels()->multiply(pass->axes, to);
        for (int k = 0; k < 3; k++)
            bhl_quantiles_map(&pass->curves[k], to->c[k], NULL, to->n);
        bhl_colour_kernels()->multiply(pass->back, to);
    }
    scale_lightness(to, 1 / lightness_scale);
    for (int i = 0; i < to->n; i++)
        to->c[0][i] += route->kept_lightness * (from->c[0][i] - to->c[0][i]);
}

typedef struct {
    BhlMap map;
    int count;
    Route routes[];
} Routes;

static void follow_routes(const BhlMap *map, const BhlColours *colours)
{
    const Routes *all = (const Routes *)map;
    BhlBlock sum_block = {}, mapped_block;
    const BhlColours sum = bhl_block_view(&sum_block, colours->n);
    const BhlColours mapped = bhl_block_view(&mapped_block, colours->n);

    for (const Route *route = all->routes; route < all->routes + all->count; route++) {
        follow_route(route, colours, &mapped);
        for (int k = 0; k < 3; k++)
            for (int i = 0; i < sum.n; i++)
                sum.c[k][i] += route->weight * mapped.c[k][i];
    }
    bhl_colours_copy(colours, &sum);
}

BhlMap *bhl_edm_fit(const BhlSamples *source, const BhlExample *examples, int example_count,
                    GError **error)
{
    g_autofree Routes *all = g_malloc(sizeof *all + example_count * sizeof *all->routes);

    all->map = (BhlMap){follow_routes, g_free};
    all->count = example_count;
    for (int i = 0; i < example_count; i++)
        if (!fit_route(&all->routes[i], source, &examples[i], error))
            return NULL;
    return (BhlMap *)g_steal_pointer(&all);
}
