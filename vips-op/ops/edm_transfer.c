#include "core/edm/colour_map.h"
#include "vips-op/ops/transfer.h"

BHL_EXPORT BhlBuild edm_transfer_build;

static BhlLook *fit(G_GNUC_UNUSED BhlOperation *operation, const BhlInputs *inputs,
                    const BhlSpace *space, GError **error)
{
    return bhl_edm_fit(inputs->source_samples, inputs->examples, inputs->example_count, space,
                       error);
}

gboolean edm_transfer_build(BhlOperation *operation, GError **error)
{
    return bhl_transfer_by(operation, fit, error);
}
