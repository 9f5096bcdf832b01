/* The hot loops of the holistic stage. */
#pragma once

#include "core/base/colours.h"
#include "core/base/tier.h"

constexpr int BHL_TRANSPORT_STEPS = 64;

typedef struct {
    float from[3], to[3];
    float linear[9];
    float whiten[9]; /* scaled so that the source's 99.9% quantile lies at radius 1 */
    float gain[BHL_TRANSPORT_STEPS + 1]; /* by the root of that radius, and constant beyond it */
} BhlTransport;

/* With y a colour less the centre, and d its squared Mahalanobis distance: */
typedef struct {
    float weight;
    float power;     /* d^beta */
    float power_log; /* d^beta ln d */
    float first[3];  /* d^(beta - 1) y */
    float second[9]; /* d^(beta - 1) y y' */
} BhlMggdSums;

typedef struct {
    /* The weighted sums that an MGGD's likelihood and gradient need. */
    void (*mggd_sums)(const BhlColours *colours, const float centre[3], const float precision[9],
                      float beta, BhlMggdSums *sums);
    void (*transport)(const BhlTransport *transport, const BhlColours *colours);
} BhlHolisticKernels;

BHL_DECLARE_KERNELS(BhlHolisticKernels, bhl_holistic_kernels)
