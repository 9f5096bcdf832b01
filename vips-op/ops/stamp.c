#include "vips-op/operation.h"

BHL_EXPORT const BhlStamp bhl_engine_stamp = BHL_STAMP;
