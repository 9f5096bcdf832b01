/* The jobs that one folder under in/ asks for. */
#pragma once

#include "daemon/plan/job.h"
#include "daemon/plan/listing.h"

/* Why a sidecar names a picture. */
typedef enum {
    NAMED_AS_MASK = 1 << 0,
    NAMED_AS_SOURCE = 1 << 1,
    NAMED_OTHERWISE = 1 << 2,
} Naming;

typedef struct {
    char *path;
    const char *name;   /* relative to in/, which is itself "" */
    GPtrArray *chain;   /* the folder.bhl files that cover it, the farthest first */
    guint inherited;    /* how many of them lie above it */
    Recipe *recipe;     /* for pictures without a sidecar of their own */
    GPtrArray *planned; /* jobs, including pictures that other folders' sidecars name */
    GPtrArray *jobs;    /* those of them that the survey keeps */
    Siblings *siblings;
    char *last_name;      /* from selection_last_name() */
    guint unplanned;      /* pictures that a partial listing passed over */
    GHashTable *named;    /* path to Naming, for the files that its sidecars name */
    GHashTable *sidecars; /* by name */
    GHashTable *found;    /* each path that was looked up, and what came of it */
    guint64 edition;      /* of the listing that was planned */
    gboolean whole;       /* it was listed without error, and every picture was planned */
    gint64 planned_at;    /* by studio_now(); whatever came before it is in the plan */
} Folder;

Folder *folder_new(const Studio *studio, const char *path);
void folder_free(Folder *folder);

/* Whether a folder within it is left out. */
gboolean folder_ignores(const Folder *folder, const Listing *listing, const char *name);
/* Whether it has jobs, and all that were asked for are done. */
gboolean folder_is_complete(const Folder *folder, const Studio *studio);

/* As decision_describe(), for the frames that have no sidecar of their own if there are any. */
GStrv folder_describe_shoot(const Folder *folder, const Studio *studio);

/* Plans again if anything that the plan rests on has changed, and tells whether it did. */
gboolean folder_plan(Folder *folder, const GPtrArray *inherited, const Studio *studio,
                     Listings *listings);
