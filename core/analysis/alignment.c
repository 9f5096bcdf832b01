#include "core/analysis/alignment.h"

#include "core/analysis/kernels.h"
#include "core/base/arithmetic.h"
#include "core/base/linalg.h"

constexpr int POSES = 8;
constexpr int SEEDS = 16;
constexpr int ROUNDS = 4;
constexpr float LEAST_CORRELATION = 0.6f;

static inline float norm(float complex z)
{
    return squaref(crealf(z)) + squaref(cimagf(z));
}

static inline float complex mirror(float complex z, gboolean mirrored)
{
    return mirrored ? conjf(z) : z;
}

static float complex turn_of(int pose)
{
    const float complex turns[4] = {1, I, -1, -I};
    return turns[pose % 4];
}

static void pose_patterns(const BhlLandmarks *landmarks, int pose, float *posed)
{
    const float middle = (BHL_PATTERN_SIDE - 1) / 2.0f;

    for (int y = 0; y < BHL_PATTERN_SIDE; y++)
        for (int x = 0; x < BHL_PATTERN_SIDE; x++) {
            float complex to = turn_of(pose) * mirror(x - middle + I * (y - middle), pose >= 4);
            int place = (int)lroundf(cimagf(to) + middle) * BHL_PATTERN_SIDE +
                        (int)lroundf(crealf(to) + middle);
            for (int i = 0; i < landmarks->n; i++)
                posed[i * BHL_PATTERN_SIZE + place] =
                    landmarks->patterns[i][y * BHL_PATTERN_SIDE + x];
        }
}

/* Matches each of the source's landmarks to the most alike of the example's, in one pose. */
static void match_in_pose(const BhlLandmarks *source, const BhlLandmarks *example, int pose,
                          BhlLandmarkMatch *matches)
{
    enum {
        RUN = 64
    };
    g_autofree float *posed = g_new(float, (gsize)source->n *BHL_PATTERN_SIZE);
    g_autofree float *correlation = g_new(float, (gsize)RUN * example->n);

    pose_patterns(source, pose, posed);
    for (int i = 0; i < source->n; i++) {
        if (i % RUN == 0)
            bhl_rows_dot(
                (BhlRows){posed + i * BHL_PATTERN_SIZE, MIN(RUN, source->n - i), BHL_PATTERN_SIZE,
                          BHL_PATTERN_SIZE},
                (BhlRows){&example->patterns[0][0], example->n, BHL_PATTERN_SIZE, BHL_PATTERN_SIZE},
                correlation);
        const float *row = correlation + i % RUN * example->n;
        const int best = bhl_analysis_kernels()->greatest(row, example->n);
        const BhlLandmark from = source->at[i], to = example->at[best];
        matches[i] = (BhlLandmarkMatch){from.x + I * from.y, to.x + I * to.y, from.size,
                                        to.size / from.size, row[best],       pose};
    }
}

static int most_alike_first(const void *a, const void *b)
{
    const float first = ((const BhlLandmarkMatch *)a)->correlation,
                second = ((const BhlLandmarkMatch *)b)->correlation;
    return (first < second) - (first > second);
}

static float complex follow_similarity(const BhlAlignment *alignment, float complex from)
{
    return alignment->shift + alignment->turn * mirror(from, alignment->mirrored);
}

/* Keeps the matches that agree with the similarity, more loosely the further they are from seed. */
static void gather(BhlAlignment *alignment, const BhlLandmarkMatch *matches, int n,
                   const BhlLandmarkMatch *seed, float slack)
{
    const float zoom = cabsf(alignment->turn), leeway = 3, zoom_ratio = 1.35f;

    alignment->n = 0;
    for (int i = 0; i < n; i++) {
        float miss = norm(follow_similarity(alignment, matches[i].from) - matches[i].to);
        if (miss < zoom * (leeway * leeway +
                           zoom * slack * slack * norm(matches[i].from - seed->from)) &&
            matches[i].zoom < zoom_ratio * zoom && zoom_ratio * matches[i].zoom > zoom)
            alignment->matches[alignment->n++] = matches[i];
    }
}

