#include "core/match/same_things.h"

#include "core/analysis/palette.h"
#include "core/match/basis_grade.h"
#include "core/match/basis_light.h"
#include "core/match/posterior_local.h"

constexpr int LOCAL_KNOTS = 10;

/* Below this agreement of an overlay, no stage here would count for anything. */
constexpr float LEAST_AGREEMENT = 0.1f;

static BhlMap *fit(const BhlCorrespondences *places, BhlMap *start, BhlBasis *basis, int steps)
{
    return bhl_gmm_fit(&(BhlGmm){
        .components = places->components,
        .start = start,
        .posterior = bhl_posterior_local(places),
        .basis = basis,
        .first_sigma = 4.5f,
        .last_sigma = 0.8f,
        .steps = steps,
        .momentum = 0.4f,
    });
}

/* What a map does beyond the light. The means are over regions, weighted by the size of that
 * change. */
typedef struct {
    float size;        /* in Lab units */
    float agreement;   /* of the overlay's detail */
    float left;        /* the distance that it leaves from the example, in Lab units */
    float on_backdrop; /* its size on the backdrop, as a share of size */
    /* The shares of the subject, and of its colourful parts, that it leaves nearly alone. */
    float kept, colours_kept;
} Change;

/* seen and sizes have each region's weight and change; lit is its colour in the light alone. */
static void find_kept(Change *change, const BhlRegions *regions, const BhlColours *lit,
                      const float *seen, const float *sizes)
{
    float subject = 0.01f, colours = 0.01f; /* so that a speck is no share of anything */

    for (int i = 0; i < BHL_REGIONS; i++) {
        const float weight = seen[i] * bhl_region_is_subject(regions, i);
        const float colourful = weight * smoothstep(8, 16, hypotf(lit->c[1][i], lit->c[2][i]));
        change->kept += weight * smoothstep(2.5f, 1.25f, sizes[i]);
        change->colours_kept += colourful * smoothstep(0.4f, 0.25f, sizes[i] / change->size);
        subject += weight;
        colours += colourful;
    }
    change->kept /= subject;
    change->colours_kept /= colours;
}

static Change change_of(const BhlMap *map, const BhlMap *light, const BhlOverlay *overlay,
                        const BhlRegions *regions)
{
    g_autoptr(BhlColours) lit = bhl_map_recorded(light, regions->colours);
    g_autoptr(BhlColours) mapped = bhl_map_recorded(map, regions->colours);
    float seen[BHL_REGIONS], sizes[BHL_REGIONS], total = 1e-9f, detail = 1e-9f, backdrop = 1e-9f;
    Change change = {.size = 1e-9f};

    for (int i = 0; i < BHL_REGIONS; i++) {
        seen[i] = regions->colours->weight[i] * smoothstep(0.5f, 0.9f, overlay->colours->weight[i]);
        sizes[i] = sqrtf(bhl_squared_distance(lit, i, mapped, i));
        const float weight = seen[i] * sizes[i];
        total += weight;
        change.size += weight * sizes[i];
        change.left += weight * sqrtf(bhl_squared_distance(mapped, i, overlay->colours, i));
        change.agreement += weight * overlay->same[i];
        detail += weight * overlay->detail[i];
        change.on_backdrop += weight * regions->backdrop[i];
        backdrop += seen[i] * regions->backdrop[i];
    }
    change.size /= total;
    change.left /= total;
    change.agreement /= detail;
    change.on_backdrop /= backdrop * change.size;
    find_kept(&change, regions, lit, seen, sizes);
    return change;
}

/* Two faces, or two poses of one, have an agreement of up to 0.5, and stay 4 Lab units or more
 * apart under any grade. Less agreement will do where the grade leaves less than that. A backdrop
 * of many materials, such as a room, is evidence by itself, if it lines up and the grade is as much
 * for it. */
static float are_same_things(const Change *change, float same_room)
{
    const float by_detail = smoothstep(0.52f, 0.65f, change->agreement);
    const float by_colour =
        smoothstep(0.25f, 0.4f, change->agreement) * smoothstep(3.8f, 2.6f, change->left);
    const float by_backdrop = same_room * smoothstep(0.15f, 0.35f, change->on_backdrop);

    return maxf(by_detail, maxf(by_colour, by_backdrop));
}

