#include "core/map/bake.h"

#include "core/base/arithmetic.h"

/* For a chain whose nodes do not fall on those of its look. */
constexpr int RESAMPLED_SIZE = 49;

typedef struct {
    const BhlMap *map;
    const BhlKeep *keep;
    const BhlSpace *space;
    gboolean *finite; /* is cleared if the map gives anything else */
} Baking;

static gboolean all_finite(const BhlColours *colours)
{
    int wild = 0;

    for (int i = 0; i < colours->n; i++)
        wild |= !(fabsf(colours->c[0][i] + colours->c[1][i] + colours->c[2][i]) < 1e6f);
    return !wild;
}

/* What the table holds at these values of the space. */
static void evaluate(gconstpointer state, const BhlColours *colours)
{
    const Baking *baking = state;
    const float exact = baking->map->exact;
    BhlBlock blocks[2];
    const BhlColours linear = bhl_block_view(&blocks[0], colours->n),
                     lab = bhl_block_view(&blocks[1], colours->n);

    bhl_space_to_linear(baking->space, colours);
    bhl_colours_copy(&linear, colours);
    bhl_space_linear_to_lab(baking->space, colours);
    bhl_colours_copy(&lab, colours);
    baking->map->apply(baking->map, colours);
    if (!all_finite(colours))
        *baking->finite = FALSE;
    bhl_keep(baking->keep, &lab, colours);
    bhl_space_lab_to_linear(baking->space, colours);
    /* The limit's knee never starts before a colour's origin, so this takes the knee away. */
    for (int k = 0; exact > 0 && k < 3; k++)
        for (int i = 0; i < colours->n; i++)
            linear.c[k][i] += exact * (clampf(colours->c[k][i], 0, 1) - linear.c[k][i]);
    bhl_space_limit(baking->space, baking->keep->lightness, &linear, colours);
    bhl_space_from_linear(baking->space, colours);
}

BhlLook *bhl_bake_at(int size, const BhlMap *map, const BhlKeep *keep, const BhlSpace *space)
{
    gboolean finite = TRUE;
    g_autoptr(BhlTable) table =
        bhl_table_bake(size, evaluate, &(Baking){map, keep, space, &finite});

    return finite ? bhl_look_new(space, g_steal_pointer(&table)) : NULL;
}

typedef struct {
    const BhlChain *chain;
    gboolean *finite;
} Chaining;

static void evaluate_link(const Chaining *chaining, const BhlMap *map, const BhlColours *colours)
{
    if (map)
        evaluate(&(Baking){map, &(BhlKeep){}, &chaining->chain->look->space, chaining->finite},
                 colours);
}

/* Each link is limited to the gamut by itself, so that one that changes nothing leaves the others'
 * results as they were. */
static void evaluate_chain(gconstpointer state, const BhlColours *colours)
{
    const Chaining *chaining = state;

    evaluate_link(chaining, chaining->chain->before, colours);
    bhl_look_map_values(chaining->chain->look, chaining->chain->strength, colours);
    evaluate_link(chaining, chaining->chain->after, colours);
}

BhlLook *bhl_bake_chain(const BhlChain *chain)
{
    const BhlLook *look = chain->look;
    const int own = bhl_look_is_plain(look) ? look->table->size : BHL_TABLE8_MAX_SIZE;
    const gboolean lined_up = !chain->before && own >= BHL_LOOK_SIZE;
    const int size = MIN(lined_up ? own : MAX(own, RESAMPLED_SIZE), BHL_TABLE8_MAX_SIZE);
    gboolean finite = TRUE;
    g_autoptr(BhlTable) table = bhl_table_bake(size, evaluate_chain, &(Chaining){chain, &finite});

    return finite ? bhl_look_new(&look->space, g_steal_pointer(&table)) : NULL;
}
