#include "core/match/basis_grade.h"

#include "core/base/arithmetic.h"
#include "core/base/linalg.h"
#include "core/mixture/kernels.h"

/* Legendre polynomials in lightness, times powers of a and b; then one term for each knot. */
enum {
    ONE,
    L1,
    A,
    B,
    L2,
    L3,
    L1_A,
    L1_B,
    L4,
    L2_A,
    L2_B,
    A_A,
    A_B,
    B_B,
    TERMS
};

/* In Lab units: a local adjustment reaches over about one material, and is only a slight one. */
#define KNOT_SHARPNESS (1 / squaref(14))
constexpr float KNOT_DEVIATION = 2.5f;

typedef struct {
    BhlBasis basis;
    int n, terms;
    float *at_components; /* a row of terms each */
    double *precision;    /* of the prior, over the terms of L, then of a, then of b */
    BhlColours *knots, *values;
} Grade;

static void grade_free(gpointer data)
{
    Grade *grade = data;

    g_free(grade->at_components);
    g_free(grade->precision);
    g_free(grade->knots);
    g_free(grade->values);
    g_free(grade);
}

static void find_terms(const BhlColours *colours, float terms[TERMS][BHL_BLOCK])
{
#pragma omp simd
    for (int i = 0; i < colours->n; i++) {
        const float l = colours->c[0][i] / 50 - 1, a = colours->c[1][i] / 50,
                    b = colours->c[2][i] / 50;
        const float l2 = 1.5f * l * l - 0.5f;
        /* Keeps the squares from running away in colours that the frame lacked. */
        const float tame = 1 / (1 + 0.25f * (a * a + b * b));
        terms[ONE][i] = 1;
        terms[L1][i] = l;
        terms[A][i] = a;
        terms[B][i] = b;
        terms[L2][i] = l2;
        terms[L3][i] = l * (2.5f * l * l - 1.5f);
        terms[L1_A][i] = l * a;
        terms[L1_B][i] = l * b;
        terms[L4][i] = l * l * (4.375f * l * l - 3.75f) + 0.375f;
        terms[L2_A][i] = l2 * a;
        terms[L2_B][i] = l2 * b;
        terms[A_A][i] = tame * a * a;
        terms[A_B][i] = tame * a * b;
        terms[B_B][i] = tame * b * b;
    }
}

static void grade_add(const BhlBasis *basis, const BhlColours *colours, const BhlColours *sums)
{
    const Grade *grade = (const Grade *)basis;
    float terms[TERMS][BHL_BLOCK];

    find_terms(colours, terms);
    for (int k = 0; k < 3; k++)
        bhl_rows_add_transposed((BhlRows){&terms[0][0], TERMS, colours->n, BHL_BLOCK},
                                grade->values->c[k], sums->c[k]);
    if (grade->knots) {
        const BhlColours local = bhl_colours_view(grade->values, TERMS, grade->knots->n);
        bhl_mixture_kernels()->add_field(grade->knots, KNOT_SHARPNESS, &local, colours, sums);
    }
}

static gboolean grade_fit(BhlBasis *basis, const BhlColours *displacements)
{
    Grade *grade = (Grade *)basis;
    const int terms = grade->terms, size = 3 * terms;
    const BhlRows design = {grade->at_components, grade->n, terms, terms};
    g_autofree float *gram =
        bhl_weighted_gram(grade->at_components, grade->n, terms, displacements->weight);
    g_autofree double *matrix = g_memdup2(grade->precision, sizeof(double) * size * size);
    g_autofree double *right = g_new(double, size);

    for (int k = 0; k < 3; k++)
        for (int i = 0; i < grade->n; i++)
            displacements->c[k][i] *= displacements->weight[i];
    for (int k = 0; k < 3; k++) {
        memset(grade->values->c[k], 0, sizeof(float) * terms);
        bhl_rows_add_transposed(design, displacements->c[k], grade->values->c[k]);
        for (int i = 0; i < terms; i++) {
            right[k * terms + i] = grade->values->c[k][i];
            for (int j = 0; j < terms; j++)
                matrix[(k * terms + i) * size + k * terms + j] += gram[i * terms + j];
        }
    }
    if (!bhl_factor(size, matrix))
        return FALSE;
    bhl_solve_factored(size, matrix, right);
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < terms; i++)
            grade->values->c[k][i] = right[k * terms + i];
        bhl_rows_times(design, grade->values->c[k], displacements->c[k]);
    }
    return TRUE;
}

/* Whether a parameter changes lightness by lightness alone. */
static gboolean is_tone(int parameter)
{
    return parameter == ONE || parameter == L1 || parameter == L2 || parameter == L3 ||
           parameter == L4;
}

