#include "core/mixture/field.h"

#include "core/analysis/edges.h"
#include "core/base/arithmetic.h"
#include "core/base/linalg.h"
#include "core/colour/space.h"
#include "core/mixture/kernels.h"

constexpr int KNOTS = 64;
/* See bhl_palette(): between following the mass and covering the range, so rare colours have knots
 * too. */
constexpr float KNOT_BIAS = 0.7f;
/* In Lab units: a knot's weight has fallen to a quarter here, about two knots away. */
constexpr int KNOT_REACH = 24;
/* Just enough to settle knots that no component is near. */
constexpr double RIDGE = 0.0017;

/* Weights of the Laplacian term beside the components', which sum to 1. Lightness carries the
 * picture's structure, so it is held about 11 times as firmly. */
constexpr int LIGHTNESS_STIFFNESS = 500;
constexpr int CHROMA_STIFFNESS = 45;

/* What the Laplacian term allows an edge, as multiples of its size in the source. */
typedef struct {
    float least_contrast, most_contrast; /* of its lightness */
    float most_gain;                     /* of its whole length */
    float least_tone;                    /* of its luma, below which it is about to reverse */
    float most_push;                     /* against that */
} EdgeBounds;

/* Beyond these, detail looks flat or grain shows. */
static const EdgeBounds pixel_bounds = {0.55f, 1.4f, 1.5f, 0.25f, 4.5f};
/* A bridge between two cells need only keep its order, but weighs little and so needs more push. */
static const EdgeBounds bridge_bounds = {0.11f, 7, 7.5f, 0.15f, 40};

typedef struct {
    BhlBasis basis;
    BhlColours *knots, *values;
    float sharpness;
    BhlEdgeRule rule;
    float stiffness[3];
    int n;                               /* components */
    float *at_components, *across_edges; /* the knots' weights, a row each */
    BhlColours *edges;                   /* in the source, with the weights of the Laplacian term */
    BhlColours *ends, *start_ends;       /* see bhl_edges() */
    int bridges;
    BhlSpace srgb;
    float *luma_edges, *pushes;
    double *factors[2]; /* of the normal equations for lightness and for chroma */
    gboolean solvable;
} Field;

static void field_free(gpointer data)
{
    Field *field = data;

    g_free(field->knots);
    g_free(field->values);
    g_free(field->at_components);
    g_free(field->across_edges);
    g_free(field->edges);
    g_free(field->ends);
    g_free(field->start_ends);
    g_free(field->luma_edges);
    g_free(field->pushes);
    g_free(field->factors[0]);
    g_free(field->factors[1]);
    g_free(field);
}

static void field_add(const BhlBasis *basis, const BhlColours *colours, const BhlColours *sums)
{
    const Field *field = (const Field *)basis;

    bhl_mixture_kernels()->add_field(field->knots, field->sharpness, field->values, colours, sums);
}

/* Channel by channel: out = rows * in, or with transpose, out += rows' * in. */
static void multiply(const float *rows, gboolean transpose, const BhlColours *in,
                     const BhlColours *out)
{
    const int count = transpose ? in->n : out->n, knots = transpose ? out->n : in->n;

    for (int k = 0; k < 3 && count; k++)
        (transpose ? bhl_rows_add_transposed : bhl_rows_times)((BhlRows){rows, count, knots, knots},
                                                               in->c[k], out->c[k]);
}

static BhlColours *differences(const BhlColours *ends)
{
    BhlColours *edges = bhl_colours_new(ends->n / 2);

    for (int k = 0; k < 3; k++)
        for (int i = 0; i < edges->n; i++)
            edges->c[k][i] = ends->c[k][edges->n + i] - ends->c[k][i];
    return edges;
}

/* Edges in the luma that JPEG stores, from 0 to 100. Between vivid colours it can fall while
 * lightness rises. Spoils ends. */
static float *luma_edges(const BhlSpace *srgb, const BhlColours *ends)
{
    const float weights[3] = {29.9f, 58.7f, 11.4f};
    const int n = ends->n / 2;
    float *edges = g_new0(float, n);

    bhl_space_lab_to_linear(srgb, ends);
    bhl_space_limit(srgb, 0, ends, ends);
    bhl_space_from_linear(srgb, ends);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < n; i++)
            edges[i] += weights[k] * (ends->c[k][n + i] - ends->c[k][i]);
    return edges;
}

