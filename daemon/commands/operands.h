/* Files that are named on the command line, for the commands that need no hot folder. */
#pragma once

#include "daemon/sidecar/recipe.h"

/* SOURCE... EXAMPLE OUT, as typed. The sources are in the order of their names, so that the order
 * on the command line changes no result. */
typedef struct {
    GStrv sources;
    const char *example, *out;
} Operands;

/* It points into words, which has the command's name and at least three operands. */
Operands operands_split(GStrv words);
void operands_clear(Operands *operands);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Operands, operands_clear)

/* The true path of a file to read, which must be whole if it is a picture. */
char *operand_find(const char *path, GError **error);

/* The files that a command reads, under whatever name: those of the recipe, and then the sources.
 */
GHashTable *operands_read_by(const Recipe *recipe);
/* FALSE, with errno set, if there is no such file. */
gboolean operands_add(GHashTable *read, const char *path);
/* Fails if path is one of them. */
gboolean operands_spare(GHashTable *read, const char *path, GError **error);
/* Also fails if the file exists, unless it may be replaced. */
gboolean operands_allow_output(GHashTable *read, const char *path, gboolean replace,
                               GError **error);
