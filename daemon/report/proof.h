/* proof.html: the frames of one folder, for a browser with no server. proof_page/ has its markup,
 * style and script, and this fills in the data. */
#pragma once

#include "daemon/plan/folder.h"

/* Also removes what is left of frames that have been withdrawn. */
void proof_write(const Studio *studio, const Folder *folder);
