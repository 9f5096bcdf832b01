/* The status.txt of each shoot, beside its results. */
#pragma once

#include "daemon/plan/folder.h"

#define STATUS_SIGNATURE "bhl status\n"

/* Does nothing for in/ itself, whose status.txt covers the whole hot folder. */
void status_write_shoot(const Studio *studio, const Folder *folder);
