/* Names and other text that people give us. */
#pragma once

#include <glib.h>
#include <xxhash.h>

/* Equal for names that differ only in case or Unicode form, as on a Mac or Windows share. */
char *text_fold(const char *text);

/* Valid UTF-8 on one line, with nothing that a terminal would obey. */
char *text_printable(const char *text);

/* The candidate of which word may be a misspelling, or NULL if none is close. */
const char *text_nearest(const char *word, const char *const *candidates);

/* 32 hexadecimal digits that stand for the text. Records store them. */
char *text_digest(const char *format, ...) G_GNUC_PRINTF(1, 2);
char *text_of_hash(XXH128_hash_t hash);

/* Orders two pointers to strings. */
int text_compare(gconstpointer a, gconstpointer b);

/* These look only at the text. path_below() gives the rest of a path that is in folder, "" for the
 * folder itself, and otherwise NULL. The extension is without its dot, and "" if there is none. */
const char *path_below(const char *path, const char *folder);
const char *path_name(const char *path);
const char *path_extension(const char *path);
char *path_stem(const char *path);
