#include "core/analysis/chart.h"

#include "core/base/arithmetic.h"
#include "core/base/linalg.h"

#include <complex.h>

constexpr int MOST_PATCHES = 200;
constexpr int LEAST_AREA = 6;  /* samples */
constexpr int LEAST_FOUND = 9; /* patches on one grid */
constexpr int REACH = BHL_CHART_COLUMNS - 1;
constexpr int SIDE = 2 * REACH + 1;

/* Lab of the ColorChecker, to the nearest unit. They only tell which patch is which. */
static const float reference[BHL_CHART_PATCHES][3] = {
    {38, 14, 14},  {66, 18, 18},  {50, -5, -22}, {43, -13, 22}, {55, 9, -25},  {71, -33, 0},
    {63, 36, 57},  {40, 10, -46}, {51, 48, 16},  {30, 23, -22}, {73, -24, 57}, {72, 19, 68},
    {29, 14, -50}, {55, -38, 31}, {42, 53, 28},  {82, 4, 80},   {52, 50, -15}, {51, -29, -29},
    {97, 0, 1},    {81, -1, 0},   {67, -1, -1},  {51, 0, 0},    {36, 0, -1},   {20, 0, -1},
};

/* A compact area of one colour. */
typedef struct {
    float complex centre;
    float area;
} Patch;

/* Most pictures lack a chart's range of hues, and need no search. */
static gboolean has_many_hues(const BhlColours *lab)
{
    const float least_chroma = 12;
    int counts[8] = {}, hues = 0;

    for (int i = 0; i < lab->n; i += 3) {
        const float a = lab->c[1][i], b = lab->c[2][i];
        counts[4 * (a < 0) + 2 * (b < 0) + (fabsf(a) < fabsf(b))] +=
            lab->weight[i] > 0 && a * a + b * b > squaref(least_chroma);
    }
    for (int octant = 0; octant < 8; octant++)
        hues += counts[octant] >= LEAST_AREA / 3;
    return hues >= 6;
}

/* Flood fills from seed, and tells whether that is a patch. queue has room for every sample. */
static gboolean fill(const BhlSamples *samples, int seed, guint8 *taken, int *queue, Patch *patch)
{
    const float tolerance = 6; /* Lab units: more than noise, less than from a patch to its frame */
    const int width = samples->width;
    double x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    int n = 0;

    taken[queue[n++] = seed] = TRUE;
    for (int next = 0; next < n; next++) {
        const int i = queue[next], column = i % width, row = i / width;
        const int around[4] = {column ? i - 1 : i, column + 1 < width ? i + 1 : i,
                               row ? i - width : i, row + 1 < samples->height ? i + width : i};
        for (int k = 0; k < 4; k++)
            if (!taken[around[k]] && bhl_squared_distance(samples->lab, seed, samples->lab,
                                                          around[k]) < squaref(tolerance))
                taken[queue[n++] = around[k]] = TRUE;
        x += column;
        y += row;
        xx += (double)column * column;
        xy += (double)column * row;
        yy += (double)row * row;
    }
    xx = xx / n - x * x / n / n + 1 / 12.0;
    xy = xy / n - x * y / n / n;
    yy = yy / n - y * y / n / n + 1 / 12.0;
    *patch = (Patch){x / n + I * y / n, n};
    /* A parallelogram's area is 12 times the root of its covariance's determinant, and a square's
     * trace is twice that root. */
    const double root = sqrt(xx * yy - xy * xy);
    return n >= LEAST_AREA && n < samples->lab->n / BHL_CHART_PATCHES && n > 10 * root &&
           xx + yy < 3.5 * root;
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    return (int)(((const Patch *)b)->area - ((const Patch *)a)->area);
}

