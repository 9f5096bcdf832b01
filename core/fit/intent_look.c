/* The example's whole palette, in its proportions. */
#include "core/fit/holistic_map.h"
#include "core/fit/narrow_example.h"
#include "core/mixture/field.h"
#include "core/mixture/posterior.h"

BhlMap *bhl_intent_look(const BhlPair *pair, [[maybe_unused]] float *confidence)
{
    g_autoptr(BhlCells) example = bhl_cells_new(bhl_analysis_superpixels(pair->example));
    g_autoptr(BhlColours) components =
        bhl_palette(bhl_analysis_cells(pair->source), BHL_COMPONENTS, 1, NULL);
    g_autoptr(BhlColours) palette = bhl_palette(example, BHL_COMPONENTS, 0.75f, NULL);
    BhlMap *start = bhl_steady_holistic_map(components, palette);
    /* Sigma falls from the spread of a whole palette to that of one of its cells, in Lab units. */
    BhlMap *map = bhl_gmm_fit(&(BhlGmm){
        .components = components,
        .start = start,
        .posterior = bhl_posterior_balanced(components, palette),
        .basis = bhl_field_new(bhl_analysis_samples(pair->source), bhl_analysis_cells(pair->source),
                               components, start, BHL_EDGES_BOUNDED, bhl_pair_stiffness(pair)),
        .first_sigma = 20,
        .last_sigma = 4.3f,
        .steps = pair->iterations,
    });

    return bhl_allow_for_narrow_example(pair, map);
}
