#include "core/map/light.h"

#include "core/base/arithmetic.h"
#include "core/colour/space.h"

/* In linear light; about level 235 of 255. A narrower ramp would enlarge JPEG's noise. */
#define RECOVERY_START 0.83f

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

void bhl_light_from_lab(const BhlColours *colours)
{
    bhl_space_lab_to_linear(linear_srgb(), colours);
}

void bhl_light_to_lab(const BhlColours *colours)
{
    bhl_space_linear_to_lab(linear_srgb(), colours);
}

void bhl_light_apply(const BhlLight *light, const BhlColours *linear)
{
    for (int k = 0; k < 3; k++) {
        const float gain = exp2f(light->stops[k]), shoulder = light->shoulder,
                    recovery = light->recovery[k];
        float *y = linear->c[k];
#pragma omp simd
        for (int i = 0; i < linear->n; i++)
            y[i] = bhl_light_curve(y[i], gain, shoulder) +
                   recovery * smoothstep(RECOVERY_START, 1, y[i]);
    }
}

static void light_map_apply(const BhlMap *map, const BhlColours *colours)
{
    bhl_light_from_lab(colours);
    bhl_light_apply(&((const LightMap *)map)->light, colours);
    bhl_light_to_lab(colours);
}

BhlMap *bhl_light_map_new(BhlLight light)
{
    LightMap *map = g_new(LightMap, 1);

    *map = (LightMap){{light_map_apply, g_free}, light};
    return &map->map;
}
