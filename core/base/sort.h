/* A stable radix sort of positions by their keys. */
#pragma once

#include <glib.h>

typedef struct {
    guint32 key, position;
} BhlKeyed;

/* Leaves the n entries of from in to, in order of rising key, and overwrites from on the way. */
void bhl_sort_keyed(BhlKeyed *from, BhlKeyed *to, int n);
