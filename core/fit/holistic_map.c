#include "core/fit/holistic_map.h"

#include "core/holistic/transport.h"

typedef struct {
    BhlMap map;
    BhlTransport transport;
    float slope, offset; /* of a line that replaces its lightness, unless slope is 0 */
} Holistic;

static void holistic_apply(const BhlMap *map, const BhlColours *colours)
{
    const Holistic *holistic = (const Holistic *)map;
    float line[BHL_BLOCK];

    for (int i = 0; i < colours->n; i++)
        line[i] = holistic->offset + holistic->slope * colours->c[0][i];
    bhl_transport_map(&holistic->transport, colours);
    if (holistic->slope > 0)
        memcpy(colours->c[0], line, sizeof(float) * colours->n);
}

static Holistic *holistic_new(BhlMggd source, BhlMggd example, float most_gain)
{
    Holistic *holistic = g_new(Holistic, 1);

    *holistic =
        (Holistic){{holistic_apply, g_free}, bhl_transport_new(&source, &example, most_gain)};
    return holistic;
}

BhlMap *bhl_holistic_map(BhlAnalysis *from, BhlAnalysis *to)
{
    const BhlMggd *source = bhl_analysis_mggd(from);
    const float spread =
        sqrt(bhl_matrix_trace(source->sigma) * bhl_mggd_variance_factor(source->beta));
    /* A nearly flat source would otherwise have its noise stretched over the example's whole range.
     */
    const float most_gain = 1.5f + 1.5f * smoothstep(3, 15, spread);

    return &holistic_new(*source, *bhl_analysis_mggd(to), most_gain)->map;
}

/* A lamp or a logo far from all other colours would turn the whole start map. */
static BhlColours *without_strays(const BhlColours *palette)
{
    const double least_variance = 30; /* in Lab units, so that a narrow palette has no strays */
    const double far = 15; /* the squared Mahalanobis distance at which a colour counts half */
    BhlColours *kept = bhl_colours_dup(palette);

    for (int round = 0; round < 2; round++) {
        double mean[3];
        BhlMatrix covariance;
        bhl_colours_moments(kept, mean, covariance.m);
        const BhlMatrix precision =
            bhl_matrix_inverse(bhl_matrix_add(covariance, least_variance, bhl_matrix_diagonal(1)));
        for (int i = 0; i < kept->n; i++) {
            double distance = 0;
            for (int e = 0; e < 9; e++)
                distance += precision.m[e] * (kept->c[e / 3][i] - mean[e / 3]) *
                            (kept->c[e % 3][i] - mean[e % 3]);
            kept->weight[i] = palette->weight[i] / (1 + squaref(distance / far));
        }
        bhl_colours_normalise(kept);
    }
    return kept;
}

/* Where a picture's colours barely vary, a few pixels decide the map; a wider law, nearer to a
 * Gaussian, is steadier. */
static BhlMggd padded(const BhlColours *palette)
{
    g_autoptr(BhlColours) bulk = without_strays(palette);
    BhlMggd mggd = bhl_mggd_fit(bulk);
    const double factor = bhl_mggd_variance_factor(mggd.beta);
    const double added_variance =
        260; /* 16 Lab units each way, about a plain photograph's spread */

    mggd.beta = pow(mggd.beta, 0.25);
    mggd.sigma =
        bhl_matrix_scale(bhl_matrix_add(bhl_matrix_diagonal(added_variance), factor, mggd.sigma),
                         1 / bhl_mggd_variance_factor(mggd.beta));
    return mggd;
}

/* The holistic map mixes chroma into lightness, which reverses edges. */
BhlMap *bhl_steady_holistic_map(const BhlColours *components, const BhlColours *palette)
{
    /* Gains and slopes beyond these enlarge grain or flatten faces; the mixture does the rest. */
    const float most_gain = 1.4f, least_slope = 0.6f, most_slope = 1.25f;
    Holistic *holistic = holistic_new(padded(components), padded(palette), most_gain);
    double from[3], to[3], spread_from[9], spread_to[9];

    bhl_colours_moments(components, from, spread_from);
    bhl_colours_moments(palette, to, spread_to);
    holistic->slope =
        clampf(sqrt((spread_to[0] + 1) / (spread_from[0] + 1)), least_slope, most_slope);
    holistic->offset = to[0] - holistic->slope * from[0];
    return &holistic->map;
}
