/* Both stages of BHL, as published. */
#include "core/fit/holistic_map.h"
#include "core/fit/narrow_example.h"
#include "core/mixture/field.h"
#include "core/mixture/posterior.h"

BhlMap *bhl_paper_mixture(const BhlPair *pair, BhlMap *start)
{
    g_autoptr(BhlColours) components =
        bhl_palette(bhl_analysis_cells(pair->source), BHL_COMPONENTS, 1, NULL);

    return bhl_gmm_fit(&(BhlGmm){
        .components = components,
        .start = start,
        .posterior = bhl_posterior_paper(components, bhl_analysis_superpixels(pair->example)),
        .basis = bhl_field_new(bhl_analysis_samples(pair->source), bhl_analysis_cells(pair->source),
                               components, start, BHL_EDGES_SAME, bhl_pair_stiffness(pair) / 4),
        .first_sigma = 10,
        .last_sigma = 10,
        .steps = pair->iterations,
    });
}

BhlMap *bhl_intent_paper(const BhlPair *pair, [[maybe_unused]] float *confidence)
{
    return bhl_allow_for_narrow_example(
        pair, bhl_paper_mixture(pair, bhl_holistic_map(pair->source, pair->example)));
}
