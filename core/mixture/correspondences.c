#include "core/mixture/correspondences.h"

#include "core/analysis/palette.h"
#include "core/base/arithmetic.h"
#include "core/mixture/kernels.h"

enum {
    PLACES = 1536,
    LEAST_PLACES = 32,
    SIDE = 4,
    GRID_STEP = 8
};

/* The alignment, tabulated on a grid over the source. */
typedef struct {
    int columns;
    float complex *to;
    float *distance;
} Flow;

static void flow_clear(Flow *flow)
{
    g_free(flow->to);
    g_free(flow->distance);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flow, flow_clear)

static Flow flow_new(const BhlSamples *source, const BhlAlignment *alignment)
{
    const int columns = source->width / GRID_STEP + 2, rows = source->height / GRID_STEP + 2;
    Flow flow = {columns, g_new(float complex, (gsize)columns *rows),
                 g_new0(float, (gsize)columns *rows)};

    for (int y = 0, i = 0; y < rows; y++)
        for (int x = 0; x < columns; x++, i++)
            flow.to[i] =
                bhl_alignment_follow(alignment, GRID_STEP * (x + I * y), &flow.distance[i]);
    return flow;
}

static float complex flow_at(const Flow *flow, int x, int y)
{
    const float complex *to = flow->to + y / GRID_STEP * flow->columns + x / GRID_STEP;
    const float across = (float)(x % GRID_STEP) / GRID_STEP,
                down = (float)(y % GRID_STEP) / GRID_STEP;
    const float complex top = to[0] + across * (to[1] - to[0]);
    const float complex bottom =
        to[flow->columns] + across * (to[flow->columns + 1] - to[flow->columns]);

    return top + down * (bottom - top);
}

/* The source's samples, with weight only where the example shows them too. */
static BhlColours *overlap(const BhlSamples *source, const BhlSamples *example, const Flow *flow)
{
    const float margin = SIDE / 2.0f - 1, far = 15;
    BhlColours *shared = bhl_colours_dup(source->lab);

    for (int y = 0, i = 0; y < source->height; y++)
        for (int x = 0; x < source->width; x++, i++) {
            const float complex to = flow_at(flow, x, y);
            const float u = crealf(to), v = cimagf(to);
            const float distance = flow->distance[y / GRID_STEP * flow->columns + x / GRID_STEP];
            const gboolean inside = u >= margin && u < example->width - margin - 1 && v >= margin &&
                                    v < example->height - margin - 1;
            shared->weight[i] *=
                inside ? example->lab->weight[(int)(v + 0.5f) * example->width + (int)(u + 0.5f)] *
                             example->lab->n / (1 + squaref(distance / far))
                       : 0;
        }
    return shared;
}

static float lightness_at(const BhlSamples *samples, float complex at)
{
    const int x = (int)clampf(crealf(at) + 0.5f, 0, samples->width - 1);
    const int y = (int)clampf(cimagf(at) + 0.5f, 0, samples->height - 1);

    return samples->lab->c[0][y * samples->width + x];
}

/* A few landmarks can line up by chance; the pictures between them do not. */
static float agreement(const BhlSamples *source, const BhlSamples *example, const Flow *flow,
                       const BhlColours *shared)
{
    const int step = 3, w = source->width;
    const float faint = 1;
    float same = 0, total = 1;

    for (int y = 0; y + step < source->height; y += 2)
        for (int x = 0; x + step < w; x += 2) {
            const float *l = source->lab->c[0] + y * w + x;
            if (shared->weight[y * w + x] == 0)
                continue;
            const float here = lightness_at(example, flow_at(flow, x, y));
            const float u = l[step] - l[0], v = l[step * w] - l[0];
            const float p = lightness_at(example, flow_at(flow, x + step, y)) - here;
            const float q = lightness_at(example, flow_at(flow, x, y + step)) - here;
            const float size = (u * u + v * v + p * p + q * q) / 2;
            same += (u * p + v * q) / (size + faint);
            total += size / (size + faint);
        }
    return same / total;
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

BhlCorrespondences *bhl_correspondences_find(const BhlSamples *source, const BhlSamples *example,
                                             const BhlAlignment *alignment)
{
    g_auto(Flow) flow = flow_new(source, alignment);
    g_autoptr(BhlColours) shared = overlap(source, example, &flow);
    int visible = 0, place = 0;
    double due = 0.5;

    for (int i = 0; i < shared->n; i++)
        visible += shared->weight[i] > 0;
    const float agreed = agreement(source, example, &flow, shared);
    if (visible < LEAST_PLACES || agreed <= BHL_CHANCE_AGREEMENT)
        return NULL;
    favour_rare(shared);

    BhlCorrespondences *found = g_new(BhlCorrespondences, 1);
    *found = (BhlCorrespondences){bhl_colours_new(PLACES), bhl_colours_new(PLACES * SIDE * SIDE),
                                  agreed};
    for (int i = 0; i < shared->n; i++)
        for (due += shared->weight[i] * PLACES; due >= 1 && place < PLACES; due--, place++) {
            for (int k = 0; k < 3; k++)
                found->components->c[k][place] = shared->c[k][i];
            found->components->weight[place] = 1.0f / PLACES;
            take_neighbours(example, flow_at(&flow, i % source->width, i / source->width),
                            found->neighbours, place);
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
    const float outlier = 0.2f, trust = 900 * found->agreement;
    const float doubt = 1 + 0.8f * sigma * sigma * sigma;
    float spreads[PLACES];

    bhl_mixture_kernels()->local_posterior_means(means, found->neighbours, sigma, steps, spreads);
    /* Under a strong grade every place is far from its neighbours at first. */
    const float wide = 0.5f * typical_length(steps);
    if (wide > sigma)
        bhl_mixture_kernels()->local_posterior_means(means, found->neighbours, wide, steps,
                                                     spreads);
    for (int i = 0; i < means->n; i++)
        steps->weight[i] = trust * means->weight[i] * steps->weight[i] /
                           (steps->weight[i] + outlier) / (doubt + 0.27f * spreads[i]);
}

float bhl_correspondences_residual(const BhlCorrespondences *correspondences, const BhlMap *map)
{
    g_autoptr(BhlColours) means = bhl_map_colours(map, correspondences->components);
    g_autoptr(BhlColours) steps = bhl_colours_new(PLACES);
    float spreads[PLACES];

    bhl_mixture_kernels()->local_posterior_means(means, correspondences->neighbours, 2, steps,
                                                 spreads);
    return typical_length(steps);
}

BhlPosterior *bhl_posterior_local(const BhlCorrespondences *correspondences)
{
    LocalPosterior *local = g_new(LocalPosterior, 1);

    *local = (LocalPosterior){{local_step, g_free}, correspondences};
    return &local->rule;
}