/* Fills start only inside an even area, since the colour of an edge belongs to neither side. */
static GArray *find_patches(const BhlSamples *samples)
{
    const float even = 4; /* Lab units */
    const BhlColours *lab = samples->lab;
    const int width = samples->width;
    g_autofree guint8 *taken = g_new(guint8, lab->n);
    g_autofree int *queue = g_new(int, lab->n);
    GArray *patches = g_array_new(FALSE, FALSE, sizeof(Patch));
    Patch patch;

    for (int i = 0; i < lab->n; i++)
        taken[i] = lab->weight[i] == 0;
    for (int i = width + 1; i < lab->n - width - 1; i++)
        if (!taken[i] && bhl_squared_distance(lab, i - 1, lab, i + 1) < squaref(even) &&
            bhl_squared_distance(lab, i, lab, i + width) < squaref(even) &&
            bhl_squared_distance(lab, i, lab, i - width) < squaref(even) &&
            fill(samples, i, taken, queue, &patch))
            g_array_append_val(patches, patch);
    g_array_sort(patches, largest_first);
    return g_array_set_size(patches, MIN(patches->len, MOST_PATCHES));
}

/* Column i and row j lie at t0 + t1 i + t2 j + t3 i j; the last term allows for perspective. */
typedef struct {
    float complex terms[4];
} Grid;

static float complex grid_at(const Grid *grid, float i, float j)
{
    return grid->terms[0] + grid->terms[1] * i + grid->terms[2] * j + grid->terms[3] * i * j;
}

static float cross(float complex a, float complex b)
{
    return cimagf(conjf(a) * b);
}

static gboolean are_alike(const Patch *a, const Patch *b)
{
    return a->area < 2.5f * b->area && b->area < 2.5f * a->area;
}

/* The nearest patch like seed that is not along the direction aside; a patch's own side away at
 * most twice. Returns the way there, or 0. */
static float complex neighbour_of(const GArray *patches, const Patch *seed, float complex aside)
{
    float complex best = 0;
    float least = 2.2f * sqrtf(seed->area);

    for (guint p = 0; p < patches->len; p++) {
        const Patch *patch = &g_array_index(patches, Patch, p);
        const float complex way = patch->centre - seed->centre;
        const float length = sqrtf(squaref(crealf(way)) + squaref(cimagf(way)));
        if (patch != seed && length < least && are_alike(patch, seed) &&
            fabsf(cross(aside, way)) >= 0.7f * length * cabsf(aside)) {
            least = length;
            best = way;
        }
    }
    return best;
}

/* Refits the grid, by least squares, to the patches that lie on it within reach steps of seed.
 * Returns their number. */
static int refit(Grid *grid, const GArray *patches, const Patch *seed, int reach)
{
    const float slack = 0.3f; /* of a step */
    const float cell = cross(grid->terms[1], grid->terms[2]);
    double normal[4][4] = {}, right[2][4] = {};
    int count = 0;

    /* The old grid counts as one patch, which settles what the patches leave open. */
    for (int t = 0; t < 4; t++) {
        normal[t][t] = 1;
        right[0][t] = crealf(grid->terms[t]);
        right[1][t] = cimagf(grid->terms[t]);
    }
    for (guint p = 0; p < patches->len; p++) {
        const Patch *patch = &g_array_index(patches, Patch, p);
        const float complex way = patch->centre - grid->terms[0];
        const float i = roundf(cross(way, grid->terms[2]) / cell),
                    j = roundf(cross(grid->terms[1], way) / cell);
        const float complex miss = patch->centre - grid_at(grid, i, j);
        if (!(maxf(fabsf(i), fabsf(j)) <= reach) || !are_alike(patch, seed) ||
            maxf(fabsf(cross(miss, grid->terms[2])), fabsf(cross(grid->terms[1], miss))) >
                slack * fabsf(cell))
            continue;
        const float row[4] = {1, i, j, i * j};
        for (int t = 0; t < 4; t++) {
            for (int u = 0; u < 4; u++)
                normal[t][u] += row[t] * row[u];
            right[0][t] += row[t] * crealf(patch->centre);
            right[1][t] += row[t] * cimagf(patch->centre);
        }
        count++;
    }
    if (!bhl_factor(4, &normal[0][0]))
        return 0;
    bhl_solve_factored(4, &normal[0][0], right[0]);
    bhl_solve_factored(4, &normal[0][0], right[1]);
    for (int t = 0; t < 4; t++)
        grid->terms[t] = right[0][t] + I * right[1][t];
    return count;
}

/* The mean colour in the middle of each of the grid's cells; its weight is 0 outside the picture.
 */
