/* What scripts/refit-treatment calls, so that it measures pictures exactly as the product does.
 * Colours are passed as three planes of n floats. */
#include "core/base/arithmetic.h"
#include "core/colour/look.h"
#include "core/treatment/treatment.h"

const int refit_features = BHL_FEATURES, refit_terms = BHL_TERMS;

/* Takes sRGB values through a table of size^3 nodes of four floats, rounds them to 8 bits, and
 * leaves them as Lab. */
void refit_grade(const float *nodes, int size, float *planes, int n);
void refit_measure(float *lab, int n, float *features);
/* The value of each term of a treatment at each colour: a row of n for each term. */
void refit_basis(float *lab, int n, float *basis);

static const BhlSpace *srgb(void)
{
    static BhlSpace space;

    if (space.to_xyz[0] == 0)
        bhl_space_init_srgb(&space);
    return &space;
}

static BhlColours view_of(float *planes, int n)
{
    return (BhlColours){n, {planes, planes + n, planes + 2 * n}, NULL};
}

void refit_grade(const float *nodes, int size, float *planes, int n)
{
    const BhlColours colours = view_of(planes, n);
    g_autoptr(BhlLook) look = bhl_look_new(srgb(), bhl_table_new(size));

    memcpy(look->table->nodes, nodes, 4 * sizeof(float) * bhl_table_count(look->table));
    for (int start = 0; start < n; start += BHL_BLOCK) {
        const BhlColours part = bhl_colours_view(&colours, start, BHL_BLOCK);
        bhl_look_map_values(look, 1, &part);
    }
#pragma omp simd
    for (int i = 0; i < 3 * n; i++)
        planes[i] = nearest_level(planes[i], 255) / 255.0f;
    bhl_space_to_lab(srgb(), &colours);
}

void refit_measure(float *lab, int n, float *features)
{
    g_autofree float *weights = g_new(float, n);
    BhlColours colours = view_of(lab, n);
    BhlStatistics statistics;

    for (int i = 0; i < n; i++)
        weights[i] = 1.0f / n;
    colours.weight = weights;
    bhl_statistics(srgb(), &colours, &statistics);
    memcpy(features, statistics.features, sizeof statistics.features);
}

void refit_basis(float *lab, int n, float *basis)
{
    const BhlColours colours = view_of(lab, n);

    for (int term = 0; term < BHL_TERMS; term++) {
        g_autoptr(BhlColours) treated = bhl_colours_dup(&colours);
        BhlTreatment treatment = {};
        treatment.terms[0][term] = 1;
        for (int start = 0; start < n; start += BHL_BLOCK) {
            const BhlColours part = bhl_colours_view(treated, start, BHL_BLOCK);
            bhl_treatment_apply(&treatment, &part);
        }
        for (int i = 0; i < n; i++)
            basis[term * n + i] = treated->c[0][i] - lab[i];
    }
}
