/* A look: a map of colours, stored as a table over the values of an RGB space. */
#pragma once

#include "core/colour/space.h"

typedef struct {
    float least[3], most[3];
} BhlDomain;

#define BHL_UNIT_DOMAIN ((BhlDomain){{0, 0, 0}, {1, 1, 1}})

/* Values pass through the curves, then the table. Either may be absent. */
typedef struct {
    BhlSpace space;
    float *curves; /* curve_size triples */
    int curve_size;
    BhlDomain curve_domain;
    BhlTable *table;
    BhlDomain table_domain;
} BhlLook;

/* Takes over table. */
BhlLook *bhl_look_new(const BhlSpace *space, BhlTable *table);
void bhl_look_free(BhlLook *look);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlLook, bhl_look_free)

/* Whether it is a table over the unit cube and nothing else. */
gboolean bhl_look_is_plain(const BhlLook *look);
/* Whether grey stays grey. */
gboolean bhl_look_is_neutral(const BhlLook *look);

/* Both map up to BHL_BLOCK colours in place: values of the look's space, and its linear values.
 * The second extends the look to colours that are brighter or more saturated than that space. */
void bhl_look_map_values(const BhlLook *look, float strength, const BhlColours *colours);
void bhl_look_map_linear(const BhlLook *look, float strength, const BhlColours *colours);
