/* One job, from its claim to its record. */
#pragma once

#include "daemon/work/request.h"

/* *rendered tells whether there was anything to do. A failure that lasts is put in the record. */
gboolean perform(const Studio *studio, const Request *request, gboolean *rendered, GError **error);

/* Records the failure of a job whose worker could not. */
void perform_record_failure(const Studio *studio, const Job *job, const GError *error);
