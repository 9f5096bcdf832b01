/* What the two forms of bhl transfer share. */
#pragma once

#include "daemon/plan/record.h"
#include "daemon/sidecar/recipe.h"

typedef struct {
    GStrv sources; /* as typed, like out */
    const char *out;
    Recipe *recipe;
    const Policy *policy;
    gboolean force, timings;
} Transfer;

/* out is a folder. A picture that fails is logged, and the result is then FALSE with no error. */
gboolean transfer_series(const Transfer *transfer, GError **error);
