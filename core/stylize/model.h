/* Four encoders, which follow VGG-19 as far as relu1_1 .. relu4_1, their decoders, and the
 * hourglass's decoder. */
#pragma once

#include "core/stylize/network.h"

enum {
    BHL_LEVELS = 4,
    BHL_SKIPS = BHL_LEVELS - 1,
    BHL_MAX_MODEL_BYTES = 128 << 20
};

/* Index 0 is level 1. */
typedef struct {
    BhlNetwork encoders[BHL_LEVELS], decoders[BHL_LEVELS];
    BhlNetwork hourglass; /* decodes the last encoder's features; it has no stages if absent */
} BhlModel;

/* For each skip connection of the hourglass, the two stages whose outputs it joins. */
static const struct {
    int encoder, decoder;
} bhl_skip_stages[BHL_SKIPS] = {{1, 7}, {3, 5}, {5, 3}};

/* Reads the bytes of a safetensors file, as docs/edm.md describes it. They are not trusted. */
BhlModel *bhl_model_parse(const guint8 *bytes, gsize size, GError **error);
void bhl_model_free(BhlModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BhlModel, bhl_model_free)
