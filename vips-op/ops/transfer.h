/* What every operation does that fits a look and applies it. */
#pragma once

#include "vips-op/ops/inputs.h"

typedef struct {
    /* Lowers choice->confidence from 1 if it has doubts, and sets choice->intent if it has one. */
    BhlMap *(*fit)(const BhlOperation *operation, const BhlInputs *inputs, BhlChoice *choice,
                   GError **error);
    int size; /* of the table that follows its maps */
} BhlFitter;

/* Reads the operation's inputs, and sets its output to the source in the look that fitter finds. */
gboolean bhl_transfer_by(BhlOperation *operation, const BhlFitter *fitter, GError **error);
