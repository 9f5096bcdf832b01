/* The mixture engine. The source's colours are the means of a Gaussian mixture, and the example's
 * are its data. Each uRIG step moves the means towards their posterior means, as far as a smooth
 * function of colour can. Every intent is a preset of this; see core/fit/intents.h. */
#pragma once

#include "core/map/map.h"

/* The first member of each rule for posteriors. */
typedef struct BhlPosterior BhlPosterior;
struct BhlPosterior {
    /* Sets steps to the information gradient's step for each mean, and its weight to how much that
     * step should count. sigma is a standard deviation, in Lab units. */
    void (*step)(BhlPosterior *rule, const BhlColours *means, float sigma, const BhlColours *steps);
    GDestroyNotify free;
};

/* The first member of each family of displacements, which is made for one set of components. The
 * fit starts from the member that it is made as. */
typedef struct BhlBasis BhlBasis;
struct BhlBasis {
    /* Becomes the member that is nearest to the components' weighted displacements, given its own
     * penalty, and replaces them by its own. FALSE if that has no solution. */
    gboolean (*fit)(BhlBasis *basis, const BhlColours *displacements);
    /* Adds its displacement of up to BHL_BLOCK colours to sums. */
    void (*add)(const BhlBasis *basis, const BhlColours *colours, const BhlColours *sums);
    GDestroyNotify free;
};

typedef struct {
    const BhlColours *components; /* with their weights */
    BhlMap *start;                /* NULL is the identity */
    BhlPosterior *posterior;
    BhlBasis *basis;
    float first_sigma, last_sigma; /* between them it changes by a constant ratio */
    int steps;
    float momentum;
} BhlGmm;

/* Takes over start, posterior and basis. NULL if the fit fails. */
BhlMap *bhl_gmm_fit(const BhlGmm *gmm);
