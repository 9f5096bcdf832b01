/* Text that bhl leaves in out/. Each kind starts with a signature, by which bhl knows its own
 * from a file that someone else gave the same name. */
#pragma once

#include "daemon/plan/folder.h"

/* Also TRUE if there is no such file. */
gboolean report_file_is_ours(const char *path, const char *signature);
/* The path of a folder's report of that name, or NULL if it is to have none. A report on frames
 * that have all been withdrawn is removed. */
char *report_file_of_folder(const Studio *studio, const Folder *folder, const char *name,
                            const char *signature);
/* Tells whether the file now says something that it did not. */
gboolean report_file_write(const Studio *studio, const char *path, const char *signature,
                           const char *body);
