/* The thumbnails of a proof sheet, in a hidden folder beside it. No job fails for want of one, and
 * none is more readable than the picture that it shows. */
#pragma once

#include "daemon/plan/folder.h"

#define PROOF_PICTURES ".proof"

/* which is "before" or "after". */
char *proof_frame_name(const char *id, const char *which);
void proof_save_thumbnails(const Studio *studio, const char *id, const char *source, GBytes *before,
                           GBytes *after);

/* The picture that a job with these options is compared with, or NULL. */
const char *proof_example(GVariant *options);
/* Returns the name of the thumbnail, or NULL. */
char *proof_save_example(const Studio *studio, const char *id, const char *example);

/* Removes those that no frame of the folder needs any longer. */
void proof_prune_pictures(const Studio *studio, const Folder *folder);
