#include "core/match/basis_light.h"

#include "core/base/linalg.h"

constexpr int PARAMETERS = BHL_LIGHT_PARAMETERS;

/* A clipped value is only a bound, but the least change that meets the bound is the likeliest. So a
 * miss on the allowed side still counts, for these shares of its size. Where just one or two of the
 * source's channels are clipped the others tell more, by way of the prior. */
constexpr float SLACK_OF_WHITE = 0.25f;
constexpr float SLACK_OF_CHANNEL = 0.01f;
constexpr float SLACK_OF_TARGET = 0.1f;

typedef struct {
    BhlBasis basis;
    const BhlColours *components;
    BhlColours *linear;
    BhlLight *light;
    float slack; /* of clipped data */
} LightBasis;

/* Where the components are to go, with their weights. */
typedef struct {
    const BhlColours *lab, *linear;
} Targets;

static BhlColours *clipped_lab(BhlColours *linear)
{
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < linear->n; i++)
            linear->c[k][i] = minf(linear->c[k][i], 1);
    bhl_light_to_lab(linear);
    return linear;
}

BhlColours *bhl_light_recorded(const BhlLight *light, const BhlColours *lab)
{
    BhlColours *linear = bhl_light_linear(lab);

    bhl_light_apply(light, linear);
    return clipped_lab(linear);
}

BhlColours *bhl_map_recorded(const BhlMap *map, const BhlColours *lab)
{
    BhlColours *mapped = bhl_map_colours(map, lab);

    bhl_light_from_lab(mapped);
    return clipped_lab(mapped);
}

static inline float brightness_of(const BhlColours *linear, int i)
{
    return maxf(linear->c[0][i] + 2 * linear->c[1][i] + linear->c[2][i], 0) + 1e-3f;
}

/* Both frames are uneven, so least squares would favour a curve that flattens the source. Dividing
 * by the root of the curve's slope, dL'/dL, makes it a reduced major axis fit, which matches
 * contrast. */
static void find_scales(const LightBasis *basis, const BhlLight *light, const BhlColours *lit,
                        float *scales)
{
    const float step = 0.1f, least_slope = 0.1f;
    g_autoptr(BhlColours) darker = bhl_colours_dup(basis->linear);

    for (int k = 0; k < 3; k++)
        for (int i = 0; i < darker->n; i++)
            darker->c[k][i] *= 1 - step;
    bhl_light_apply(light, darker);
#pragma omp simd
    for (int i = 0; i < lit->n; i++) {
        const float is = brightness_of(lit, i);
        const float log_slope = 1 - (brightness_of(darker, i) - step * 1e-3f) / is;
        scales[i] =
            1 / sqrtf(maxf(log_slope / step * fast_cbrt(is / brightness_of(basis->linear, i)),
                           least_slope));
    }
}

static gboolean is_white(const BhlColours *linear, int i)
{
    return minf(minf(linear->c[0][i], linear->c[1][i]), linear->c[2][i]) > BHL_CLIPPED;
}

static void allow_for_clipping(const LightBasis *basis, const BhlColours *targets,
                               const BhlColours *lit)
{
    float *const *was = basis->linear->c;

    for (int i = 0; i < lit->n; i++) {
        const gboolean white = is_white(basis->linear, i);
        for (int k = 0; k < 3; k++) {
            const float target = targets->c[k][i], miss = lit->c[k][i] - target;
            if (miss > 0 && target > BHL_CLIPPED)
                lit->c[k][i] = target + (white ? SLACK_OF_WHITE : basis->slack) * miss;
            else if (miss < 0 && was[k][i] > BHL_CLIPPED)
                lit->c[k][i] = target + (white ? SLACK_OF_WHITE : SLACK_OF_CHANNEL) * miss;
        }
    }
}

/* How far each component lands from its target, in Lab units scaled as they are seen. */
static BhlColours *residuals(const LightBasis *basis, const float parameters[PARAMETERS],
                             Targets targets)
{
    /* Uneven light moves a colour along the line from black, at L = -16, so such a miss counts for
     * less. So does one in a vivid colour: half, at this chroma. */
    const float shading = 0.7f, vivid = 20;
    const BhlLight light = bhl_light_from_parameters(parameters);
    BhlColours *out = bhl_colours_dup(basis->linear);
    float scales[BHL_BLOCK], *const *to = targets.lab->c;

    bhl_light_apply(&light, out);
    find_scales(basis, &light, out, scales);
    allow_for_clipping(basis, targets.linear, out);
    bhl_light_to_lab(out);
#pragma omp simd
    for (int i = 0; i < out->n; i++) {
        const float lighter = out->c[0][i] - to[0][i],
                    along = 1 + lighter / (maxf(to[0][i], 0) + 16);
        const float scale = scales[i] / (1 + sqrtf(squaref(to[1][i]) + squaref(to[2][i])) / vivid);
        out->c[0][i] = scales[i] * shading * lighter;
        out->c[1][i] = scale * (out->c[1][i] - along * to[1][i]);
        out->c[2][i] = scale * (out->c[2][i] - along * to[2][i]);
    }
    return out;
}

static double weighted_dot(const BhlColours *a, const BhlColours *b, const float *weight)
{
    float sum = 0;

    for (int k = 0; k < 3; k++)
#pragma omp simd reduction(+ : sum)
        for (int i = 0; i < a->n; i++)
            sum += weight[i] * a->c[k][i] * b->c[k][i];
    return sum;
}

/* Clipped channels go where the example has them. With no word from it they end neutral, as a raw
 * converter leaves them, and never as the colour of the gains. */
