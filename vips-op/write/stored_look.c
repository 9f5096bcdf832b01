#include "vips-op/write/stored_look.h"

#include "core/base/arithmetic.h"
#include "vips-op/read/profile.h"

static BhlDomain domain_of(const BhlCubePart *part)
{
    return (BhlDomain){{part->least[0], part->least[1], part->least[2]},
                       {part->most[0], part->most[1], part->most[2]}};
}

BhlLook *bhl_look_from_image(VipsImage *image, const char *profile_name, GBytes **profile,
                             GError **error)
{
    g_autoptr(BhlCube) cube = bhl_cube_from_image(image, error);
    BhlSpace space;

    if (!cube)
        return NULL;
    if (profile_name && !cube->profile && !cube->srgb &&
        !(cube->profile = bhl_profile_load(profile_name, error)))
        return NULL;
    if (!bhl_profile_to_look_space(cube->profile, &space, error))
        return NULL;

    BhlLook *look = bhl_look_new(&space, cube->table.size ? bhl_table_new(cube->table.size) : NULL);
    for (int i = 0; i < bhl_cube_table_count(cube); i++)
        memcpy(look->table->nodes + 4 * i, cube->table.triples + 3 * i, 3 * sizeof(float));
    look->table_domain = domain_of(&cube->table);
    look->curves = g_steal_pointer(&cube->curves.triples);
    look->curve_size = cube->curves.size;
    look->curve_domain = domain_of(&cube->curves);
    if (profile)
        *profile = g_steal_pointer(&cube->profile);
    return look;
}

void bhl_cube_set_table(BhlCube *cube, const BhlTable *table, float strength)
{
    g_autoptr(BhlTable) identity = bhl_table_bake(table->size, NULL, NULL);
    const int count = bhl_table_count(table);

    cube->table.size = table->size;
    cube->table.triples = g_new(float, 3 * count);
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) {
            float before = identity->nodes[4 * i + k], after = table->nodes[4 * i + k];
            cube->table.triples[3 * i + k] = clampf(before + strength * (after - before), 0, 1);
        }
}

VipsImage *bhl_look_to_image(const BhlLook *look, float strength, GBytes *profile, GError **error)
{
    g_autoptr(BhlCube) cube = bhl_cube_new();

    cube->profile = profile ? g_bytes_ref(profile) : NULL;
    cube->srgb = !profile;
    bhl_cube_set_table(cube, look->table, strength);
    return bhl_cube_to_image(cube, error);
}
