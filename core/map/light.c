#include "core/map/light.h"

#include "core/base/matrix.h"
#include "core/colour/space.h"

typedef struct {
    BhlMap map;
    BhlLight light;
} LightMap;

static const BhlSpace *linear_srgb(void)
{
    static BhlSpace space;
    static gsize ready;

    if (g_once_init_enter(&ready))
        g_once_init_leave(&ready, bhl_space_init_rgb(&space, NULL, NULL, NULL));
    return &space;
}

BhlLight bhl_light_of_trims(float exposure, float warmth, float tint)
{
    const float *luminance = linear_srgb()->to_xyz + 3;
    const float cast[3] = {warmth / 2, -tint, -warmth / 2};
    const float brightening = log2f(luminance[0] * exp2f(cast[0]) + luminance[1] * exp2f(cast[1]) +
                                    luminance[2] * exp2f(cast[2]));
    BhlLight light = {.shoulder = BHL_USUAL_SHOULDER};

    for (int k = 0; k < 3; k++)
        light.stops[k] = exposure + cast[k] - brightening;
    return light;
}

BhlLight bhl_light_scaled(BhlLight light, float share)
{
    light.whitening *= share;
    for (int k = 0; k < 3; k++) {
        light.stops[k] *= share;
        light.recovery[k] *= share;
    }
    return light;
}

void bhl_light_from_lab(const BhlColours *colours)
{
    bhl_space_lab_to_linear(linear_srgb(), colours);
}

BhlColours *bhl_light_linear(const BhlColours *lab)
{
    BhlColours *linear = bhl_colours_dup(lab);

    bhl_light_from_lab(linear);
    return linear;
}

void bhl_light_to_lab(const BhlColours *colours)
{
    bhl_space_linear_to_lab(linear_srgb(), colours);
}

/* With S from sRGB to the sensor's channels, this is inverse(S) diag(S g) S, which takes white to
 * g. */
static BhlMatrix gain_matrix(const BhlLight *light)
{
    /* The inverse of a typical camera's colour matrix, less the identity. */
    const BhlMatrix overlap = {{-0.37, 0.30, 0.07, 0.08, -0.27, 0.19, 0.01, 0.25, -0.26}};
    const BhlMatrix sensor = bhl_matrix_add(bhl_matrix_diagonal(1), light->crosstalk, overlap);
    BhlMatrix gains = {};

    for (int i = 0; i < 9; i++)
        gains.m[i / 3 * 4] += sensor.m[i] * exp2f(light->stops[i % 3]);
    return bhl_matrix_product(bhl_matrix_inverse(sensor), bhl_matrix_product(gains, sensor));
}

/* The part of a shown value that is flare, which no gain changes. It fades out towards black. */
static inline float flare_in(float y, float toe)
{
    return 0.01f * toe * maxf(y, 0) / (maxf(y, 0) + 0.01f);
}

/* A camera with the shoulder s shows scene light x as y = x / (1 + s x), plus flare. Beyond white,
 * which only a wider space can hold, a value is taken as white at another exposure. */
static inline float to_scene(float y, float s, float toe)
{
    y -= flare_in(y, toe);
    return y / (1 - s * clampf(y, 0, 1));
}

static inline float to_display(float x, float was, float s, float toe)
{
    return x / (1 + s * maxf(x, 0) / maxf(was - flare_in(was, toe), 1)) + flare_in(was, toe);
}

/* A channel's own light after its gain, plus what leaks into it from the other two. A leak out of
 * it slows as the channel empties, since a corner at 0 would show as a band in a vivid gradient. */
static inline float with_leak(float own, float leak)
{
    const float left = maxf(own, 0);

    return own + (leak < 0 ? leak * left / (left - leak) : leak);
}

/* Each row of the matrix sums to its gain, so x' = g x + the sum of m (x_other - x). Those
 * differences are taken under a mild shoulder: a strong one would let one nearly clipped channel
 * swamp the others. */
void bhl_light_apply(const BhlLight *light, const BhlColours *linear)
{
    const BhlMatrix matrix = gain_matrix(light);
    const float s = light->shoulder, toe = light->toe, mild = minf(s, BHL_USUAL_SHOULDER);
    BhlBlock scene;

    g_assert(linear->n <= BHL_BLOCK);
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < linear->n; i++)
            scene.c[k][i] = to_scene(linear->c[k][i], mild, 0);
    for (int k = 0; k < 3; k++) {
        const int p = (k + 1) % 3, q = (k + 2) % 3;
        const float gain = exp2f(light->stops[k]), recovery = light->recovery[k];
        const float from_p = matrix.m[3 * k + p], from_q = matrix.m[3 * k + q];
        float *y = linear->c[k];
#pragma omp simd
        for (int i = 0; i < linear->n; i++) {
            const float leak =
                from_p * (scene.c[p][i] - scene.c[k][i]) + from_q * (scene.c[q][i] - scene.c[k][i]);
            y[i] = to_display(with_leak(gain * to_scene(y[i], s, toe), leak), y[i], s, toe) +
                   recovery * bhl_light_recovered_share(y[i]);
        }
    }
}

static void light_map_apply(const BhlMap *map, const BhlColours *colours)
{
    const BhlLight *light = &((const LightMap *)map)->light;
    /* In linear light: about two thirds of a table's last step. */
    const float lift = 0.04f * light->whitening;

    bhl_light_from_lab(colours);
    bhl_light_apply(light, colours);
    for (int k = 0; k < 3 && lift > 0; k++)
        for (int i = 0; i < colours->n; i++)
            colours->c[k][i] += lift * smoothstep(0.82f, 0.96f, colours->c[k][i]);
    bhl_light_to_lab(colours);
}

BhlMap *bhl_light_map_new(BhlLight light)
{
    LightMap *map = g_new(LightMap, 1);

    *map = (LightMap){{light_map_apply, g_free}, light};
    return &map->map;
}
