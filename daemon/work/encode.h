/* From one source to its encoded outputs, with one decode. */
#pragma once

#include "daemon/plan/record.h"

typedef struct {
    char *path; /* where it belongs; its extension gives the format */
    GVariant *options;
    Draft *draft;
    Output output; /* render() fills in the measures */
    GStrv remarks; /* from render(), on the source and on this output; see remarks.h */
} Target;

/* An array of Target that frees their parts. */
GArray *targets_new(void);

typedef struct {
    GBytes *before, *after;
} Thumbnails;

void thumbnails_clear(Thumbnails *thumbnails);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Thumbnails, thumbnails_clear)

/* Writes the drafts, and adds sizes, intent and times to record. thumbnails may be NULL. */
gboolean render(const char *source, GVariant *options, GArray *targets, Record *record,
                Thumbnails *thumbnails, GError **error);
