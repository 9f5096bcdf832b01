/* The safetensors container: a length, a JSON header, and the values. Nothing in it is trusted. */
#pragma once

#include <glib.h>

typedef struct BhlTensors BhlTensors;

/* bytes must outlive the result. */
BhlTensors *bhl_tensors_open(const guint8 *bytes, gsize size, GError **error);
void bhl_tensors_free(BhlTensors *tensors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlTensors, bhl_tensors_free)

gboolean bhl_tensors_has(const BhlTensors *tensors, const char *name);

/* A copy of a float32 tensor's values, which are all finite and belong to no tensor read before.
 * shape gives the length that each of rank dimensions must have; a 0 accepts any up to most, and is
 * replaced by it. */
float *bhl_tensors_read(BhlTensors *tensors, const char *name, int rank, int *shape, int most,
                        GError **error);
