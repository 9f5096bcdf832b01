#include "core/analysis/edges.h"

#include "core/base/arithmetic.h"

constexpr int DIRECTIONS = 9; /* the three axes, and the six diagonals between two of them */
constexpr int SIZES = 2;
constexpr int KINDS = DIRECTIONS * SIZES;

typedef struct {
    float weight, middle[3], half[3];
} Group;

/* Turns edge so that its greatest part is positive. */
static inline int direction_of(float edge[3])
{
    const float size[3] = {fabsf(edge[0]), fabsf(edge[1]), fabsf(edge[2])};
    const int least = size[0] <= minf(size[1], size[2]) ? 0 : size[1] <= size[2] ? 1 : 2;
    const int p = least == 0, q = 2 - (least == 2), most = size[p] >= size[q] ? p : q;
    const gboolean diagonal = minf(size[p], size[q]) > 0.4142f * size[most];
    const float sign = copysignf(1, edge[diagonal ? p : most]);

    for (int k = 0; k < 3; k++)
        edge[k] *= sign;
    return diagonal ? 3 + 2 * least + (edge[q] < 0) : most;
}

/* Adds count pairs: each sample from first on, with the one that lies step after it. */
static void gather(const BhlColours *lab, const int *owners, int first, int count, int step,
                   Group *groups)
{
    const float strong = 6;

    for (int i = first; i < first + count; i++) {
        const int j = i + step;
        const float weight = minf(lab->weight[i], lab->weight[j]) / 4;
        if (weight == 0)
            continue;
        float edge[3] = {lab->c[0][j] - lab->c[0][i], lab->c[1][j] - lab->c[1][i],
                         lab->c[2][j] - lab->c[2][i]};
        const float length = sqrtf(squaref(edge[0]) + squaref(edge[1]) + squaref(edge[2]));
        Group *group = &groups[owners[i] * KINDS + direction_of(edge) * SIZES + (length > strong)];
        group->weight += weight;
        for (int k = 0; k < 3; k++) {
            group->middle[k] += weight * (lab->c[k][i] + lab->c[k][j]) / 2;
            group->half[k] += weight * edge[k] / 2;
        }
    }
}

/* Joins a cell to the nearest that is lighter (side 1) or darker (side -1). */
static Group bridge(const BhlColours *cells, int i, float side)
{
    float least = G_MAXFLOAT;
    Group group = {};

    for (int j = 0; j < cells->n; j++) {
        const float squared = bhl_squared_distance(cells, i, cells, j);
        if (squared >= least || side * (cells->c[0][j] - cells->c[0][i]) <= 0.3f * sqrtf(squared))
            continue;
        least = squared;
        group.weight = 0.05f * sqrtf(cells->weight[i] * cells->weight[j]);
        for (int k = 0; k < 3; k++) {
            group.middle[k] = group.weight * (cells->c[k][j] + cells->c[k][i]) / 2;
            group.half[k] = group.weight * (cells->c[k][j] - cells->c[k][i]) / 2;
        }
    }
    return group;
}

BhlColours *bhl_edges(const BhlSamples *samples, const BhlColours *cells, const int *owners,
                      int *bridges)
{
    const float least_weight = 3.0f / 65536;
    g_autofree Group *groups = g_new0(Group, cells->n * (KINDS + 2));
    int n = 0;

    for (int y = 0; y < samples->height; y++)
        gather(samples->lab, owners, y * samples->width, samples->width - 1, 1, groups);
    gather(samples->lab, owners, 0, samples->lab->n - samples->width, samples->width, groups);
    for (int i = 0; i < 2 * cells->n; i++)
        groups[cells->n * KINDS + i] = bridge(cells, i / 2, i % 2 ? 1 : -1);
    *bridges = 0;
    for (int g = 0; g < cells->n * (KINDS + 2); g++)
        if (groups[g].weight > least_weight) {
            groups[n++] = groups[g];
            *bridges += g >= cells->n * KINDS;
        }

    BhlColours *ends = bhl_colours_new(2 * n);
    for (int i = 0; i < n; i++) {
        ends->weight[i] = 2 * (groups[i].weight - least_weight);
        for (int k = 0; k < 3; k++) {
            ends->c[k][i] = (groups[i].middle[k] - groups[i].half[k]) / groups[i].weight;
            ends->c[k][n + i] = (groups[i].middle[k] + groups[i].half[k]) / groups[i].weight;
        }
    }
    return ends;
}
