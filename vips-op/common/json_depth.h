/* The one part of the core that the daemon uses too. It needs no library. */
#pragma once

#include "core/base/json_depth.h"
