/* The table of intents, from which the operations, the sidecars and the fit all take their lists.
 * Each row is X(NAME, name, by_frame), and bhl_intent_name() in intent_name.c fits its map.
 * by_frame says that the map undoes something particular to one frame, so that a series cannot
 * share it. Rows are in the order of the public VipsBhlIntent, after auto, which chooses among
 * them. */
#pragma once

#define BHL_INTENTS(X)                                                                             \
    X(LOOK, look, FALSE)                                                                           \
    X(MATCH, match, TRUE)                                                                          \
    X(HOLISTIC, holistic, FALSE)                                                                   \
    X(PAPER, paper, FALSE)                                                                         \
    X(LIGHT, light, TRUE)                                                                          \
    X(MOOD, mood, FALSE)

#define BHL_INTENT_NUMBER(NAME, name, by_frame) BHL_INTENT_##NAME,
typedef enum {
    BHL_INTENT_AUTO,
    BHL_INTENTS(BHL_INTENT_NUMBER) BHL_INTENT_COUNT
} BhlIntent;
