/* Reads bytes from anywhere in a file. What is not there reads as zeros, and a failure is kept for
 * the end, so that the code that walks a container need not check each step. */
#pragma once

#include "daemon/base/files.h"

typedef struct {
    Fd fd;
    const char *path; /* for messages */
    gint64 size;
    int failure; /* the errno of the first read that failed */
} Reader;

Reader reader_new(Fd fd, const char *path);
/* If a read has failed, that replaces whatever was concluded, and *error with it. */
gboolean reader_check(const Reader *reader, GError **error);

/* Returns how many of the bytes were in the file. */
gsize reader_get(Reader *reader, gint64 at, void *data, gsize size);
/* An unsigned number of 1 to 8 bytes. */
guint64 reader_number(Reader *reader, gint64 at, int bytes, int byte_order);
/* Whether the bytes of a string literal are there. */
#define reader_has(reader, at, literal) reader_matches(reader, at, "" literal, sizeof(literal) - 1)
gboolean reader_matches(Reader *reader, gint64 at, const char *expected, gsize size);