static void recover_clipped(const LightBasis *basis, const BhlColours *linear_targets)
{
    const float neutral_weight = 0.04f; /* as a share of the data's */
    const int n = linear_targets->n;
    BhlLight *light = basis->light;
    g_autoptr(BhlColours) plain = bhl_colours_dup(basis->linear);
    float whites[3] = {1, 1, 1}, total = 1e-20f, white = 0;

    bhl_light_apply(light, &(BhlColours){1, {whites, whites + 1, whites + 2}});
    bhl_light_apply(light, plain);
    const float neutral = minf(maxf(maxf(whites[0], whites[1]), whites[2]), 1);
    for (int i = 0; i < n; i++) {
        total += linear_targets->weight[i];
        white += linear_targets->weight[i] * is_white(linear_targets, i);
    }
    light->whitening = smoothstep(0.2f, 0.6f, white / total);
    for (int k = 0; k < 3; k++) {
        float squares = neutral_weight * total, products = squares * (neutral - whites[k]);
        for (int i = 0; i < n; i++) {
            const float share = bhl_light_recovered_share(basis->linear->c[k][i]);
            squares += linear_targets->weight[i] * share * share;
            products +=
                linear_targets->weight[i] * share * (linear_targets->c[k][i] - plain->c[k][i]);
        }
        light->recovery[k] = maxf(products / squares, 0);
    }
}

/* Solves (J'WJ + P) d = -J'Wr - P (t - m) for the step d, with the Jacobian J of the residuals r,
 * the weights W, and the prior's precision P and mean m of the parameters t. */
static gboolean gauss_newton(const LightBasis *basis, Targets targets, float parameters[PARAMETERS])
{
    const float nudge = 0.01f, longest = 1, longest_of_shoulder = 0.25f;
    g_autoptr(BhlColours) now = residuals(basis, parameters, targets);
    g_autoptr(GPtrArray) slopes = g_ptr_array_new_with_free_func(g_free);
    double matrix[PARAMETERS][PARAMETERS], step[PARAMETERS],
        response[PARAMETERS] = {[BHL_SHOULDER] = 1};

    for (int p = 0; p < PARAMETERS; p++) {
        const BhlPrior prior = bhl_light_priors[p];
        float nudged[PARAMETERS];
        memcpy(nudged, parameters, sizeof nudged);
        nudged[p] += nudge;
        BhlColours *slope = residuals(basis, nudged, targets);
        g_ptr_array_add(slopes, slope);
        for (int k = 0; k < 3; k++)
            for (int i = 0; i < slope->n; i++)
                slope->c[k][i] = (slope->c[k][i] - now->c[k][i]) / nudge;
        for (int q = 0; q <= p; q++)
            matrix[p][q] = matrix[q][p] =
                weighted_dot(slope, slopes->pdata[q], targets.lab->weight);
        matrix[p][p] += 1 / squaref(prior.deviation);
        step[p] = -weighted_dot(slope, now, targets.lab->weight) -
                  (parameters[p] - prior.mean) / squaref(prior.deviation);
    }
    if (!bhl_factor(PARAMETERS, &matrix[0][0]))
        return FALSE;
    bhl_solve_factored(PARAMETERS, &matrix[0][0], step);

    /* The shoulder trades against the gains, so where it is held back they must follow. */
    const BhlPrior shoulder = bhl_light_priors[BHL_SHOULDER];
    const double excess =
        step[BHL_SHOULDER] -
        clampf(step[BHL_SHOULDER],
               maxf(shoulder.least - parameters[BHL_SHOULDER], -longest_of_shoulder),
               minf(shoulder.most - parameters[BHL_SHOULDER], longest_of_shoulder));
    bhl_solve_factored(PARAMETERS, &matrix[0][0], response);
    for (int p = 0; p < PARAMETERS; p++) {
        const float held = step[p] - excess * response[p] / response[BHL_SHOULDER];
        parameters[p] = clampf(parameters[p] + clampf(held, -longest, longest),
                               bhl_light_priors[p].least, bhl_light_priors[p].most);
    }
    return TRUE;
}

static void light_add(const BhlBasis *self, const BhlColours *colours, const BhlColours *sums)
{
    g_autoptr(BhlColours) mapped = bhl_light_recorded(((const LightBasis *)self)->light, colours);

    for (int k = 0; k < 3; k++)
        for (int i = 0; i < colours->n; i++)
            sums->c[k][i] += mapped->c[k][i] - colours->c[k][i];
}

static gboolean light_fit(BhlBasis *self, const BhlColours *displacements)
{
    LightBasis *basis = (LightBasis *)self;
    g_autoptr(BhlColours) lab = bhl_colours_dup(displacements);
    float parameters[PARAMETERS];

    for (int k = 0; k < 3; k++)
        for (int i = 0; i < lab->n; i++) {
            lab->c[k][i] += basis->components->c[k][i];
            displacements->c[k][i] = 0;
        }
    g_autoptr(BhlColours) linear = bhl_light_linear(lab);
    bhl_light_to_parameters(basis->light, parameters);
    if (!gauss_newton(basis, (Targets){lab, linear}, parameters))
        return FALSE;
    *basis->light = bhl_light_from_parameters(parameters);
    recover_clipped(basis, linear);
    light_add(self, basis->components, displacements);
    return TRUE;
}

static void light_free(gpointer basis)
{
    g_free(((LightBasis *)basis)->linear);
    g_free(basis);
}

BhlBasis *bhl_basis_light_new(const BhlColours *components, BhlLight *light, gboolean to_white)
{
    LightBasis *basis = g_new(LightBasis, 1);

    g_assert(components->n <= BHL_BLOCK);
    *basis = (LightBasis){{light_fit, light_add, light_free},
                          components,
                          bhl_light_linear(components),
                          light,
                          to_white ? SLACK_OF_TARGET : SLACK_OF_WHITE};
    return &basis->basis;
}
