#include "core/treatment/remainder.h"

#include "core/base/arithmetic.h"

/* A source may have any of these without the others. */
typedef enum {
    TONE_CURVE,
    TINTS,
    COLOURS,
    PARTS
} Part;

/* sum += scale * one part of treatment */
static void add_part(BhlTreatment *sum, float scale, const BhlTreatment *treatment, Part part)
{
    for (int k = 0; k < 3; k++)
        for (int term = 0; term < BHL_TERMS; term++)
            if (part == (term >= BHL_TONE_KNOTS ? COLOURS : k ? TINTS : TONE_CURVE))
                sum->terms[k][term] += scale * treatment->terms[k][term];
}

/* The weighted mean of the dot product of their displacements. */
static float inner_product(const BhlTreatment *first, const BhlTreatment *second,
                           const BhlColours *colours)
{
    g_autoptr(BhlColours) a = bhl_colours_dup(colours), b = bhl_colours_dup(colours);
    float sum = 0;

    bhl_treatment_apply(first, a);
    bhl_treatment_apply(second, b);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < colours->n; i++)
            sum += colours->weight[i] * (a->c[k][i] - colours->c[k][i]) *
                   (b->c[k][i] - colours->c[k][i]);
    return sum;
}

float bhl_treatment_size(const BhlTreatment *treatment, const BhlColours *colours)
{
    return sqrtf(inner_product(treatment, treatment, colours));
}

BhlTreatment bhl_treatment_remainder(const BhlTreatment *had, const BhlTreatment *wanted,
                                     const BhlColours *colours)
{
    const float tiny = 1e-6f, most_undone = 0.6f;
    const float whole = 0.9f; /* estimates fall a little short, so this share is all of it */
    /* Most sources have had no treatment, and their estimate is then an error of a few units. */
    const float plainly = smoothstep(2, 6, bhl_treatment_size(had, colours));
    BhlTreatment remainder = {};

    for (Part part = 0; part < PARTS; part++) {
        BhlTreatment own = {}, goal = {};
        add_part(&own, 1, had, part);
        add_part(&goal, 1, wanted, part);
        const float shared = clampf((inner_product(&own, &goal, colours) + tiny) /
                                        (inner_product(&goal, &goal, colours) + tiny),
                                    0, 1);
        add_part(&remainder, 1 - plainly * minf(shared / whole, 1), &goal, part);
        /* Lost saturation is never put back, as that would enlarge noise. */
        add_part(&own, -shared, &goal, part);
        if (part != COLOURS)
            add_part(&remainder,
                     -most_undone * smoothstep(6, 14, bhl_treatment_size(&own, colours)), &own,
                     part);
    }
    return remainder;
}
