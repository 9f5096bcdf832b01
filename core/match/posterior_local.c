#include "core/match/posterior_local.h"

#include "core/analysis/palette.h"
#include "core/base/arithmetic.h"
#include "core/mixture/kernels.h"

constexpr int PLACES = 1536;
constexpr int LEAST_PLACES = 32;
constexpr int SIDE = 4; /* of the square of neighbours */

/* The source's samples, with weight only where the example has their whole square of neighbours. */
static BhlColours *overlap(const BhlOverlay *overlay)
{
    const BhlSamples *example = overlay->example;
    const float margin = SIDE / 2.0f - 1;
    BhlColours *shared = bhl_colours_dup(overlay->source->lab);

    for (int i = 0; i < shared->n; i++) {
        const float u = crealf(overlay->to[i]), v = cimagf(overlay->to[i]);
        shared->weight[i] = overlay->weight[i] * (u >= margin && u < example->width - margin - 1 &&
                                                  v >= margin && v < example->height - margin - 1);
    }
    return shared;
}

/* Rare colours say as much about the map as common ones, so they are drawn more often. */
static void favour_rare(BhlColours *colours)
{
    g_autoptr(BhlCells) cells = bhl_cells_new(colours);
    g_autofree int *owners = g_new0(int, colours->n);
    g_autoptr(BhlColours) palette = bhl_palette(cells, 64, 0.2f, owners);

    for (int j = 0; j < palette->n; j++)
        palette->weight[j] = powf(palette->weight[j] + 1e-3f, -0.3f);
    for (int i = 0; i < colours->n; i++)
        colours->weight[i] *= palette->weight[owners[i]];
    bhl_colours_normalise(colours);
}

static void take_neighbours(const BhlSamples *example, float complex to, BhlColours *neighbours,
                            int place)
{
    const int left = (int)crealf(to) - SIDE / 2 + 1, top = (int)cimagf(to) - SIDE / 2 + 1;
    const float rate = -0.72f / squaref(0.45f);

    for (int p = 0; p < SIDE * SIDE; p++) {
        const int x = left + p % SIDE, y = top + p / SIDE, from = y * example->width + x;
        const int at = p * PLACES + place;
        for (int k = 0; k < 3; k++)
            neighbours->c[k][at] = example->lab->c[k][from];
        neighbours->weight[at] =
            (example->lab->weight[from] > 0) *
            fast_exp2(rate * (squaref(x - crealf(to)) + squaref(y - cimagf(to))));
    }
}

BhlCorrespondences *bhl_correspondences_find(const BhlOverlay *overlay)
{
    g_autoptr(BhlColours) shared = overlap(overlay);
    int visible = 0, place = 0;
    double due = 0.5;

    for (int i = 0; i < shared->n; i++)
        visible += shared->weight[i] > 0;
    if (visible < LEAST_PLACES)
        return NULL;
    favour_rare(shared);

    BhlCorrespondences *found = g_new(BhlCorrespondences, 1);
    *found = (BhlCorrespondences){bhl_colours_new(PLACES), bhl_colours_new(PLACES * SIDE * SIDE),
                                  overlay->agreement};
    for (int i = 0; i < shared->n; i++)
        for (due += shared->weight[i] * PLACES; due >= 1 && place < PLACES; place++) {
            due--;
            for (int k = 0; k < 3; k++)
                found->components->c[k][place] = shared->c[k][i];
            found->components->weight[place] = 1.0f / PLACES;
            take_neighbours(overlay->example, overlay->to[i], found->neighbours, place);
        }
    return found;
}

void bhl_correspondences_free(BhlCorrespondences *correspondences)
{
    g_free(correspondences->components);
    g_free(correspondences->neighbours);
    g_free(correspondences);
}

typedef struct {
    BhlPosterior rule;
    const BhlCorrespondences *found;
} LocalPosterior;

/* The geometric mean, which a minority of outliers barely moves. */
static float typical_length(const BhlColours *steps)
{
    float sum = 0;

    for (int i = 0; i < steps->n; i++)
        sum += fast_log2(squaref(steps->c[0][i]) + squaref(steps->c[1][i]) +
                         squaref(steps->c[2][i]) + 0.1f);
    return exp2f(sum / (2 * steps->n));
}

/* A place counts for less where its neighbours differ among themselves, as at an edge, and for
 * nothing where none is near, as where the sitter or a garment has changed. While sigma is wide all
 * count for little, so the prior keeps the map stiff until those places have dropped out. */
static void local_step(BhlPosterior *rule, const BhlColours *means, float sigma,
                       const BhlColours *steps)
{
    const BhlCorrespondences *found = ((LocalPosterior *)rule)->found;
    const float outlier =
        0.2f; /* the weight of "another object", beside about 1 for all neighbours */
    const float trust = 900 * found->agreement; /* how many independent places they count as */
    /* A place has this variance, in Lab units, plus a share of the spread of its neighbours. */
    const float variance = 1 + 0.8f * sigma * sigma * sigma, of_spread = 0.27f;
    float spreads[PLACES];

    bhl_mixture_kernels()->local_posterior_means(means, found->neighbours, sigma, steps, spreads);
    /* Under a strong grade every place is far from its neighbours at first. */
    const float wide = 0.5f * typical_length(steps);
    if (wide > sigma)
        bhl_mixture_kernels()->local_posterior_means(means, found->neighbours, wide, steps,
                                                     spreads);
    for (int i = 0; i < means->n; i++)
        steps->weight[i] = trust * means->weight[i] * steps->weight[i] /
                           (steps->weight[i] + outlier) / (variance + of_spread * spreads[i]);
}

/* From each place, once mapped, to those of its neighbours that are nearest in colour. */
static BhlColours *misses_of(const BhlCorrespondences *correspondences, const BhlMap *map)
{
    g_autoptr(BhlColours) means = bhl_map_colours(map, correspondences->components);
    BhlColours *misses = bhl_colours_new(PLACES);
    float spreads[PLACES];

    bhl_mixture_kernels()->local_posterior_means(means, correspondences->neighbours, 2, misses,
                                                 spreads);
    return misses;
}

float bhl_correspondences_residual(const BhlCorrespondences *correspondences, const BhlMap *map)
{
    g_autoptr(BhlColours) misses = misses_of(correspondences, map);

    return typical_length(misses);
}

void bhl_correspondences_drop_far(BhlCorrespondences *correspondences, const BhlMap *map, float far)
{
    g_autoptr(BhlColours) misses = misses_of(correspondences, map);

    for (int i = 0; i < PLACES; i++)
        correspondences->components->weight[i] *= smoothstep(
            far, far / 2,
            sqrtf(squaref(misses->c[0][i]) + squaref(misses->c[1][i]) + squaref(misses->c[2][i])));
}

BhlPosterior *bhl_posterior_local(const BhlCorrespondences *correspondences)
{
    LocalPosterior *local = g_new(LocalPosterior, 1);

    *local = (LocalPosterior){{local_step, g_free}, correspondences};
    return &local->rule;
}
