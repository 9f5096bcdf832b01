/* The keys of sidecars as options on the command line. They make a recipe as a sidecar would. */
#pragma once

#include "daemon/sidecar/recipe.h"

typedef struct {
    GArray *entries;  /* of GOptionEntry, for arguments_parse() */
    GPtrArray *typed; /* for each of keys_all(), the value as typed or NULL */
} KeyOptions;

/* The command's own entries, and then one for each key that it wants. */
KeyOptions key_options_new(const GOptionEntry *own, gboolean (*wanted)(const Key *key));
void key_options_clear(KeyOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(KeyOptions, key_options_clear)

/* For a key that is given as an operand. */
void key_options_set(KeyOptions *options, const char *name, const char *value);
/* The first key of that scope that was given, or NULL. */
const Key *key_options_given(const KeyOptions *options, KeyScope scope);
/* The canonical form of a value as typed, with a file as its true path. */
char *key_options_value(const Key *key, const char *typed, GError **error);
/* It has one rendition, and no problem; or else it is NULL. */
Recipe *key_options_recipe(const KeyOptions *options, GError **error);
