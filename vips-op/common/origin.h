#include "vips-op/common/meaning.h"
