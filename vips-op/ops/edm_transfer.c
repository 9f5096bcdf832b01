#include "core/edm/colour_map.h"
#include "core/map/bake.h"
#include "vips-op/ops/transfer.h"

BHL_EXPORT BhlBuild edm_transfer_build;

static BhlLook *fit(G_GNUC_UNUSED BhlOperation *operation, const BhlInputs *inputs,
                    const BhlSpace *space, GError **error)
{
    g_autoptr(BhlMap) map =
        bhl_edm_fit(inputs->source_samples, inputs->examples, inputs->example_count, error);

    return map ? bhl_bake_at(BHL_EDM_LOOK_SIZE, map, &(BhlKeep){0}, space) : NULL;
}

gboolean edm_transfer_build(BhlOperation *operation, GError **error)
{
    return bhl_transfer_by(operation, fit, error);
}
