/* The simplest change that takes a frame to another of its set: a change of light, and then a tone
 * curve or a whole grade only as far as both frames show the same things. */
#pragma once

#include "core/analysis/analysis.h"
#include "core/map/map.h"

typedef struct {
    BhlMap *map; /* NULL if the fit fails */
    /* Both from 0 to 1. */
    float same_set;   /* the evidence that the frames show one set */
    float confidence; /* that the map is near the truth */
} BhlMatch;

typedef enum {
    BHL_MATCH_LIGHT,      /* only the change of light, however unlikely it is */
    BHL_MATCH_WHOLE,      /* of frames that are said to show one set */
    BHL_MATCH_IF_ONE_SET, /* the same, but the map is of use only as far as same_set says */
} BhlMatchGoal;

/* steps is the number of the mixture engine's steps in each stage. */
BhlMatch bhl_match(BhlAnalysis *source, BhlAnalysis *example, BhlMatchGoal goal, int steps);
