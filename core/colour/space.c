#include "core/colour/space.h"

#include "core/base/arithmetic.h"
#include "core/base/matrix.h"

/* IEC 61966-2-1, adapted to D50 by the Bradford transform. */
static const double srgb_primaries[9] = {0.43607, 0.38515, 0.14307, 0.22249, 0.71687,
                                         0.06061, 0.01392, 0.09708, 0.71410};

double bhl_srgb_tone(gconstpointer, [[maybe_unused]] int channel, double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static gboolean set_primaries(BhlSpace *space, const double primaries[9])
{
    BhlMatrix to_xyz;

    for (int i = 0; i < 9; i++) {
        const double *row = primaries + i / 3 * 3;
        to_xyz.m[i] = primaries[i] / (row[0] + row[1] + row[2]);
    }
    double volume = fabs(bhl_matrix_determinant(to_xyz));
    if (!(volume > 1e-3 && volume < 1e3))
        return FALSE;
    BhlMatrix from_xyz = bhl_matrix_inverse(to_xyz);
    for (int i = 0; i < 9; i++) {
        space->to_xyz[i] = to_xyz.m[i];
        space->from_xyz[i] = from_xyz.m[i];
    }
    return TRUE;
}

/* Scales the curve to run from exactly 0 to 1, and irons out any dips so that it inverts. */
static gboolean tabulate(BhlToneFunction *tone, gconstpointer state, int channel, float *decode)
{
    const double black = tone(state, channel, 0), range = tone(state, channel, 1) - black;

    if (!(range > 0.01 && isfinite(range)))
        return FALSE;
    decode[0] = 0;
    for (int i = 1; i <= BHL_CURVE_STEPS; i++) {
        double light = (tone(state, channel, (double)i / BHL_CURVE_STEPS) - black) / range;
        decode[i] = clampf(light, decode[i - 1], 1);
    }
    return TRUE;
}

static void invert(const float *decode, float *encode)
{
    int step = 0;

    encode[0] = 0;
    for (int i = 1; i < BHL_CURVE_STEPS; i++) {
        float light = squaref((float)i / BHL_CURVE_STEPS);
        while (decode[step + 1] < light)
            step++;
        float part = (light - decode[step]) / (decode[step + 1] - decode[step]);
        encode[i] = (step + part) / BHL_CURVE_STEPS;
    }
    encode[BHL_CURVE_STEPS] = 1;
}

gboolean bhl_space_init_rgb(BhlSpace *space, const double primaries[9], BhlToneFunction *tone,
                            gconstpointer state)
{
    memset(space, 0, sizeof *space);
    space->kind = BHL_SPACE_LINEAR;
    for (int k = 0; tone && k < 3; k++) {
        if (!tabulate(tone, state, k, space->decode[k]))
            return FALSE;
        invert(space->decode[k], space->encode[k]);
        for (int i = 0; i <= BHL_CURVE_STEPS; i++)
            if (fabsf(space->decode[k][i] - (float)i / BHL_CURVE_STEPS) > 1e-4f)
                space->kind = BHL_SPACE_CURVED;
    }
    return set_primaries(space, primaries ? primaries : srgb_primaries);
}

void bhl_space_init_srgb(BhlSpace *space)
{
    bhl_space_init_rgb(space, NULL, bhl_srgb_tone, NULL);
}

void bhl_space_init_lab(BhlSpace *space)
{
    bhl_space_init_rgb(space, bhl_matrix_diagonal(1).m, NULL, NULL);
    space->kind = BHL_SPACE_LAB;
}

static gboolean alike(const float *a, const float *b, int n)
{
    for (int i = 0; i < n; i++)
        if (fabsf(a[i] - b[i]) > 3e-4f)
            return FALSE;
    return TRUE;
}

/* Profiles of one space differ in their rounding. */
gboolean bhl_space_equal(const BhlSpace *a, const BhlSpace *b)
{
    gboolean equal = a->kind == b->kind && alike(a->to_xyz, b->to_xyz, 9);

    for (int k = 0; equal && a->kind == BHL_SPACE_CURVED && k < 3; k++)
        equal = alike(a->decode[k], b->decode[k], BHL_CURVE_STEPS + 1);
    return equal;
}

gboolean bhl_space_is_perceptual(const BhlSpace *space)
{
    return space->kind == BHL_SPACE_LAB ||
           (space->kind == BHL_SPACE_CURVED && space->decode[1][BHL_CURVE_STEPS / 2] < 0.35f);
}

static const float lab_range[3] = {100, 255, 255}, lab_least[3] = {0, -128, -128};

void bhl_space_to_linear(const BhlSpace *space, const BhlColours *colours)
{
    for (int k = 0; k < 3 && space->kind == BHL_SPACE_CURVED; k++)
        bhl_colour_kernels()->decode(space->decode[k], colours->c[k], colours->n);
    if (space->kind != BHL_SPACE_LAB)
        return;
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < colours->n; i++)
            colours->c[k][i] = colours->c[k][i] * lab_range[k] + lab_least[k];
    bhl_colour_kernels()->lab_to_xyz(colours);
}

void bhl_space_from_linear(const BhlSpace *space, const BhlColours *colours)
{
    for (int k = 0; k < 3 && space->kind == BHL_SPACE_CURVED; k++)
        bhl_colour_kernels()->encode(space->encode[k], colours->c[k], colours->n);
    if (space->kind != BHL_SPACE_LAB)
        return;
    bhl_colour_kernels()->xyz_to_lab(colours);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < colours->n; i++)
            colours->c[k][i] = (colours->c[k][i] - lab_least[k]) / lab_range[k];
}

void bhl_space_change_primaries(const BhlSpace *from, const BhlSpace *to, const BhlColours *colours)
{
    bhl_colour_kernels()->multiply(from->to_xyz, colours);
    bhl_colour_kernels()->multiply(to->from_xyz, colours);
}

void bhl_space_linear_to_lab(const BhlSpace *space, const BhlColours *colours)
{
    bhl_colour_kernels()->multiply(space->to_xyz, colours);
    bhl_colour_kernels()->xyz_to_lab(colours);
}

void bhl_space_lab_to_linear(const BhlSpace *space, const BhlColours *colours)
{
    bhl_colour_kernels()->lab_to_xyz(colours);
    bhl_colour_kernels()->multiply(space->from_xyz, colours);
}

void bhl_space_limit(const BhlSpace *space, float hold, const BhlColours *origin,
                     const BhlColours *colours)
{
    if (space->kind != BHL_SPACE_LAB)
        bhl_colour_kernels()->limit_gamut(space->to_xyz + 3, hold, origin, colours);
}

void bhl_space_to_lab(const BhlSpace *space, const BhlColours *colours)
{
    float exposure[BHL_BLOCK];

    for (int start = 0; start < colours->n; start += BHL_BLOCK) {
        BhlColours part = bhl_colours_view(colours, start, BHL_BLOCK);
        bhl_space_to_linear(space, &part);
        if (space->kind != BHL_SPACE_LAB)
            bhl_colour_kernels()->expose(1, &part, exposure);
        bhl_space_linear_to_lab(space, &part);
    }
}
