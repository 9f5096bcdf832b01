/* Tells a TIFF that zeros have cut short from one that ends in black. */
#pragma once

#include "daemon/codec/containers/container.h"

Tail tiff_judge_tail(Reader *file, gint64 content);
