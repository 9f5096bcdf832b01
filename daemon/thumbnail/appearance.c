#include "daemon/thumbnail/appearance.h"

constexpr int LEVELS = 256;
constexpr int CLIPPED_WITHIN = 1; /* levels of either end */
constexpr int CLEAR_BY = 6;       /* levels from that end, so that noise alone clips nothing */
constexpr int STEP = 3;         /* pixels between samples, which leaves some 10000 of a thumbnail */
constexpr int BORDER_PARTS = 8; /* the surround is this fraction of the width and of the height */

static gboolean is_newly_clipped(int before, int after)
{
    return (after <= CLIPPED_WITHIN && before >= CLEAR_BY) ||
           (after >= LEVELS - 1 - CLIPPED_WITHIN && before <= LEVELS - 1 - CLEAR_BY);
}

/* The lower corners are left out, as shoulders fill them. */
static gboolean is_in_surround(const VipsImage *image, int x, int y)
{
    const int side = image->Xsize / BORDER_PARTS;

    return y <= image->Ysize / BORDER_PARTS ||
           (y < image->Ysize / 2 && (x < side || x >= image->Xsize - side));
}

static int median_of(const int histogram[LEVELS], int count)
{
    int level = 0;

    for (int seen = histogram[0]; 2 * seen < count; seen += histogram[level])
        level++;
    return level;
}

static int channel_at(VipsImage *image, int x, int y, int channel)
{
    return VIPS_IMAGE_ADDR(image, x, y)[image->Bands < 3 ? 0 : channel];
}

Appearance appearance_of(VipsImage *before, VipsImage *after)
{
    int histograms[3][LEVELS] = {};
    int samples = 0, surrounding = 0, clipped = 0, difference = 0;

    for (int y = 0; y < after->Ysize; y += STEP)
        for (int x = 0; x < after->Xsize; x += STEP) {
            const gboolean in_surround = is_in_surround(after, x, y);
            gboolean is_clipped = FALSE;
            for (int k = 0; k < 3; k++) {
                const int from = channel_at(before, x, y, k), to = channel_at(after, x, y, k);
                difference += ABS(to - from);
                is_clipped |= is_newly_clipped(from, to);
                histograms[k][to] += in_surround;
            }
            samples++;
            surrounding += in_surround;
            clipped += is_clipped;
        }

    Appearance appearance = {difference / (3.0 * samples), (double)clipped / samples};
    for (int k = 0; k < 3; k++)
        appearance.surround[k] = median_of(histograms[k], surrounding);
    return appearance;
}