/* Adds to parts the way from each edge e, as now mapped, to the nearest one that is allowed, P(e).
 * The term is then |e - P(e)|^2, which costs nothing where it is not needed. The order of tones is
 * a constraint, so it has a Lagrange multiplier, raised at each step by dual ascent: push <-
 * clamp(push + rate (least_tone |was| - sign(was) tone), 0, most_push |was|). */
static void bound_edges(const Field *field, const BhlColours *now, const float *luma,
                        const BhlColours *parts)
{
    const float slack =
        0.1f; /* lightness that an edge may gain or lose for each unit of its chroma */
    const float invisible = 0.2f;                           /* Lab units that any edge may grow */
    const float push_rate = 0.67f, projection_rate = 0.85f; /* under 1, or the steps overshoot */
    const float restoring_rate = 0.04f; /* towards the source's contrast, where all else is equal */
    const BhlColours *source = field->edges;
    const int first_bridge = parts->n - field->bridges;

    for (int bridge = 0; bridge < 2; bridge++) {
        const EdgeBounds bounds = bridge ? bridge_bounds : pixel_bounds;
        const float *was_tone = bridge ? source->c[0] : field->luma_edges,
                    *tone = bridge ? now->c[0] : luma;
        const int end = bridge ? parts->n : first_bridge;
#pragma omp simd
        for (int i = bridge * first_bridge; i < end; i++) {
            const float was = source->c[0][i], sign = copysignf(1, was),
                        up = copysignf(1, was_tone[i]);
            const float chroma = sqrtf(squaref(source->c[1][i]) + squaref(source->c[2][i]));
            const float l = now->c[0][i], a = now->c[1][i], b = now->c[2][i];
            const float bounded =
                sign * clampf(sign * l, bounds.least_contrast * fabsf(was) - slack * chroma,
                              bounds.most_contrast * fabsf(was) + slack * chroma);
            const float most = bounds.most_gain * sqrtf(was * was + chroma * chroma) + invisible;
            const float room = sqrtf(maxf(most * most - bounded * bounded, 0));
            const float keep = minf(room / maxf(sqrtf(a * a + b * b), 1e-6f), 1);
            const float lack = up * (bounds.least_tone * was_tone[i] - tone[i]);
            const float push = clampf(field->pushes[i] + push_rate * lack, 0,
                                      bounds.most_push * fabsf(was_tone[i]));

            field->pushes[i] = push;
            parts->c[0][i] +=
                projection_rate * (bounded - l) + restoring_rate * (was - l) + up * push;
            parts->c[1][i] += (keep - 1) * a;
            parts->c[2][i] += (keep - 1) * b;
        }
    }
}

static void add_laplacian(const Field *field, const BhlColours *right)
{
    g_autoptr(BhlColours) ends = bhl_colours_new(field->ends->n);

    for (int start = 0; start < ends->n; start += BHL_BLOCK) {
        const BhlColours part = bhl_colours_view(field->ends, start, BHL_BLOCK);
        const BhlColours sums = bhl_colours_view(ends, start, BHL_BLOCK);
        field_add(&field->basis, &part, &sums);
    }
    g_autoptr(BhlColours) wanted = differences(ends);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < ends->n; i++)
            ends->c[k][i] += field->start_ends->c[k][i];
    g_autoptr(BhlColours) now = differences(ends);
    g_autofree float *luma = luma_edges(&field->srgb, ends);
    bound_edges(field, now, luma, wanted);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < wanted->n; i++)
            wanted->c[k][i] *= field->stiffness[k] * field->edges->weight[i];
    multiply(field->across_edges, TRUE, wanted, right);
}

static gboolean field_fit(BhlBasis *basis, const BhlColours *displacements)
{
    Field *field = (Field *)basis;
    const int knots = field->knots->n;
    g_autoptr(BhlColours) right = bhl_colours_new(knots);
    g_autofree double *column = g_new(double, knots);

    if (!field->solvable)
        return FALSE;
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < field->n; i++)
            displacements->c[k][i] *= displacements->weight[i];
    multiply(field->at_components, TRUE, displacements, right);
    if (field->rule == BHL_EDGES_BOUNDED)
        add_laplacian(field, right);
    for (int k = 0; k < 3; k++) {
        for (int j = 0; j < knots; j++)
            column[j] = right->c[k][j];
        bhl_solve_factored(knots, field->factors[k > 0], column);
        for (int j = 0; j < knots; j++)
            field->values->c[k][j] = column[j];
    }
    multiply(field->at_components, FALSE, field->values, displacements);
    return TRUE;
}

