#include "core/edm/colour_map.h"
#include "vips-op/ops/transfer.h"

BHL_EXPORT BhlBuild edm_transfer_build;

static BhlMap *fit([[maybe_unused]] const BhlOperation *operation, const BhlInputs *inputs,
                   [[maybe_unused]] BhlChoice *choice, GError **error)
{
    return bhl_edm_fit(inputs->frames->samples, inputs->examples, inputs->example_count, error);
}

gboolean edm_transfer_build(BhlOperation *operation, GError **error)
{
    return bhl_transfer_by(operation, &(BhlFitter){fit, BHL_EDM_LOOK_SIZE}, error);
}
