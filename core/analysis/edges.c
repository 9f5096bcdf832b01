#include "core/analysis/edges.h"

#include "core/base/arithmetic.h"

constexpr int DIRECTIONS = 9; /* the three axes, and the six diagonals between two of them */
constexpr int SIZES = 2;
constexpr int KINDS = DIRECTIONS * SIZES;

typedef struct {
    float weight, middle[3], half[3];
} Group;

/* Gives the edge's direction and size as a kind, and the sign that makes its greatest part
 * positive. Choices are written as products, so that the loop around it can be vectorised. */
static inline int kind_of(float l, float a, float b, float *sign)
{
    const float strong = 6;
    const int l_least = fabsf(l) <= minf(fabsf(a), fabsf(b));
    const int b_least = (1 - l_least) * (fabsf(a) > fabsf(b));
    /* The two parts that are not the least. */
    const float p = l_least * a + (1 - l_least) * l, q = b_least * a + (1 - b_least) * b;
    const int p_most = fabsf(p) >= fabsf(q);
    const int diagonal = minf(fabsf(p), fabsf(q)) > 0.4142f * maxf(fabsf(p), fabsf(q));
    const int by_p = diagonal | p_most;

    *sign = copysignf(1, by_p * p + (1 - by_p) * q);
    const int axis = p_most * l_least + (1 - p_most) * (2 - b_least);
    const int between = 3 + 2 * (1 - l_least + b_least) + (*sign * q < 0);
    return (axis + diagonal * (between - axis)) * SIZES +
           (sqrtf(squaref(l) + squaref(a) + squaref(b)) > strong);
}

/* Adds count pairs: each sample from first on, with the one that lies step after it. */
static void gather(const BhlColours *lab, const int *owners, int first, int count, int step,
                   Group *groups)
{
    for (int start = first; start < first + count; start += BHL_BLOCK) {
        const int n = MIN(BHL_BLOCK, first + count - start);
        const BhlColours from = bhl_colours_view(lab, start, n);
        const BhlColours to = bhl_colours_view(lab, start + step, n);
        int kinds[BHL_BLOCK];
        float signs[BHL_BLOCK];
#pragma omp simd
        for (int i = 0; i < n; i++)
            kinds[i] = kind_of(to.c[0][i] - from.c[0][i], to.c[1][i] - from.c[1][i],
                               to.c[2][i] - from.c[2][i], &signs[i]);
        for (int i = 0; i < n; i++) {
            const float weight = minf(from.weight[i], to.weight[i]) / 4;
            if (weight == 0)
                continue;
            Group *group = &groups[owners[start + i] * KINDS + kinds[i]];
            group->weight += weight;
            for (int k = 0; k < 3; k++) {
                group->middle[k] += weight * (from.c[k][i] + to.c[k][i]) / 2;
                group->half[k] += weight * signs[i] * (to.c[k][i] - from.c[k][i]) / 2;
            }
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
