#include "core/edm/layer.h"

#include "core/base/parallel.h"
#include "core/edm/rank.h"

typedef struct {
    const BhlFeatures *content, *style;
    BhlLandmarkMatchs ties;
} Pair;

/* A position gets the value that lies as far through the style's weight as its own middle lies
 * through the content's. Each side is scaled by the other's total, so whole weights stay exact. */
static void hand_out(const Pair *pair, const BhlRank *ranks, const BhlRank *sorted, float *out)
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
    g_autofree BhlRank *ranks = g_new(BhlRank, n + m + MAX(n, m));
    BhlRank *sorted = ranks + n, *spare = sorted + m;

    bhl_rank_sort(pair->style, channel, sorted, spare);
    bhl_rank_sort(pair->content, channel, ranks, spare);
    /* A dead channel ties everywhere, but then the order is of no account. */
    if (pair->ties == BHL_TIES_BY_FILTERS && sorted[0].key != sorted[m - 1].key)
        bhl_rank_break_ties(pair->content, channel, ranks, spare);
    hand_out(pair, ranks, sorted, bhl_features_plane(pair->content, channel));
}

void bhl_edm_specify(BhlFeatures *content, const BhlFeatures *style, BhlLandmarkMatchs ties,
                     int threads)
{
    bhl_parallel(threads, content->channels, specify_channel, &(Pair){content, style, ties});
}

gboolean bhl_edm_layer(BhlFeatures *content, BhlFeatures *style, int threads, GError **error)
{
    g_autoptr(BhlFrame) from = bhl_frame_new(content, threads, error);
    g_autoptr(BhlFrame) to = from ? bhl_frame_new(style, threads, error) : NULL;

    if (!to)
        return FALSE;
    bhl_features_mix(content, &from->whiten, threads);
    bhl_features_mix(style, &to->whiten, threads);
    bhl_edm_specify(content, style, BHL_TIES_BY_FILTERS, threads);
    bhl_features_mix(content, &to->colour, threads);
    return TRUE;
}
