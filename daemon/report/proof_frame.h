/* One frame of a proof sheet, as the page's script reads it. */
#pragma once

#include "daemon/plan/folder.h"

void proof_frame_describe(const Studio *studio, const Folder *folder, Job *job, JsonObject *frame);