/* The prior's covariance: each term varies a little by itself, and the usual changes move several
 * together. All are standard deviations in Lab units, of the size of a retoucher's everyday moves;
 * they halve with about each degree in lightness, so that thin evidence gives a straight curve. */
static void prior_covariance(gboolean tone_only, double covariance[3 * TERMS][3 * TERMS])
{
    const float alone[3][TERMS] = {
        {5.4f, 5.4f, 2, 2, 2, 1.2f, 3, 3, 0.56f, 2, 2, 2, 2, 2},
        {3.6f, 3.6f, 5.2f, 5.2f, 3.6f, 2.2f, 6, 4, 1.3f, 3, 2, 3, 3, 3},
        {3.6f, 3.6f, 5.2f, 5.2f, 3.6f, 2.2f, 4, 6, 1.3f, 2, 3, 3, 3, 3},
    };
    const float together[][3][TERMS] = {
        {{[ONE] = 6.4f, [L1] = 4.8f}, {[A] = 4.8f}, {[B] = 4.8f}}, /* exposure */
        {{0}, {[ONE] = 7.5f, [L1] = 6}, {0}},                      /* green to magenta */
        {{0}, {0}, {[ONE] = 10.5f, [L1] = 7.5f}},                  /* cool to warm */
        {{0}, {[A] = 5.6f}, {[B] = 5.6f}},                         /* saturation */
        {{0}, {[B] = 6.5f}, {[A] = -6.5f}},                        /* hue */
    };

    for (int i = 0; i < 3 * TERMS; i++)
        for (int j = 0; j < 3 * TERMS; j++) {
            covariance[i][j] = i == j ? squaref(alone[i / TERMS][i % TERMS]) : 0;
            for (gsize change = 0; change < G_N_ELEMENTS(together); change++)
                covariance[i][j] +=
                    together[change][i / TERMS][i % TERMS] * together[change][j / TERMS][j % TERMS];
            if (tone_only && !(is_tone(i) && is_tone(j)))
                covariance[i][j] = i == j ? 1e-6 : 0;
        }
}

static double *prior_precision(int terms, gboolean tone_only)
{
    const int size = 3 * terms;
    double *precision = g_new0(double, size *size), factor[3 * TERMS][3 * TERMS];

    prior_covariance(tone_only, factor);
    bhl_factor(3 * TERMS, &factor[0][0]);
    for (int i = 0; i < size; i++)
        precision[i * size + i] = 1 / squaref(KNOT_DEVIATION);
    for (int i = 0; i < 3 * TERMS; i++) {
        double column[3 * TERMS] = {};
        column[i] = 1;
        bhl_solve_factored(3 * TERMS, &factor[0][0], column);
        for (int j = 0; j < 3 * TERMS; j++)
            precision[(i / TERMS * terms + i % TERMS) * size + j / TERMS * terms + j % TERMS] =
                column[j];
    }
    return precision;
}

BhlBasis *bhl_grade_new(const BhlColours *components, const BhlColours *knots)
{
    const int n = components->n, count = TERMS + (knots ? knots->n : 0);
    Grade *grade = g_new(Grade, 1);
    float terms[TERMS][BHL_BLOCK];

    *grade = (Grade){{grade_fit, grade_add, grade_free},
                     n,
                     count,
                     g_new(float, (gsize)n *count),
                     prior_precision(count, !knots),
                     knots ? bhl_colours_dup(knots) : NULL,
                     bhl_colours_new(count)};
    for (int start = 0; start < n; start += BHL_BLOCK) {
        const BhlColours part = bhl_colours_view(components, start, BHL_BLOCK);
        find_terms(&part, terms);
        for (int i = 0; i < part.n; i++) {
            float *row = grade->at_components + (start + i) * count;
            for (int t = 0; t < TERMS; t++)
                row[t] = terms[t][i];
            if (knots)
                bhl_mixture_kernels()->knot_weights(
                    knots, KNOT_SHARPNESS, (float[]){part.c[0][i], part.c[1][i], part.c[2][i]},
                    row + TERMS);
        }
    }
    return &grade->basis;
}

BhlBasis *bhl_tone_curve_new(const BhlColours *components)
{
    return bhl_grade_new(components, NULL);
}

BhlGradeCost bhl_grade_cost(const BhlBasis *basis)
{
    const Grade *grade = (const Grade *)basis;
    const int terms = grade->terms, size = 3 * terms;
    BhlGradeCost cost = {};

    for (int i = 0; i < size; i++)
        for (int j = 0; j < size; j++)
            *(i % terms < TERMS ? &cost.smooth : &cost.local) +=
                grade->values->c[i / terms][i % terms] * grade->precision[i * size + j] *
                grade->values->c[j / terms][j % terms];
    return cost;
}