static void refit(BhlAlignment *alignment)
{
    const float inertia = 50; /* of the old turn, for when the matches lie close together */
    float complex from = 0, to = 0, product = inertia * alignment->turn;
    float spread = inertia;

    for (int i = 0; i < alignment->n; i++) {
        from += mirror(alignment->matches[i].from, alignment->mirrored) / alignment->n;
        to += alignment->matches[i].to / alignment->n;
    }
    for (int i = 0; i < alignment->n; i++) {
        float complex offset = mirror(alignment->matches[i].from, alignment->mirrored) - from;
        product += (alignment->matches[i].to - to) * conjf(offset);
        spread += norm(offset);
    }
    alignment->turn = product / spread;
    alignment->shift = to - alignment->turn * from;
}

/* One blob is found at several sizes, and patterns that overlap agree for the same reason. */
static float count_places(const BhlAlignment *alignment)
{
    const float zoom = norm(alignment->turn), crowd = 2;
    float places = 0;

    for (int i = 0; i < alignment->n; i++) {
        const BhlLandmarkMatch *match = &alignment->matches[i];
        gboolean alone = TRUE;
        for (int j = 0; alone && j < i; j++) {
            float reach = squaref(crowd * minf(match->size, alignment->matches[j].size));
            alone = norm(match->from - alignment->matches[j].from) > reach &&
                    norm(match->to - alignment->matches[j].to) > reach * zoom;
        }
        places += alone * smoothstep(LEAST_CORRELATION, 0.9f, match->correlation);
    }
    return places;
}

static void grow_from(BhlAlignment *alignment, const BhlLandmarkMatch *matches, int n,
                      const BhlLandmarkMatch *seed)
{
    const float slack[ROUNDS] = {0.25f, 0.12f, 0.06f, 0.04f};

    alignment->mirrored = seed->pose >= 4;
    alignment->turn = seed->zoom * turn_of(seed->pose);
    alignment->shift = seed->to - alignment->turn * mirror(seed->from, alignment->mirrored);
    alignment->support = 0;
    for (int round = 0; round < ROUNDS; round++) {
        gather(alignment, matches, n, seed, slack[round]);
        if (alignment->n < 3)
            return;
        refit(alignment);
    }
    alignment->support = count_places(alignment);
}

BhlAlignment *bhl_align(const BhlLandmarks *source, const BhlLandmarks *example)
{
    g_autoptr(BhlAlignment) trial = g_new(BhlAlignment, 1);
    BhlAlignment *best = g_new0(BhlAlignment, 1);
    BhlLandmarkMatch matches[BHL_MAX_LANDMARKS];

    for (int pose = 0; pose < POSES && source->n && example->n; pose++) {
        int n = 0;
        match_in_pose(source, example, pose, matches);
        for (int i = 0; i < source->n; i++)
            if (matches[i].correlation > LEAST_CORRELATION)
                matches[n++] = matches[i];
        qsort(matches, n, sizeof *matches, most_alike_first);
        for (int seed = 0; seed < MIN(n, SEEDS); seed++) {
            grow_from(trial, matches, n, &matches[seed]);
            if (trial->support > best->support)
                *best = *trial;
        }
    }
    return best;
}

float complex bhl_alignment_follow(const BhlAlignment *alignment, float complex from,
                                   float *distance)
{
    const float reach = 12; /* samples */
    float complex offset = 0;
    float total = 0.02f, nearest = G_MAXFLOAT;

    for (int i = 0; i < alignment->n; i++) {
        const BhlLandmarkMatch *match = &alignment->matches[i];
        const float squared = norm(match->from - from),
                    weight = squaref(1 / (1 + squared / (reach * reach)));
        offset += weight * (match->to - follow_similarity(alignment, match->from));
        total += weight;
        nearest = minf(nearest, squared);
    }
    *distance = sqrtf(nearest);
    return follow_similarity(alignment, from) + offset / total;
}
