/* Lays sidecars over each other, key by key and section by section. */
#pragma once

#include "daemon/sidecar/sidecar.h"

/* Both point into the chain. */
typedef struct {
    const Sidecar *sidecar;
    const Setting *setting;
} Choice;

typedef struct {
    const char *name;
    GTree *choices; /* by the name of the key */
} Section;

typedef struct {
    GTree *job;
    GArray *outputs; /* at least one Section; a job without sections has one with no name */
} Merged;

/* merged is filled, and is to be cleared, even on failure. */
gboolean merge(const GPtrArray *chain, Merged *merged, GError **error);
void merged_clear(Merged *merged);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Merged, merged_clear)

/* NULL where the key is not set. */
const char *choice_value(GTree *choices, const char *name);
gboolean choice_is(GTree *choices, const char *name, const char *value);