static BhlColours *read_grid(const BhlSamples *samples, const Grid *grid)
{
    const float step = 0.07f; /* of a cell, between 5 x 5 readings */
    BhlColours *cells = bhl_colours_new(SIDE * SIDE);

    for (int cell = 0; cell < cells->n; cell++) {
        for (int n = 0; n < 25; n++) {
            const int column = cell % SIDE - REACH, row = cell / SIDE - REACH, across = n % 5 - 2,
                      down = n / 5 - 2;
            const float complex at = grid_at(grid, column + step * across, row + step * down);
            const float x = crealf(at) + 0.5f, y = cimagf(at) + 0.5f;
            if (!(x >= 0 && x < samples->width && y >= 0 && y < samples->height))
                continue;
            const int i = (int)y * samples->width + (int)x;
            cells->weight[cell] += samples->lab->weight[i];
            for (int k = 0; k < 3; k++)
                cells->c[k][cell] += samples->lab->weight[i] * samples->lab->c[k][i];
        }
        for (int k = 0; k < 3; k++)
            cells->c[k][cell] /= cells->weight[cell] + 1e-30f;
    }
    return cells;
}

/* Reads the chart from the cells, with its patch first in their middle, in one of eight poses.
 * Returns the least of its three correlations with the reference, which neither light nor grade
 * much lowers. */
static float read_chart(const BhlColours *cells, int first, int pose, BhlColours *chart)
{
    float least = 1;

    for (int p = 0; p < BHL_CHART_PATCHES; p++) {
        const int along = (p % BHL_CHART_COLUMNS - first % BHL_CHART_COLUMNS) * (pose & 1 ? -1 : 1);
        const int down = (p / BHL_CHART_COLUMNS - first / BHL_CHART_COLUMNS) * (pose & 2 ? -1 : 1);
        const int cell = cells->n / 2 + (pose & 4 ? along * SIDE + down : down * SIDE + along);
        if (cells->weight[cell] == 0)
            return 0;
        chart->weight[p] = 1.0f / BHL_CHART_PATCHES;
        for (int k = 0; k < 3; k++)
            chart->c[k][p] = cells->c[k][cell];
    }
    for (int k = 0; k < 3; k++) {
        float x = 0, y = 0, xx = 1, xy = 0, yy = 0;
        for (int p = 0; p < BHL_CHART_PATCHES; p++) {
            x += chart->c[k][p];
            y += reference[p][k];
            xx += squaref(chart->c[k][p]);
            xy += chart->c[k][p] * reference[p][k];
            yy += squaref(reference[p][k]);
        }
        const float n = BHL_CHART_PATCHES;
        least = minf(least, (xy - x * y / n) / sqrtf((xx - x * x / n) * (yy - y * y / n)));
    }
    return least;
}

static BhlColours *chart_around(const BhlSamples *samples, const GArray *patches, const Patch *seed)
{
    /* The right reading has over 0.9 in a good light; the best of the wrong ones has about 0.5. */
    const float least_correlation = 0.75f;
    const float complex first = neighbour_of(patches, seed, 0),
                        second = first ? neighbour_of(patches, seed, first) : 0;
    Grid grid = {{seed->centre, first, second}};
    int found = 0;

    for (int reach = 1; second && reach <= REACH && found >= 2 * (reach - 1); reach++)
        found = refit(&grid, patches, seed, reach);
    if (found < LEAST_FOUND)
        return NULL;
    g_autoptr(BhlColours) cells = read_grid(samples, &grid),
                          chart = bhl_colours_new(BHL_CHART_PATCHES);
    for (int reading = 0; reading < 8 * BHL_CHART_PATCHES; reading++)
        if (read_chart(cells, reading / 8, reading % 8, chart) > least_correlation)
            return g_steal_pointer(&chart);
    return NULL;
}

BhlColours *bhl_chart_find(const BhlSamples *samples)
{
    g_autoptr(GArray) patches = has_many_hues(samples->lab) ? find_patches(samples) : NULL;
    BhlColours *chart = NULL;

    for (guint p = 0; patches && p < patches->len && !chart; p++)
        chart = chart_around(samples, patches, &g_array_index(patches, Patch, p));
    return chart;
}