static void weigh_knots(const Field *field, const BhlColours *colours, int i, float *row)
{
    const float colour[3] = {colours->c[0][i], colours->c[1][i], colours->c[2][i]};

    bhl_mixture_kernels()->knot_weights(field->knots, field->sharpness, colour, row);
}

/* Of one of n merged edges, with this share of the pixel pairs. It is a change of gain that shows,
 * so the weight falls nearly as the squared length, and faint edges count almost as much as strong
 * ones. Rare edges count for a little more than their share, since one halo spoils a picture. */
static float edge_weight(float share, int n, float squared_length)
{
    const float by_share = 0.8f, by_length = 0.87f;
    const float noise = 2.3f, usual = 10; /* squared lengths, in Lab units */

    return powf(share * n, by_share) / n / usual /
           powf((squared_length + noise) / usual, by_length);
}

static void set_edges(Field *field, const BhlColours *ends, const BhlMap *start)
{
    const int knots = field->knots->n, n = ends->n / 2;
    g_autoptr(BhlColours) spare = bhl_colours_dup(ends);
    g_autofree float *first = g_new(float, knots);

    field->edges = differences(ends);
    field->ends = bhl_colours_dup(ends);
    field->start_ends = bhl_map_colours(start, ends);
    field->pushes = g_new0(float, n);
    bhl_space_init_srgb(&field->srgb);
    field->luma_edges = luma_edges(&field->srgb, spare);
    field->across_edges = g_new(float, (gsize)n *knots);
    for (int i = 0; i < n; i++) {
        float *row = field->across_edges + i * knots, *const *edge = field->edges->c;
        weigh_knots(field, ends, i, first);
        weigh_knots(field, ends, n + i, row);
        for (int j = 0; j < knots; j++)
            row[j] -= first[j];
        field->edges->weight[i] = edge_weight(
            ends->weight[i], n, squaref(edge[0][i]) + squaref(edge[1][i]) + squaref(edge[2][i]));
    }
}

static gboolean factor(Field *field, const BhlColours *components)
{
    const int knots = field->knots->n;
    const double ridge = RIDGE / knots;
    g_autofree float *data =
        bhl_weighted_gram(field->at_components, field->n, knots, components->weight);
    g_autofree float *laplacian =
        bhl_weighted_gram(field->across_edges, field->edges->n, knots, field->edges->weight);

    for (int k = 0; k < 2; k++) {
        double *matrix = field->factors[k] = g_new0(double, (gsize)knots *knots);
        /* The ridge is on the knots' spread, so that a uniform shift is free. */
        for (int i = 0; i < knots * knots; i++)
            matrix[i] = data[i] + field->stiffness[k] * laplacian[i] - ridge / knots;
        for (int j = 0; j < knots; j++)
            matrix[j * knots + j] += ridge;
        if (!bhl_factor(knots, matrix))
            return FALSE;
    }
    return TRUE;
}

BhlBasis *bhl_field_new(const BhlSamples *source, const BhlCells *cells,
                        const BhlColours *components, const BhlMap *start, BhlEdgeRule rule,
                        float stiffness)
{
    Field *field = g_new(Field, 1);
    g_autofree int *owners = g_new(int, source->lab->n);
    BhlColours *knots = bhl_palette(cells, KNOTS, KNOT_BIAS, owners);
    int bridges;
    g_autoptr(BhlColours) ends = bhl_edges(source, knots, owners, &bridges);

    *field = (Field){
        .basis = {field_fit, field_add, field_free},
        .knots = knots,
        .values = bhl_colours_new(knots->n),
        .sharpness = 1 / squaref(KNOT_REACH),
        .rule = rule,
        .stiffness = {LIGHTNESS_STIFFNESS * stiffness, CHROMA_STIFFNESS * stiffness,
                      CHROMA_STIFFNESS * stiffness},
        .n = components->n,
        .bridges = bridges,
        .at_components = g_new(float, (gsize)components->n * knots->n),
    };
    for (int i = 0; i < components->n; i++)
        weigh_knots(field, components, i, field->at_components + i * knots->n);
    set_edges(field, ends, start);
    field->solvable = factor(field, components);
    return &field->basis;
}
