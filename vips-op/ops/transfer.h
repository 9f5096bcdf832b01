/* What every operation does that fits a look and applies it. */
#pragma once

#include "core/colour/look.h"
#include "vips-op/ops/inputs.h"

typedef BhlLook *BhlFitter(BhlOperation *operation, const BhlInputs *inputs, const BhlSpace *space,
                           GError **error);

/* Reads the operation's inputs, and sets its output to the source in the look that fitter finds. */
gboolean bhl_transfer_by(BhlOperation *operation, BhlFitter *fitter, GError **error);