/* Another colourway of one photograph. The backdrop stays as it was, and there is one of four
 * signs. */
static float is_recoloured(const Change *change, BhlGradeCost cost)
{
    /* No grade explains it, or only one beyond any retoucher's. */
    const float unexplained = smoothstep(6, 10, change->left),
                huge = smoothstep(22, 30, change->size);
    /* It needs the local adjustments as much as the smooth terms. */
    const float patchy = smoothstep(11, 15, cost.local) *
                         smoothstep(0.8f, 0.95f, cost.local / (cost.smooth + 1e-3f));
    /* It changes one material plainly, and leaves a good part of the subject alone. */
    const float selective =
        smoothstep(5, 7, change->size) *
        maxf(smoothstep(0.28f, 0.36f, change->kept), smoothstep(0.13f, 0.2f, change->colours_kept));

    return maxf(smoothstep(0.4f, 0.2f, change->on_backdrop) * maxf(unexplained, huge),
                smoothstep(0.16f, 0.08f, change->on_backdrop) * maxf(patchy, selective));
}

/* Whether a border of many materials lines up. A plain one proves nothing: all vignettes are alike.
 */
static float is_same_room(const BhlOverlay *overlay, const BhlRegions *regions)
{
    float same = 0, detail = 0.05f; /* so that a few edges on a plain backdrop count for little */

    for (int i = 0; i < BHL_REGIONS; i++) {
        same += regions->border[i] * overlay->same[i];
        detail += regions->border[i] * overlay->detail[i];
    }
    return smoothstep(0.2f, 0.35f, same / detail) * smoothstep(0.65f, 0.45f, regions->plainness);
}

BhlSameThings bhl_same_things(const BhlOverlay *overlay, float support, const BhlRegions *regions,
                              BhlLight light, int steps)
{
    /* A few landmarks and some agreement are chance; many and much are not. */
    const float aligned = smoothstep(3, 5, support) *
                          smoothstep(1.5f, 3, support * overlay->agreement) *
                          smoothstep(LEAST_AGREEMENT, 2 * LEAST_AGREEMENT, overlay->agreement);
    g_autoptr(BhlCorrespondences) places = aligned > 0 ? bhl_correspondences_find(overlay) : NULL;

    if (!places)
        return (BhlSameThings){};
    g_autoptr(BhlCells) cells = bhl_cells_new(places->components);
    g_autoptr(BhlColours) knots = bhl_palette(cells, LOCAL_KNOTS, 0.5f, NULL);
    g_autoptr(BhlMap) light_map = bhl_light_map_new(light);
    /* A grade learns clipped colours from their own places, and could not undo a wrong recovery. */
    memset(light.recovery, 0, sizeof light.recovery);
    light.whitening = 0;
    BhlBasis *grade = bhl_grade_new(places->components, knots);
    g_autoptr(BhlMap) map = fit(places, bhl_light_map_new(light), grade, steps);
    if (!map)
        return (BhlSameThings){};

    const float residual = bhl_correspondences_residual(places, map);
    /* Two smooth pictures can share their shading, but then no grade explains their colours. */
    const float explained = aligned * smoothstep(0.3f, 0.6f, support / squaref(residual));
    const Change change = change_of(map, light_map, overlay, regions);
    const float same_room = is_same_room(overlay, regions);
    const float same = explained * are_same_things(&change, same_room);
    const float recoloured = is_recoloured(&change, bhl_grade_cost(grade));
    BhlSameThings things = {
        .weight = same * (1 - recoloured),
        .error = 0.5f * residual,
        .same_scene = maxf(same, explained * same_room),
    };

    /* The rest of a colourway is still the same things, but too few colours for more than a curve.
     */
    if (same > 0 && recoloured == 1) {
        bhl_correspondences_drop_far(places, light_map, 8);
        bhl_map_free(g_steal_pointer(&map));
        map =
            fit(places, g_steal_pointer(&light_map), bhl_tone_curve_new(places->components), steps);
        things.weight = map ? same : 0;
    }
    things.map = g_steal_pointer(&map);
    return things;
}
