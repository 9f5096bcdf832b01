#include "core/mixture/gmm.h"

#include <math.h>

typedef struct {
    BhlMap map;
    BhlMap *start;
    BhlBasis *basis;
} Refined;

static void refined_apply(const BhlMap *map, const BhlColours *colours)
{
    const Refined *refined = (const Refined *)map;
    BhlBlock block;
    BhlColours origin = bhl_block_view(&block, colours->n);

    bhl_colours_copy(&origin, colours);
    if (refined->start)
        refined->start->apply(refined->start, colours);
    refined->basis->add(refined->basis, &origin, colours);
}

static void refined_free(gpointer data)
{
    Refined *refined = data;

    g_clear_pointer(&refined->start, bhl_map_free);
    refined->basis->free(refined->basis);
    g_free(refined);
}

static gboolean iterate(const BhlGmm *gmm, const BhlMap *map)
{
    const int n = gmm->components->n;
    g_autoptr(BhlColours) start = bhl_map_colours(gmm->start, gmm->components);
    g_autoptr(BhlColours) means = bhl_map_colours(map, gmm->components);
    g_autoptr(BhlColours) moves = bhl_colours_new(n);
    g_autoptr(BhlColours) last = bhl_colours_new(n);

    for (int step = 0; step < gmm->steps; step++) {
        const float progress = gmm->steps > 1 ? step / (gmm->steps - 1.0f) : 0.5f;
        const float sigma = gmm->first_sigma * powf(gmm->last_sigma / gmm->first_sigma, progress);
        /* Posteriors are taken ahead of the means, which speeds the slow slide along a gradient. */
        const float momentum = step ? gmm->momentum : 0;

        gmm->posterior->step(gmm->posterior, means, sigma, moves);
        for (int k = 0; k < 3; k++)
            for (int i = 0; i < n; i++)
                moves->c[k][i] += means->c[k][i] - start->c[k][i];
        if (!gmm->basis->fit(gmm->basis, moves))
            return FALSE;
        for (int k = 0; k < 3; k++)
            for (int i = 0; i < n; i++)
                means->c[k][i] =
                    start->c[k][i] + moves->c[k][i] + momentum * (moves->c[k][i] - last->c[k][i]);
        bhl_colours_copy(last, moves);
    }
    return TRUE;
}

BhlMap *bhl_gmm_fit(const BhlGmm *gmm)
{
    Refined *refined = g_new(Refined, 1);

    *refined = (Refined){{refined_apply, refined_free}, gmm->start, gmm->basis};
    const gboolean fitted = iterate(gmm, &refined->map);
    gmm->posterior->free(gmm->posterior);
    if (fitted)
        return &refined->map;
    refined_free(refined);
    return NULL;
}
