#include "core/edm/layer.h"

#include "core/base/parallel.h"
#include "core/edm/rank.h"

typedef struct {
    const BhlFeatures *content, *style;
    BhlTies ties;
} Pair;

/* A position gets the style's quantile at (weight of lower ranks + own weight / 2) / total weight.
 * Each side is multiplied by the other's total in place of dividing, so whole weights stay exact.
 */
static void assign_values(const Pair *pair, const BhlKeyed *ranks, const BhlKeyed *sorted,
                          float *out)
{
    const double content_total = bhl_features_total_weight(pair->content);
    const double style_total = bhl_features_total_weight(pair->style);
    const int n = bhl_features_count(pair->content);
    int entry = -1, last = bhl_features_count(pair->style) - 1;
    double below = 0, reached = 0;

    while (last > 0 && bhl_features_weight(pair->style, sorted[last].position) == 0)
        last--;
    for (int r = 0; r < n; r++) {
        const double share = style_total * bhl_features_weight(pair->content, ranks[r].position);
        while (reached <= below + share / 2 && entry < last)
            reached += content_total * bhl_features_weight(pair->style, sorted[++entry].position);
        out[ranks[r].position] = bhl_rank_value(sorted[entry]);
        below += share;
    }
}

static void specify_channel(gconstpointer state, int channel)
{
    const Pair *pair = state;
    const gsize n = bhl_features_count(pair->content), m = bhl_features_count(pair->style);
    g_autofree BhlKeyed *ranks = g_new(BhlKeyed, n + m + MAX(n, m));
    BhlKeyed *sorted = ranks + n, *spare = sorted + m;

    bhl_rank_sort(pair->style, channel, sorted, spare);
    bhl_rank_sort(pair->content, channel, ranks, spare);
    /* A dead channel ties everywhere, but then the order is of no account. */
    if (pair->ties == BHL_TIES_BY_FILTERS && sorted[0].key != sorted[m - 1].key)
        bhl_rank_break_ties(pair->content, channel, ranks, spare);
    assign_values(pair, ranks, sorted, bhl_features_plane(pair->content, channel));
}

void bhl_edm_specify(BhlFeatures *content, const BhlFeatures *style, BhlTies ties, int threads)
{
    bhl_parallel(threads, content->channels, specify_channel, &(Pair){content, style, ties});
}

gboolean bhl_edm_layer(BhlFeatures *content, BhlFeatures *style, int threads, GError **error)
{
    g_autoptr(BhlWhitening) from = bhl_whitening_new(content, threads, error);
    g_autoptr(BhlWhitening) to = from ? bhl_whitening_new(style, threads, error) : NULL;

    if (!to)
        return FALSE;
    bhl_features_mix(content, &from->whiten, threads);
    bhl_features_mix(style, &to->whiten, threads);
    bhl_edm_specify(content, style, BHL_TIES_BY_FILTERS, threads);
    bhl_features_mix(content, &to->colour, threads);
    return TRUE;
}
