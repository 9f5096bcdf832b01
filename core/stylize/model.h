/* Four encoders, which follow VGG-19 as far as relu1_1 .. relu4_1, and their decoders. */
#pragma once

#include "core/stylize/network.h"

enum {
    BHL_LEVELS = 4,
    BHL_MAX_MODEL_BYTES = 128 << 20
};

/* Index 0 is level 1. */
typedef struct {
    BhlNetwork encoders[BHL_LEVELS], decoders[BHL_LEVELS];
} BhlModel;

/* Reads the bytes of a safetensors file, as docs/edm.md describes it. They are not trusted. */
BhlModel *bhl_model_parse(const guint8 *bytes, gsize size, GError **error);
void bhl_model_free(BhlModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlModel, bhl_model_free)
