#include "core/analysis/palette.h"

#include "core/base/arithmetic.h"
#include "core/base/sort.h"

typedef struct {
    double weight, sum[3], squares;
} Totals;

struct BhlCells {
    int n, count;     /* colours with weight, and the unit cubes that they occupy */
    BhlKeyed *sorted; /* each colour's index, by the key of its cube */
    guint32 *keys;    /* of each cube */
    int *firsts;      /* where each cube starts in sorted */
    Totals *before;   /* running totals: over all the cubes before each */
};

static inline guint32 spread_bits(guint32 x)
{
    x = (x | x << 8) & 0x00f00f;
    x = (x | x << 4) & 0x0c30c3;
    return (x | x << 2) & 0x249249;
}

/* The offsets keep grey off the first cuts, which would quarter the commonest colours. */
static inline guint32 key_of(float l, float a, float b)
{
    return spread_bits((int)clampf(l + 14, 0, 255)) << 2 |
           spread_bits((int)clampf(a + 106.5f, 0, 255)) << 1 |
           spread_bits((int)clampf(b + 106.5f, 0, 255));
}

BhlCells *bhl_cells_new(const BhlColours *colours)
{
    BhlCells *cells = g_new0(BhlCells, 1);
    g_autofree BhlKeyed *unsorted = g_new(BhlKeyed, colours->n);
    Totals running = {};

    for (int i = 0; i < colours->n; i++)
        if (colours->weight[i] > 0)
            unsorted[cells->n++] =
                (BhlKeyed){key_of(colours->c[0][i], colours->c[1][i], colours->c[2][i]), i};
    cells->sorted = g_new(BhlKeyed, cells->n);
    bhl_sort_keyed(unsorted, cells->sorted, cells->n);

    cells->keys = g_new(guint32, cells->n);
    cells->firsts = g_new(int, cells->n + 1);
    cells->before = g_new(Totals, cells->n + 1);
    for (int j = 0; j < cells->n; j++) {
        const guint32 key = cells->sorted[j].key, i = cells->sorted[j].position;
        if (!j || key != cells->keys[cells->count - 1]) {
            cells->keys[cells->count] = key;
            cells->firsts[cells->count] = j;
            cells->before[cells->count++] = running;
        }
        const double weight = colours->weight[i];
        const double l = colours->c[0][i], a = colours->c[1][i], b = colours->c[2][i];
        running = (Totals){
            running.weight + weight,
            {running.sum[0] + weight * l, running.sum[1] + weight * a, running.sum[2] + weight * b},
            running.squares + weight * (l * l + a * a + b * b)};
    }
    cells->firsts[cells->count] = cells->n;
    cells->before[cells->count] = running;
    return cells;
}

void bhl_cells_free(BhlCells *cells)
{
    g_free(cells->sorted);
    g_free(cells->keys);
    g_free(cells->firsts);
    g_free(cells->before);
    g_free(cells);
}

/* A run of cubes. */
typedef struct {
    int first, end;
    float weight, mean[3];
    float urgency; /* negative if it cannot be halved */
} Cell;

static Cell cell_of(const BhlCells *cells, int first, int end, float bias)
{
    const Totals *from = &cells->before[first], *to = &cells->before[end];
    const double weight = MAX(to->weight - from->weight, 1e-12);
    double variance = (to->squares - from->squares) / weight;
    Cell cell = {first, end, weight};

    for (int k = 0; k < 3; k++) {
        double mean = (to->sum[k] - from->sum[k]) / weight;
        cell.mean[k] = mean;
        variance -= mean * mean;
    }
    /* A few stray pixels are not worth a cell, however far apart they are. */
    const float stray = 8 * cells->before[cells->count].weight / MAX(cells->n, 4096);
    cell.urgency =
        end - first > 1 ? MAX(variance, 0) * powf(weight, bias) * weight / (weight + stray) : -1;
    return cell;
}

/* Where the highest bit that differs within the cell turns to 1. */
static int middle_of(const BhlCells *cells, const Cell *cell)
{
    const guint32 last = cells->keys[cell->end - 1];
    const int bit = g_bit_storage(cells->keys[cell->first] ^ last) - 1;
    int low = cell->first, high = cell->end - 1;

    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(cells->keys[middle] >> bit & 1 ? &high : &low) = middle;
    }
    return high;
}

/* The cells are a heap, with the most urgent first. */
static void sink(Cell *heap, int count, Cell cell)
{
    int at = 0;

    for (int child = 1; child < count; child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].urgency > heap[child].urgency;
        if (heap[child].urgency <= cell.urgency)
            break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = cell;
}

static void rise(Cell *heap, int at, Cell cell)
{
    for (; at && heap[(at - 1) / 2].urgency < cell.urgency; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = cell;
}

BhlColours *bhl_palette(const BhlCells *cells, int most, float bias, int *owners)
{
    g_autofree Cell *heap = g_new(Cell, most);
    int count = 1;

    heap[0] = cell_of(cells, 0, cells->count, bias);
    for (; count < most && heap[0].urgency >= 0; count++) {
        const Cell whole = heap[0];
        const int middle = middle_of(cells, &whole);
        sink(heap, count, cell_of(cells, whole.first, middle, bias));
        rise(heap, count, cell_of(cells, middle, whole.end, bias));
    }

    BhlColours *palette = bhl_colours_new(count);
    for (int i = 0; i < count; i++) {
        palette->weight[i] = heap[i].weight;
        for (int k = 0; k < 3; k++)
            palette->c[k][i] = heap[i].mean[k];
        for (int j = cells->firsts[heap[i].first]; owners && j < cells->firsts[heap[i].end]; j++)
            owners[cells->sorted[j].position] = i;
    }
    bhl_colours_normalise(palette);
    return palette;
}
