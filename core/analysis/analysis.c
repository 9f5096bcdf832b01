#include "core/analysis/analysis.h"

#include "core/analysis/chart.h"
#include "core/analysis/slic.h"

constexpr int THUMBNAIL_SAMPLES = 24000;

struct BhlAnalysis {
    BhlSamples *samples;
    BhlMggd *mggd;
    BhlCells *cells;
    BhlRegions *regions;
    BhlColours *superpixels;
    BhlSamples *thumbnail; /* may be the samples themselves, and then holds no reference */
    BhlLandmarks *landmarks;
    BhlColours *chart; /* empty if there is none */
};

static void analysis_free(gpointer data)
{
    BhlAnalysis *analysis = data;

    g_free(analysis->mggd);
    g_clear_pointer(&analysis->cells, bhl_cells_free);
    g_clear_pointer(&analysis->regions, bhl_regions_free);
    g_free(analysis->superpixels);
    if (analysis->thumbnail && analysis->thumbnail != analysis->samples)
        bhl_samples_unref(analysis->thumbnail);
    g_free(analysis->landmarks);
    g_free(analysis->chart);
    g_free(analysis);
}

BhlAnalysis *bhl_analyse(BhlSamples *samples)
{
    if (g_once_init_enter(&samples->analysis)) {
        BhlAnalysis *analysis = g_new0(BhlAnalysis, 1);
        analysis->samples = samples;
        samples->free_analysis = analysis_free;
        g_once_init_leave(&samples->analysis, analysis);
    }
    return samples->analysis;
}

const BhlSamples *bhl_analysis_samples(BhlAnalysis *analysis)
{
    return analysis->samples;
}

const BhlMggd *bhl_analysis_mggd(BhlAnalysis *analysis)
{
    if (g_once_init_enter(&analysis->mggd)) {
        const BhlMggd mggd = bhl_mggd_fit(analysis->samples->lab);
        g_once_init_leave(&analysis->mggd, g_memdup2(&mggd, sizeof mggd));
    }
    return analysis->mggd;
}

const BhlCells *bhl_analysis_cells(BhlAnalysis *analysis)
{
    if (g_once_init_enter(&analysis->cells))
        g_once_init_leave(&analysis->cells, bhl_cells_new(analysis->samples->lab));
    return analysis->cells;
}

const BhlRegions *bhl_analysis_regions(BhlAnalysis *analysis)
{
    if (g_once_init_enter(&analysis->regions))
        g_once_init_leave(&analysis->regions, bhl_regions_new(bhl_analysis_thumbnail(analysis)));
    return analysis->regions;
}

const BhlColours *bhl_analysis_superpixels(BhlAnalysis *analysis)
{
    if (g_once_init_enter(&analysis->superpixels))
        g_once_init_leave(&analysis->superpixels, bhl_slic_palette(analysis->samples));
    return analysis->superpixels;
}

const BhlSamples *bhl_analysis_thumbnail(BhlAnalysis *analysis)
{
    BhlSamples *samples = analysis->samples;
    const gboolean small =
        samples->lab->n <= THUMBNAIL_SAMPLES || MIN(samples->width, samples->height) < 2;

    if (g_once_init_enter(&analysis->thumbnail))
        g_once_init_leave(&analysis->thumbnail, small ? samples : bhl_samples_halve(samples));
    return analysis->thumbnail;
}

const BhlLandmarks *bhl_analysis_landmarks(BhlAnalysis *analysis)
{
    if (g_once_init_enter(&analysis->landmarks))
        g_once_init_leave(&analysis->landmarks,
                          bhl_landmarks_find(bhl_analysis_thumbnail(analysis)));
    return analysis->landmarks;
}

const BhlColours *bhl_analysis_chart(BhlAnalysis *analysis)
{
    if (g_once_init_enter(&analysis->chart)) {
        BhlColours *chart = bhl_chart_find(analysis->samples);
        /* A noisy picture has even patches only once it is averaged. */
        if (!chart)
            chart = bhl_chart_find(bhl_analysis_thumbnail(analysis));
        g_once_init_leave(&analysis->chart, chart ? chart : bhl_colours_new(0));
    }
    return analysis->chart->n ? analysis->chart : NULL;
}
