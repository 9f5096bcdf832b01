/* What a chain of sidecars comes to once the nearer have overridden the farther. */
#pragma once

#include "daemon/sidecar/sidecar.h"

/* Finds the file that an absolute path as typed stands for, and returns its true path. */
typedef struct {
    char *(*find)(gpointer data, const char *path, Stamp *stamp, GError **error);
    gpointer data;
} Finder;

typedef struct {
    char *name; /* NULL for the only output of a job without sections */
    GVariant *options;
} Rendition;

typedef struct {
    char *path;
    Stamp stamp;
} Input;

typedef struct {
    GVariant *options; /* the operation's, with method and fit */
    GArray *renditions;
    GArray *inputs;  /* the sidecars and the files that they name */
    gboolean shared; /* its frames share one intent, and one look unless that is fitted by frame */
    char *fit_on;    /* as named, for it need not exist any longer */
    Input fit_frame; /* its path is NULL where it does not */
    /* Digests of the values, and of the stamps of the named files. */
    char *values, *stamps;
    gint64 changed; /* the latest change to any input */
    GError *problem;
    gboolean has_sidecar;
    gboolean chooses_colours; /* it has an example, a look, a hero to match or a trim */
    gboolean skip;
    GPtrArray *ignored; /* of GPatternSpec */
} Recipe;

/* chain holds sidecars, the farthest first. The digest has paths relative to root. */
Recipe *recipe_new(const GPtrArray *chain, const char *root, const Finder *finder);
Recipe *recipe_ref(Recipe *recipe);
void recipe_unref(Recipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recipe, recipe_unref)

/* Whether the key ignore leaves out a file or folder of that name. */
gboolean recipe_ignores(const Recipe *recipe, const char *name);
/* The name of the output without its extension. */
char *rendition_stem(const Rendition *rendition, const char *source_stem);

/* The absolute path that a setting names, without "..". */
char *setting_path(const Sidecar *sidecar, const Setting *setting);
/* As finder->find(), but a failure says where the file is named. */
char *setting_find_file(const Sidecar *sidecar, const Setting *setting, const Finder *finder,
                        Stamp *stamp, GError **error);
